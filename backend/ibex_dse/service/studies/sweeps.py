"""Adding sweeps to a study, and removing them."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.db.engine import now
from ibex_dse.db.studies import PointRecord, StudyRecord, StudyUploadRecord
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.point import Point
from ibex_dse.domain.requests import MAX_POINTS
from ibex_dse.domain.study import Study
from ibex_dse.domain.study_file import validate_study
from ibex_dse.planning.expand import LeftOut, expand
from ibex_dse.planning.leaving import without_sweep
from ibex_dse.planning.point_set import PointSet
from ibex_dse.service import visibility
from ibex_dse.service.accounts import quotas
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.errors import ConflictError, NotFoundError
from ibex_dse.service.queue import workers
from ibex_dse.service.service import Service
from ibex_dse.service.studies import planning, points, records, submit, views
from ibex_dse.service.view import View


@dataclass(frozen=True)
class _Held:
    """A study's points as they were read."""

    ids: list[int]
    points: list[Point]
    outline: tuple[object, ...]


@dataclass(frozen=True)
class Addition:
    new: list[Point]
    fuller: dict[int, Point]
    """The points that the study has and that gain measurements, by id."""
    unchanged: int
    left_out: Sequence[LeftOut]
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
    catalog = visibility.catalog_for(service, caller)
    expansion = expand(catalog, more)
    whole = PointSet(held.points)
    places = sorted({whole.add(point) for point in expansion.points})
    old = [place for place in places if place < len(held.points)]
    changed = {held.ids[place]: place for place in old if whole.points[place] != held.points[place]}
    current = _measured_as_today(service, catalog, held, list(changed.values()))
    new = sorted({*changed.values()} - current) + places[len(old) :]
    return Addition(
        new=[whole.points[place] for place in new],
        fuller={point_id: whole.points[place] for point_id, place in changed.items() if place in current},
        unchanged=len(old) - len(changed),
        left_out=expansion.left_out,
        outline=held.outline,
    )


def add_sweeps(service: Service, caller: Caller, study_id: str, more: Study) -> int:
    """Returns how many points were added, or gained measurements."""
    while True:
        found = addition(service, caller, study_id, more)
        if not found.new and not found.fuller:
            return 0
        rows = submit.point_rows(found.new)
        with service.database.write() as session:
            study = records.changeable(session, caller, study_id)
            if records.outline(session, study) != found.outline:
                continue  # another request changed the study meanwhile
            if (total := records.size(study) + len(rows)) > MAX_POINTS:
                raise InputError(
                    f"the study would have {total:,} points, and the limit is {MAX_POINTS:,}", "sweep"
                )
            quotas.require_room(session, study.owner_id, points=len(rows) + len(found.fuller))
            before = study.definition["sweep"]
            study.definition = study.definition | {"sweep": before + submit.stored_sweeps(service, more)}
            validate_study(study.definition)
            shifted = [each.model_dump() | {"sweep": each.sweep + len(before)} for each in found.left_out]
            study.left_out = study.left_out + shifted
            study.updated_at = now(session)
            planning.redefine(session, study, found.fuller)
            submit.insert_points(session, study, rows)
            submit.note_uploads(service, session, caller, study.id, found.new)
            if study.shared:
                visibility.require_shareable(session, study.id)
        submit.begin(service, study_id)
        return len(rows) + len(found.fuller)


def removal(service: Service, caller: Caller, study_id: str, index: int) -> Removal:
    """What `remove_sweep` would do."""
    gone, reduced = _leaving(service, caller, study_id, _read(service, caller, study_id), index, None)
    return Removal(points=len(gone), reduced_points=len(reduced))


def remove_sweep(
    service: Service, caller: Caller, study_id: str, index: int, expected_sweeps: int | None
) -> None:
    held = _read(service, caller, study_id)
    gone, reduced = _leaving(service, caller, study_id, held, index, expected_sweeps)
    staying = (point for point_id, point in zip(held.ids, held.points, strict=True) if point_id not in gone)
    uploads = {upload for point in staying for upload in point.uploads}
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
        records.delete_points(session, study, sorted(gone))
        planning.redefine(session, study, reduced)
        planning.drop_all_unused(session, study.id)
        _forget_other_uploads(session, study, uploads)
    submit.begin(service, study_id)


def _read(service: Service, caller: Caller, study_id: str) -> _Held:
    with service.database.read() as session:
        outline = records.outline(session, records.changeable(session, caller, study_id))
    columns = (PointRecord.id, PointRecord.position, PointRecord.definition)
    rows = list(points.rows_of_study(service.database, study_id, columns))
    return _Held(
        [row.id for row in rows], [Point.model_validate_json(row.definition) for row in rows], outline
    )


def _leaving(
    service: Service, caller: Caller, study_id: str, held: _Held, index: int, expected_sweeps: int | None
) -> tuple[set[int], dict[int, Point]]:
    """The ids of the points that go, and the points of which less is then asked."""
    study = views.get(service.database, caller, study_id).definition
    if expected_sweeps not in (None, len(study.sweep)):
        raise ConflictError(f"The study now has {len(study.sweep)} sweeps. Look at them again.", "of")
    if not 0 <= index < len(study.sweep):
        raise NotFoundError(f"The study's sweeps are numbered from 0 to {len(study.sweep) - 1}.", "index")
    catalog = visibility.catalog_for(service, caller)
    left = without_sweep(catalog, study, index, held.points) if len(study.sweep) > 1 else []
    if not any(left):
        raise ConflictError("That would leave the study with no point. Delete the study instead.")
    gone = {held.ids[place] for place, point in enumerate(left) if point is None}
    reduced = {place: point for place, point in enumerate(left) if point and point != held.points[place]}
    current = _measured_as_today(service, catalog, held, list(reduced))
    return gone, {held.ids[place]: point for place, point in reduced.items() if place in current}


def _measured_as_today(service: Service, catalog: Catalog, held: _Held, places: Sequence[int]) -> set[int]:
    """Those whose results would not change. What other sources or tools measured is never overwritten."""
    chosen = {held.ids[place]: held.points[place] for place in places}
    outdated = planning.with_other_steps(service.database, catalog, chosen)
    return {place for place in places if held.ids[place] not in outdated}


def _forget_other_uploads(session: Session, study: StudyRecord, used: set[str]) -> None:
    for record in session.scalars(select(StudyUploadRecord).where(StudyUploadRecord.study_id == study.id)):
        if f"{record.name}@{record.version}" not in used:
            session.delete(record)
