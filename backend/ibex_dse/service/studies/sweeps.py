"""Adding sweeps to a study, and removing them."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.versions import technology_of
from ibex_dse.db.engine import now
from ibex_dse.db.studies import PointRecord
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.given import abridge, point_with
from ibex_dse.domain.point import Point
from ibex_dse.domain.requests import MAX_POINTS
from ibex_dse.domain.study import MAX_SWEEPS_BYTES, TOO_LONG, Study
from ibex_dse.domain.study_file import validate_study
from ibex_dse.planning.expand import LeftOut, expand, given_in
from ibex_dse.planning.leaving import Left, without_sweep
from ibex_dse.planning.point_list import PointList
from ibex_dse.planning.point_set import PointSet
from ibex_dse.service import visibility
from ibex_dse.service.accounts import quotas
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.errors import ConflictError, NotFoundError
from ibex_dse.service.holdings import spelling, uses
from ibex_dse.service.queue import workers
from ibex_dse.service.service import Service
from ibex_dse.service.studies import changes, given, planning, points, records, searches, submit, views
from ibex_dse.service.view import View


@dataclass(frozen=True)
class _Held:
    """A study as it was read, its points abridged."""

    ids: list[int]
    points: PointSet
    definition: dict[str, Any]
    outline: tuple[object, ...]
    catalog: Catalog
    searched: set[int]
    """The places of the points that its search chose."""


@dataclass(frozen=True)
class Addition:
    points: PointList
    """First those that the study has and that gain measurements, and then the new ones."""
    fuller_ids: list[int]
    catalog: Catalog
    unchanged: int
    left_out: Sequence[LeftOut]
    definition: dict[str, Any]
    """Of the study before, as is `outline`."""
    outline: tuple[object, ...]


class Removal(View):
    points: int
    """Those that no other sweep of the study has. They are deleted with their results."""
    reduced_points: int
    """Those that stay, but lose the measurements that only this sweep asked for."""


def addition(service: Service, caller: Caller, study_id: str, more: Study) -> Addition:
    """What `add_sweeps` would do."""
    with service.database.read() as session:
        workers.require_openroad(session, more)
    held = _read(service, caller, study_id)
    catalog = held.catalog
    expansion = expand(catalog, _in_scenario_of(service, caller, study_id, more))
    whole = held.points
    before = whole.points[:]
    places = sorted({whole.add(point) for point in expansion.abridged})
    old = [place for place in places if place < len(before)]
    changed = [place for place in old if whole.points.as_json(place) != before.as_json(place)]
    current = _measured_as_today(service, catalog, held.ids, before, changed)
    fuller = [place for place in changed if place in current]
    new = [place for place in changed if place not in current] + places[len(old) :]
    return Addition(
        points=whole.points.at(fuller + new),
        fuller_ids=[held.ids[place] for place in fuller],
        catalog=catalog,
        unchanged=len(old) - len(changed),
        left_out=expansion.left_out,
        definition=held.definition,
        outline=held.outline,
    )


def add_sweeps(service: Service, caller: Caller, study_id: str, more: Study) -> int:
    """Returns how many points were added, or gained measurements."""
    while True:
        found = addition(service, caller, study_id, more)
        if not found.points:
            return 0
        fuller, new = found.points[: len(found.fuller_ids)], found.points[len(found.fuller_ids) :]
        before = found.definition["sweep"]
        definition = found.definition | {
            "sweep": before + spelling.to_store(found.catalog, more).sweeps_to_store()
        }
        if "search" in definition:
            definition["search"] = {"sweeps": len(before)} | definition["search"]
        _require_storable(definition)
        shifted = [each.model_dump() | {"sweep": each.sweep + len(before)} for each in found.left_out]
        held = uses.held_for(
            found.catalog,
            _in_scenario_of(service, caller, study_id, more),
            submit.used_by(found.points).versions,
        )
        long_inputs = given_in(more)
        wanted = changes.additions(new)
        if fuller:
            wanted = [*changes.redefinitions(found.fuller_ids, fuller), changes.DROP_UNMET, *wanted]
        with service.database.write() as session:
            study = records.changeable(session, caller, study_id)
            if records.outline(session, study) != found.outline:
                continue  # another request changed the study meanwhile
            if (total := records.size(study) + len(new)) > MAX_POINTS:
                raise InputError(
                    f"the study would have {total:,} points, and the limit is {MAX_POINTS:,}", "sweep"
                )
            quotas.require_room(session, study.owner_id, points=len(found.points))
            study.definition = definition
            study.left_out = study.left_out + shifted
            study.queued += len(new)
            study.updated_at = now(session)
            uses.note(service, session, caller, study, held)
            given.keep(session, study.id, long_inputs)
            changes.record(session, study, wanted)
        submit.begin(service, study_id)
        return len(found.points)


def removal(service: Service, caller: Caller, study_id: str, index: int) -> Removal:
    """What `remove_sweep` would do."""
    left = _leaving(service, caller, study_id, _read(service, caller, study_id), index, None)
    return Removal(points=len(left.gone), reduced_points=len(left.reduced))


def remove_sweep(
    service: Service, caller: Caller, study_id: str, index: int, expected_sweeps: int | None
) -> None:
    held = _read(service, caller, study_id)
    left = _leaving(service, caller, study_id, held, index, expected_sweeps)
    used = submit.used_by(held.points.points.at(set(range(len(held.ids))).difference(left.gone)))
    # Points that an earlier release stored hold their own bytes, until they are redefined.
    long_inputs = given_in(validate_study(held.definition)) if left.reduced else {}
    wanted = [
        *changes.removals(sorted(held.ids[place] for place in left.gone)),
        *changes.redefinitions([held.ids[place] for place in left.reduced], left.reduced_to),
        changes.DROP_UNUSED,
    ]
    with service.database.write() as session:
        study = records.changeable(session, caller, study_id)
        if records.outline(session, study) != held.outline:
            raise ConflictError("The study's sweeps changed meanwhile. Look at them again.")
        sweeps = [sweep for place, sweep in enumerate(study.definition["sweep"]) if place != index]
        study.definition = study.definition | {"sweep": sweeps}
        study.left_out = [
            each | {"sweep": each["sweep"] - 1} if each["sweep"] > index else each
            for each in study.left_out
            if each["sweep"] != index
        ]
        given.keep(session, study.id, long_inputs)
        if "search" not in study.definition:  # which may yet choose points that need more
            uses.keep_only(session, study.id, used.versions)
            given.forget_all_but(session, study.id, used.abridgements)
        changes.record(session, study, wanted)
    submit.begin(service, study_id)


def _read(service: Service, caller: Caller, study_id: str) -> _Held:
    while True:
        with service.database.read() as session:
            study = records.changeable(session, caller, study_id)
            if not study.changing:
                definition, outline = study.definition, records.outline(session, study)
                positions = searches.positions(session, study)
                break
        changes.finish(service.database, study_id)
    catalog = visibility.catalog_for(service, caller, study_id)
    ids: list[int] = []
    searched: set[int] = set()

    def stored() -> Iterator[Point]:
        columns = (PointRecord.id, PointRecord.position, PointRecord.definition)
        for row in points.rows_of_study(service.database, study_id, columns):
            if row.position in positions:
                searched.add(len(ids))
            ids.append(row.id)
            yield _with_library(catalog, point_with(Point.model_validate_json(row.definition), abridge))

    return _Held(ids, PointSet(stored()), definition, outline, catalog, searched)


def _in_scenario_of(service: Service, caller: Caller, study_id: str, more: Study) -> Study:
    scenario = views.get(service.database, caller, study_id).definition.scenario
    if more.search:
        raise InputError("added sweeps are measured whole: a new search needs a new study", "search")
    if more.scenario not in (None, scenario):
        raise InputError("a study keeps its scenario: another needs a new study", "scenario")
    return more.model_copy(update={"scenario": scenario})


def _with_library(catalog: Catalog, point: Point) -> Point:
    """A point of the first release states no version, yet is the same as one on its study's library."""
    technology = None if point.library_version else technology_of(catalog, point)
    if technology is None or technology.version is None:
        return point
    return point.model_copy(update={"library_version": technology.version})


