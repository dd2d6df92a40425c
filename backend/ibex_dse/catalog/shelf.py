"""The uploads and added libraries that one person sees, and which of them each name means."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ibex_dse.catalog.uploads.naming import name_for
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.holding import MACHINE, Holding, HoldingKind, split_name
from ibex_dse.domain.names import either, fold

Key = tuple[HoldingKind, str]
"""A kind, and a folded name."""

_LISTED_AT_MOST = 6


@dataclass(frozen=True)
class Shelf:
    viewer: str = MACHINE
    is_admin: bool = True
    holdings: Sequence[Holding] = ()
    """Oldest first."""
    habits: Mapping[Key, str] = field(default_factory=dict)
    """The owner that a bare name has meant to the viewer. Nobody else's act can make it mean another."""
    of_study: Sequence[Holding] = ()
    """What the study at hand uses, under the names that its points have."""
    built_in: frozenset[str] = frozenset()
    """No upload gets one of these names, but one may have had it since before it was built in."""

    def find(self, kind: HoldingKind, text: str) -> Holding | None:
        """None for a bare name that nothing here has, which may be a built-in one."""
        owner, name, version = split_name(text)
        if version:
            return self._pinned(kind, owner, name, version)
        if owner:
            return self._latest_of(kind, owner, name)
        meant = self.meant(kind, name)
        if self._is_built_in(kind, name):
            # Of an upload sha256 and the built-in sha-256, each keeps its own spelling.
            return None if name in self.built_in and meant and meant.name != name else meant
        if meant is None:
            self._refuse_if_unclear(kind, name)
        return meant

    def meant(self, kind: HoldingKind, name: str) -> Holding | None:
        """The viewer's own, else the one that they have used, else the only one shared with them."""
        offers = self._offers(kind, name)
        owner = self.viewer if self.viewer in offers else self.habits.get(self._key(kind, name))
        if owner is None and len(offers) == 1 and not self._is_built_in(kind, name):
            (owner,) = offers
        return offers.get(owner or "")

    def is_in_use(self, kind: HoldingKind, name: str) -> bool:
        is_habit = self._key(kind, name) in self.habits
        return bool(self._offers(kind, name)) or is_habit or self._is_built_in(kind, name)

    def holds(self, upload_id: str) -> bool:
        own = self.versions("upload", self.viewer, split_name(upload_id)[1])
        return any(each.id == upload_id for each in own)

    def address(self, holding: Holding) -> str:
        """The shortest that the viewer can write for the holding's latest version."""
        meant = self.meant(holding.kind, holding.name)
        return holding.name if meant and meant.full_name == holding.full_name else holding.full_name

    def latest(self, kind: HoldingKind) -> Iterator[Holding]:
        """For each name that is the viewer's or shared with them."""
        for each_kind, name in self._by_name:
            if each_kind == kind:
                yield from self._offers(kind, name).values()

    def versions(self, kind: HoldingKind, owner: str, name: str) -> list[Holding]:
        return [each for each in self._named(kind, name) if each.owner == owner]

    def holder_of(self, kind: HoldingKind, holding_id: str) -> Holding:
        return self._pinned(kind, *split_name(holding_id))

    @cached_property
    def _by_name(self) -> dict[Key, list[Holding]]:
        found = defaultdict(list)
        for each in self.holdings:
            found[each.kind, fold(each.name)].append(each)
        return dict(found)

    @cached_property
    def _folded_built_in(self) -> frozenset[str]:
        return frozenset(map(fold, self.built_in))

    def _is_built_in(self, kind: HoldingKind, name: str) -> bool:
        return kind == "upload" and fold(name) in self._folded_built_in

    def _key(self, kind: HoldingKind, name: str) -> Key:
        """An upload is also found by what was typed for its name."""
        return kind, fold(name_for(name) if kind == "upload" and not name.isascii() else name)

    def _named(self, kind: HoldingKind, name: str) -> list[Holding]:
        return self._by_name.get(self._key(kind, name), [])

    def _is_offered(self, holding: Holding) -> bool:
        """An admin sees what is private to others, but no bare name means it."""
        return holding.shared or holding.owner == self.viewer or (holding.owner == MACHINE and self.is_admin)

    def _offers(self, kind: HoldingKind, name: str) -> dict[str, Holding]:
        """By owner, the latest version."""
        named = self._named(kind, name)
        return {each.owner: each for each in named if self._is_offered(each) and not each.pinned_only}

    def _latest_of(self, kind: HoldingKind, owner: str, name: str) -> Holding:
        if offered := self._offers(kind, name).get(owner):
            return offered
        if regular := [each for each in self.versions(kind, owner, name) if not each.pinned_only]:
            return regular[-1]
        raise _unknown(kind, f"{owner}/{name}", self._named(kind, name))

    def _pinned(self, kind: HoldingKind, owner: str, name: str, version: str) -> Holding:
        used = [each for each in self.of_study if (each.kind, fold(each.name)) == self._key(kind, name)]
        others = sorted(self._named(kind, name), key=lambda h: (h.owner != self.viewer, not h.shared))
        fitting = [h for h in (*used, *others) if h.version.startswith(version) and owner in ("", h.owner)]
        if len({each.version for each in fitting}) != 1:
            raise _unknown(kind, f"{owner}/{name}@{version}".lstrip("/"), others)
        return fitting[0]

    def _refuse_if_unclear(self, kind: HoldingKind, name: str) -> None:
        named, habit = self._named(kind, name), self.habits.get(self._key(kind, name))
        if habit:
            gone = "has been removed" if habit == self.viewer else "is no longer shared with you"
            raise InputError(f"{name} has meant {habit}/{name}, which {gone}. {_choices(named)}".strip())
        if len(self._offers(kind, name)) > 1:
            raise InputError(f"more than one {name} is shared with you. {_choices(named)}")
        if named:
            raise _unknown(kind, name, named)


def _unknown(kind: HoldingKind, text: str, named: Iterable[Holding]) -> InputError:
    return InputError(
        f"there is no {kind} {text[:80]!r}, or it is not shared with you. {_choices(named)}".strip()
    )


def _choices(named: Iterable[Holding]) -> str:
    exact = (f"{each.full_name}@{each.version}" if each.pinned_only else each.full_name for each in named)
    choices = list(dict.fromkeys(exact))[:_LISTED_AT_MOST]
    return f"You can write {either(choices)}." if choices else ""
