"""Finding a study that the caller may see, and keeping its counts and revision true."""

from collections.abc import Iterator, Sequence
from typing import Literal

from sqlalchemy import ColumnElement, delete, func, select, update
from sqlalchemy.orm import Session

from ibex_dse.db.engine import now
from ibex_dse.db.studies import PointRecord, StudyRecord
from ibex_dse.domain.step import Status
from ibex_dse.domain.values import digest
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.errors import NotFoundError
from ibex_dse.service.queue.demands import UNSYNCED

UNFINISHED = ("queued", "running")
_IDS_AT_ONCE = 2000


def visible(session: Session, caller: Caller, study_id: str) -> StudyRecord:
    """Someone else's private study is answered as if it did not exist."""
    study = session.get(StudyRecord, study_id)
    if study is None or study.deleted or not caller.sees(study):
        raise NotFoundError(f"There is no study {study_id!r}, or it is not shared with you.", "study_id")
    return study


def seen_by(caller: Caller) -> ColumnElement[bool]:
    """`visible` as a condition of a query."""
    return caller.visible(StudyRecord) & ~StudyRecord.deleted


def changeable(session: Session, caller: Caller, study_id: str) -> StudyRecord:
    study = visible(session, caller, study_id)
    caller.require_change(study)
    return study


def size(study: StudyRecord) -> int:
    return study.queued + study.running + study.done + study.failed + study.cancelled


def next_position(session: Session, study: StudyRecord) -> int:
    """Removed points leave gaps."""
    last = session.scalar(select(func.max(PointRecord.position)).where(PointRecord.study_id == study.id))
    return 0 if last is None else last + 1


def outline(session: Session, study: StudyRecord) -> tuple[object, ...]:
    """Changes with the study's sweeps and points, but not with their results."""
    newest = (
        select(PointRecord.id).where(PointRecord.study_id == study.id).order_by(PointRecord.position.desc())
    )
    return size(study), study.changing, session.scalar(newest.limit(1)), digest(study.definition)


def describe(study: StudyRecord, name: str, notes: str) -> None:
    study.name, study.notes, study.search_text = name, notes, f"{name}\n{notes}".casefold()


def recount(study: StudyRecord, before: str, after: str, points: int = 1) -> None:
    setattr(study, before, getattr(study, before) - points)
    setattr(study, after, getattr(study, after) + points)


def set_points(
    session: Session,
    study: StudyRecord,
    which: ColumnElement[bool],
    status: Status,
    work: Literal["plan", "report"] | None,
) -> None:
    """Moves any number of a study's points at once. Those to be planned lose their report."""
    _set(session, study, (PointRecord.study_id == study.id) & which, status, work)


def set_points_by_id(
    session: Session,
    study: StudyRecord,
    ids: Sequence[int],
    status: Status,
    work: Literal["plan", "report"] | None,
) -> None:
    """Like `set_points`, in a time that does not grow with the study."""
    _set(session, study, PointRecord.id.in_(ids), status, work)


def _set(
    session: Session, study: StudyRecord, chosen: ColumnElement[bool], status: Status, work: str | None
) -> None:
    for before, points in _by_status(session, chosen):
        recount(study, before, status, points)
    session.execute(
        update(PointRecord)
        .where(chosen)
        .values(
            status=status,
            work=work,
            calls=PointRecord.calls + 1,
            revision=PointRecord.position + study.revision + 1,
            **({"report": None, "summary": None} if work == "plan" else {}),
        ),
        execution_options=UNSYNCED,
    )
    study.revision += next_position(session, study)
    study.updated_at = now(session)


def delete_points(session: Session, study: StudyRecord, ids: Sequence[int]) -> None:
    for batch in batches(ids):
        for status, points in _by_status(session, PointRecord.id.in_(batch)):
            setattr(study, status, getattr(study, status) - points)
        session.execute(delete(PointRecord).where(PointRecord.id.in_(batch)), execution_options=UNSYNCED)
    study.revision += 1
    study.updated_at = now(session)


def batches(ids: Sequence[int]) -> Iterator[Sequence[int]]:
    """As many as one statement takes."""
    return (ids[start : start + _IDS_AT_ONCE] for start in range(0, len(ids), _IDS_AT_ONCE))


def _by_status(session: Session, which: ColumnElement[bool]) -> list[tuple[str, int]]:
    counts = select(PointRecord.status, func.count()).where(which).group_by(PointRecord.status)
    return [(status, points) for status, points in session.execute(counts)]