def _leaving(
    service: Service, caller: Caller, study_id: str, held: _Held, index: int, expected_sweeps: int | None
) -> Left:
    study = views.get(service.database, caller, study_id).definition
    if expected_sweeps not in (None, len(study.sweep)):
        raise ConflictError(f"The study now has {len(study.sweep)} sweeps. Look at them again.", "of")
    if not 0 <= index < len(study.sweep):
        raise NotFoundError(f"The study's sweeps are numbered from 0 to {len(study.sweep) - 1}.", "index")
    if index < len(study.searched):
        raise ConflictError(
            "The search spans this sweep. To search without it, start a new study from this one."
        )
    catalog = held.catalog
    left = (
        without_sweep(catalog, study, index, held.points.points, held.searched)
        if len(study.sweep) > 1
        else None
    )
    if left is None or (len(left.gone) == len(held.ids) and not study.search):
        raise ConflictError("That would leave the study with no point. Delete the study instead.")
    current = _measured_as_today(service, catalog, held.ids, held.points.points, left.reduced)
    kept = [number for number, place in enumerate(left.reduced) if place in current]
    return Left(left.gone, [left.reduced[number] for number in kept], left.reduced_to.at(kept))


def _measured_as_today(
    service: Service, catalog: Catalog, ids: Sequence[int], held: PointList, places: Sequence[int]
) -> set[int]:
    """Those whose results would not change. What other sources or tools measured is never overwritten."""
    outdated: set[int] = set()
    for batch in records.batches(places):
        chosen = {ids[place]: held[place] for place in batch}
        outdated |= planning.with_other_steps(service.database, catalog, chosen)
    return {place for place in places if ids[place] not in outdated}


def _require_storable(definition: dict[str, Any]) -> None:
    if len(json.dumps(definition)) > MAX_SWEEPS_BYTES:
        raise InputError(TOO_LONG, "sweep")
    validate_study(definition)
