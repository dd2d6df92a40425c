"""Which point each point is compared with."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from ibex_dse.domain.errors import InputError
from ibex_dse.reporting import inputs
from ibex_dse.reporting.inputs import belongs_to_extensions, describe
from ibex_dse.reporting.places import Place, place_of, settle
from ibex_dse.reporting.subjects import Subject

Design = frozenset[tuple[str, str]]
"""Some of a point's design inputs, with their values."""


@dataclass(frozen=True)
class Choice:
    """How a user departs from the default baselines."""

    baseline: int | None = None
    """Every point is compared with this one, or with the same design on its own workload and conditions."""
    pinned: frozenset[int] = frozenset()
    """Each is the baseline of its own group, whatever else is chosen."""
    within: tuple[str, ...] = ()
    """Design inputs that a point must also share with its baseline."""
    everywhere: bool = False
    """The chosen point itself is the baseline, even where its design has a nearer point."""


DEFAULT = Choice()


@dataclass(frozen=True)
class Baselines:
    of: dict[int, int] = field(default_factory=dict)
    """A point may be its own baseline."""
    wanted: dict[int, Design] = field(default_factory=dict)
    """For each point that has none, the design that the study lacks."""
    splits: tuple[str, ...] = ()
    """The inputs that vary from one group to another."""
    shortlists: dict[int, tuple[int, ...]] = field(default_factory=dict)
    """For a baseline that was chosen by its results, all the points that it was chosen from."""
    may_regroup: bool = False
    """Some point has a layout, and changes its method, and so its group, when that ends."""


@dataclass(frozen=True, slots=True)
class _Entry:
    id: int
    design: Design
    slowness: tuple[float, int]


def choose_baselines(subjects: Iterable[Subject], choice: Choice = DEFAULT) -> Baselines:
    """Reads the subjects once and keeps little of each, since a study may have 100,000."""
    within = [inputs.named(name, "within") for name in choice.within]
    shared = [*inputs.with_role("problem", "condition"), *within]
    if choice.baseline is None:
        shared.append("algorithm")
    names = inputs.in_order(set(shared))
    entries, places = _read(subjects, names)
    groups: dict[Place, list[_Entry]] = defaultdict(list)
    for entry, place in zip(entries, settle(places, names), strict=True):
        groups[place].append(entry)

    varied = (name for index, name in enumerate(names) if len({place[index] for place in groups}) > 1)
    has_layouts = any(place[names.index("effort")] for place in groups)
    found = Baselines(splits=tuple(inputs.without_details(varied)), may_regroup=has_layouts)
    if choice.baseline is None:
        _by_default(found, groups, names.index("algorithm"), choice)
    else:
        _by_choice(found, groups, [names.index(name) for name in within], choice)
    return found


def choose_again(
    earlier: Baselines, points: Iterable[int], read: Callable[[Sequence[int]], Iterable[Subject]]
) -> Baselines:
    """For these points, from the latest results. The inputs decide all else, so only shortlists are read."""
    of = {point: earlier.of[point] for point in points if point in earlier.of}
    shortlists = {each: earlier.shortlists[each] for each in of.values() if each in earlier.shortlists}
    listed = [point for shortlist in shortlists.values() for point in shortlist]
    slowness = {subject.id: _slowness(subject) for subject in read(listed)}
    latest = {
        # A study may be deleted meanwhile, and then its points are not read.
        baseline: min((p for p in shortlist if p in slowness), key=slowness.__getitem__, default=baseline)
        for baseline, shortlist in shortlists.items()
    }
    return replace(earlier, of={point: latest.get(each, each) for point, each in of.items()}, shortlists={})


def why_no_baseline(baselines: Baselines, subject: Subject) -> str:
    wanted = dict(baselines.wanted[subject.id])
    design = inputs.label_of(wanted, inputs.in_order(wanted))
    if "extensions" in subject.values and "extensions" not in {*wanted, *baselines.splits}:
        design += " without extensions"
    here = inputs.label_of(subject.values, baselines.splits)
    reason = f"the study has no point on {design}"
    return f"{reason} that is otherwise like this one ({here})" if here else reason


def _read(subjects: Iterable[Subject], names: Sequence[str]) -> tuple[list[_Entry], list[Place]]:
    entries, places = [], []
    designs: dict[Design, Design] = {}
    for subject in subjects:
        design = frozenset(
            (name, value)
            for name, value in subject.values.items()
            if describe(name).role == "design" and name not in names
        )
        entries.append(_Entry(subject.id, designs.setdefault(design, design), _slowness(subject)))
        places.append(place_of(subject.values, names))
    return entries, places


