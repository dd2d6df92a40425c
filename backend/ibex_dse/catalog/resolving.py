"""From the names in a sweep to exact versions of uploads and added libraries."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Any

from ibex_dse.catalog.built_in import Catalog
from ibex_dse.catalog.shelf import Key
from ibex_dse.catalog.versions import with_libraries, with_uploads
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.holding import Holding, HoldingKind, split_name
from ibex_dse.domain.names import fold, resolve
from ibex_dse.domain.scenario import CallRequest
from ibex_dse.domain.study import Study, Sweep, sweep_of

Pins = dict[Key, Holding]
Respell = Callable[[HoldingKind, str, str], str]
"""Given the kind, a name as the sweep has it, and the sweep's key; gives the name to have in its place."""

_KINDS: dict[str, HoldingKind] = {
    "algorithm": "upload",
    "implementation": "upload",
    "extensions": "upload",
    "technology": "technology",
}


def respelled(sweep: Sweep, respell: Respell) -> Sweep:
    """An upload that is an algorithm has one implementation, whose bare name follows the algorithm's."""
    changes: dict[str, Any] = {}
    algorithms = {fold(split_name(name)[1]) for name in sweep.algorithm or ()}
    for key, kind in _KINDS.items():
        if key == "extensions":
            changes[key] = tuple(tuple(respell(kind, n, key) for n in names) for names in sweep.extensions)
        elif names := getattr(sweep, key):
            changes[key] = tuple(
                name if key == "implementation" and fold(name) in algorithms else respell(kind, name, key)
                for name in names
            )
    bare = {
        (key, fold(split_name(old)[1])): split_name(new)[1]
        for key, olds, news in (
            ("implementation", sweep.algorithm or (), changes.get("algorithm", ())),
            *(("set", *pair) for pair in zip(sweep.extensions, changes["extensions"], strict=True)),
        )
        for old, new in zip(olds, news, strict=True)
        if old != new
    }
    if sweep.implementation:
        changes["implementation"] = tuple(
            bare.get(("implementation", fold(name)), name) for name in changes["implementation"]
        )
    changes["set"] = {}
    for name, values in sweep.set.items():
        extension, _, parameter = name.rpartition(".")
        renamed = bare.get(("set", fold(split_name(extension)[1])))
        changes["set"][f"{renamed}.{parameter}" if renamed else name] = values
    changed: Sweep = sweep.model_copy(update={k: v for k, v in changes.items() if v != getattr(sweep, k)})
    return changed


def respelled_study(study: Study, respell: Respell) -> Study:
    changes: dict[str, Any] = {"sweep": tuple(respelled(each, respell) for each in study.sweep)}
    if study.scenario:
        calls = tuple(_respelled_call(call, respell) for call in study.scenario.calls)
        changes["scenario"] = study.scenario.model_copy(update={"calls": calls})
    return study.model_copy(update=changes)


def _respelled_call(call: CallRequest, respell: Respell) -> CallRequest:
    sweep = respelled(sweep_of(call), respell)
    names = {key: values[0] for key in ("algorithm", "implementation") if (values := getattr(sweep, key))}
    return call.model_copy(update=names)


def holding_named(catalog: Catalog, kind: HoldingKind, name: str, key: str) -> Holding | None:
    """None for what is built in."""
    if kind == "technology" and name in catalog.technologies and not catalog.technologies[name].version:
        return None
    try:
        return catalog.shelf.find(kind, name)
    except InputError as error:
        raise InputError(error.message, key) from None


def holdings_named(catalog: Catalog, sweep: Sweep) -> dict[tuple[HoldingKind, str], Holding]:
    """By kind, and by the name as the sweep has it."""
    found = {}

    def look_up(kind: HoldingKind, name: str, key: str) -> str:
        if holding := holding_named(catalog, kind, name, key):
            found[kind, name] = holding
        elif key in ("algorithm", "technology"):  # here, where the nearest names are all known
            resolve(name, catalog.algorithms if key == "algorithm" else catalog.technologies, key, key)
        return name

    respelled(sweep, look_up)
    return found


def resolved(catalog: Catalog, sweep: Sweep) -> Iterator[tuple[Catalog, Sweep]]:
    """The sweep with bare names, and a catalog in which they mean the versions that it named.

    A catalog has one meaning for a name, so a sweep with several versions of one name comes in several parts.
    """
    sweep = sweep.model_copy(update={"technology": sweep.technology or (catalog.default_technology,)})
    named = holdings_named(catalog, sweep)
    parts = 0
    for groups in product(*(_groups(named, kind, getattr(sweep, key)) for key, kind in _KINDS.items())):
        pins: Pins = {}
        if all(_join(pins, each) for _, each in groups):
            parts += 1
            part = sweep.model_copy(update=dict(zip(_KINDS, (values for values, _ in groups), strict=True)))
            bare = respelled(
                part, lambda kind, name, _: named[kind, name].name if (kind, name) in named else name
            )
            yield _catalog_for(catalog, list(pins.values())), bare
    if not parts:
        raise InputError("one point cannot use two uploads of the same name: rename one of them")


def _groups(
    named: dict[tuple[HoldingKind, str], Holding], kind: HoldingKind, values: Sequence[Any] | None
) -> list[tuple[Any, Pins]]:
    """Each group has as many of an axis's values as agree on what their names mean."""
    if values is None:
        return [(None, {})]
    needs: list[Pins] = []
    for value in values:
        needs.append({})
        for name in [value] if isinstance(value, str) else value:
            held = named.get((kind, name))
            if held and not _join(needs[-1], {(kind, fold(held.name)): held}):
                raise InputError(f"one core cannot have two versions of {held.name}", "extensions")
    groups, placed = [], set[int]()
    for first, need in enumerate(needs):
        if first not in placed:
            pins = dict(need)
            places = [place for place, each in enumerate(needs) if _join(pins, each)]
            placed.update(places)
            groups.append((tuple(values[place] for place in places), pins))
    return groups


def _join(pins: Pins, more: Pins) -> bool:
    """Adds them, unless one of their names means something else already."""
    agree = all(pins.get(key, each).id == each.id for key, each in more.items())
    if agree:
        pins |= more
    return agree


def _catalog_for(catalog: Catalog, pins: Sequence[Holding]) -> Catalog:
    """`all`, and the default implementation, reach no stranger's code: only the viewer's own, and that of an
    extension's owner for that extension."""
    shelf = catalog.shelf
    uploads = {each.name: each for each in pins if each.kind == "upload"}
    current = {}
    for each in sorted(shelf.latest("upload"), key=lambda each: each.owner == shelf.viewer):
        implementation = catalog.uploads[each.id].implementation
        needed = implementation.extensions if implementation else ()
        comes_along = any(name in uploads and uploads[name].owner == each.owner for name in needed)
        if each.owner == shelf.viewer or comes_along:
            current[each.name] = each.id
    catalog = with_uploads(catalog, current | {name: each.id for name, each in uploads.items()})
    return with_libraries(catalog, {each.name: each.version for each in pins if each.kind == "technology"})