def _by_default(found: Baselines, groups: dict[Place, list[_Entry]], algorithm: int, choice: Choice) -> None:
    """The same core without extensions; or, where extensions do not vary, the first and plainest core."""
    designs = {entry.design for group in groups.values() for entry in group}
    extensions_vary = len({dict(design).get("extensions") for design in designs}) > 1
    designs_meet = any(len({entry.design for entry in group}) > 1 for group in groups.values())
    first_cores: dict[str, Design] = {}
    if designs_meet and not extensions_vary:
        for place, group in groups.items():
            cores = [_hardware(entry.design) for entry in group]
            first_cores[place[algorithm]] = min(first_cores.get(place[algorithm], cores[0]), *cores, key=len)

    for place, group in groups.items():
        on_core: dict[Design, list[_Entry]] = defaultdict(list)
        wanting: dict[Design, list[_Entry]] = defaultdict(list)
        for entry in group:
            on_core[_hardware(entry.design)].append(entry)
            wanted = first_cores[place[algorithm]] if first_cores else _plain_hardware(entry.design)
            wanting[wanted].append(entry)
        for wanted, members in wanting.items():
            baseline = _pinned(members, choice) or _fastest(found, on_core[wanted])
            _assign(found, members, baseline, wanted)


def _by_choice(
    found: Baselines, groups: dict[Place, list[_Entry]], within: list[int], choice: Choice
) -> None:
    """The nearest firmware on the chosen point's hardware; where a group has none, that point itself.

    It is also that point itself where the study has but one design, or each would be its own baseline.
    """
    located = ((entry, place) for place, group in groups.items() for entry in group)
    chosen, home = next(
        ((entry, place) for entry, place in located if entry.id == choice.baseline), (None, ())
    )
    if chosen is None:
        raise InputError(f"there is no point {choice.baseline} here", "baseline")
    wanted = _without_firmware(chosen.design)
    one_design = all(entry.design == chosen.design for group in groups.values() for entry in group)

    def distance(entry: _Entry) -> tuple[bool, int]:
        return entry is not chosen, len({name for name, _ in entry.design ^ chosen.design})

    for place, group in groups.items():
        alike = [entry for entry in group if _without_firmware(entry.design) == wanted]
        least = min(map(distance, alike), default=None)
        nearest = [entry for entry in alike if distance(entry) == least]
        may_reach = all(place[index] == home[index] for index in within)
        if may_reach and (not nearest or one_design or choice.everywhere):
            nearest = [chosen]
        _assign(found, group, _pinned(group, choice) or _fastest(found, nearest), wanted)


def _assign(found: Baselines, members: Iterable[_Entry], baseline: _Entry | None, wanted: Design) -> None:
    for entry in members:
        if baseline:
            found.of[entry.id] = baseline.id
        else:
            found.wanted[entry.id] = wanted


def _pinned(members: Iterable[_Entry], choice: Choice) -> _Entry | None:
    return next((entry for entry in members if entry.id in choice.pinned), None)


def _fastest(found: Baselines, shortlist: Sequence[_Entry]) -> _Entry | None:
    """So that no speed-up is flattered by slow firmware."""
    if not shortlist:
        return None
    fastest = min(shortlist, key=lambda entry: entry.slowness)
    if len(shortlist) > 1:
        found.shortlists[fastest.id] = tuple(entry.id for entry in shortlist)
    return fastest


def _slowness(subject: Subject) -> tuple[float, int]:
    """Among points with equal cycles, the one with the most figures comes first."""
    busy = subject.metrics.get("cycles", subject.metrics.get("duty_cycle", math.inf))
    return busy, len(subject.missing)


@lru_cache(maxsize=4096)
def _hardware(design: Design) -> Design:
    return frozenset((name, value) for name, value in design if describe(name).layer == "hardware")


@lru_cache(maxsize=4096)
def _plain_hardware(design: Design) -> Design:
    return frozenset((name, value) for name, value in _hardware(design) if not belongs_to_extensions(name))


@lru_cache(maxsize=4096)
def _without_firmware(design: Design) -> Design:
    return frozenset((name, value) for name, value in design if describe(name).layer != "firmware")
