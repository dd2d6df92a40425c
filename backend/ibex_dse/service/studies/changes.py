"""Changes to many points of a study, which must not hold the write lock for long.

One short transaction records all of a change, so it happens whole or not at all. It is then carried out in
order, a batch to a transaction, and until that ends the study is not `done`. After a crash, housekeeping
or the next reader of its points goes on with it. The first batch, which is all of a small change, shares
the transaction that records it.
"""

import json
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, delete, exists, insert, select, update
from sqlalchemy.orm import Session

from ibex_dse.db.engine import Database, now
from ibex_dse.db.queue import DemandRecord, PointStepRecord
from ibex_dse.db.studies import ChangeRecord, PointRecord, StudyRecord
from ibex_dse.planning.point_list import PointList
from ibex_dse.service.holdings import uses
from ibex_dse.service.queue import demands
from ibex_dse.service.queue.demands import UNSYNCED, unindexed
from ibex_dse.service.studies import records

BATCH = 1000

# Other processes poll for SQLite's lock, ten times a second at worst, so it must stand free for a while.
_PAUSE_SECONDS = 0.05
_UNMET = ("waiting", "queued", "failed", "skipped", "cancelled")


@dataclass(frozen=True)
class Change:
    kind: str
    content: bytes
    """Compressed JSON: what its kind needs to know."""


def _change(kind: str, content: object = None) -> Change:
    return Change(kind, zlib.compress(json.dumps(content).encode(), 3))


CANCEL = _change("cancel")
RETRY = _change("retry", -1)
DELETE = _change("delete")
DROP_UNMET = _change("drop_unmet", 0)
"""Drops the unmet demands that no point has any longer. A running step goes on: a new plan may have it."""
DROP_UNUSED = _change("drop_unused", 0)
"""Also drops those that are done, and stops the steps that no other study waits for."""


def additions(points: PointList) -> list[Change]:
    """The caller counts them as queued, so that the study has its whole size from the start."""
    return [_change("add", [points.as_json(place) for place in batch]) for batch in _batches(len(points))]


def redefinitions(ids: Sequence[int], points: PointList) -> list[Change]:
    """Changes how much of some points is measured, and queues them as if new."""
    return [
        _change("redefine", [(ids[place], points.as_json(place)) for place in batch])
        for batch in _batches(len(ids))
    ]


def removals(ids: Sequence[int]) -> list[Change]:
    return [_change("remove", [ids[place] for place in batch]) for batch in _batches(len(ids))]


def replanning(holding_ids: Sequence[int]) -> Change:
    """Plans again the unfinished points that use these holdings."""
    return _change("replan", (-1, holding_ids))


def record(session: Session, study: StudyRecord, changes: Iterable[Change]) -> None:
    """Call `finish` once the transaction has ended."""
    for change in changes:
        if change == DELETE:
            _withdraw(session, study)
        session.add(ChangeRecord(study_id=study.id, kind=change.kind, content=change.content))
    _carry_out_some(session, study)


def finish(database: Database, study_id: str) -> None:
    """Returns when the study has no change left."""
    while (wait := _advance(database, study_id)) is not None:
        time.sleep(wait)


def advance_all(database: Database) -> bool:
    """One batch for each study that has a change left. False if none has."""
    with database.read() as session:
        studies = session.scalars(select(ChangeRecord.study_id).distinct()).all()
    for study_id in studies:
        time.sleep(_advance(database, study_id) or 0)
    return bool(studies)


def _advance(database: Database, study_id: str) -> float | None:
    """Returns the seconds until the next batch is due, or None if there is none."""
    with database.read() as session:
        wait = _wait(session, study_id)
    if wait != 0:
        return wait
    with database.write() as session:
        if _wait(session, study_id) == 0:
            _carry_out_some(session, session.get_one(StudyRecord, study_id))
        return _wait(session, study_id)


def _wait(session: Session, study_id: str) -> float | None:
    """The pause is kept in the database, so that two who work on one change do not fill each other's."""
    change = _oldest(session, study_id)
    if change is None:
        return None
    since = now(session) - change.paused_at
    return _PAUSE_SECONDS - since if 0 <= since < _PAUSE_SECONDS else 0


def _oldest(session: Session, study_id: str) -> ChangeRecord | None:
    return session.scalar(
        select(ChangeRecord).filter_by(study_id=study_id).order_by(ChangeRecord.id).limit(1)
    )


def _carry_out_some(session: Session, study: StudyRecord) -> None:
    rows = 0
    while change := _oldest(session, study.id):
        if rows >= BATCH:
            change.paused_at = now(session)
            return
        done = _KINDS[change.kind](session, study, json.loads(zlib.decompress(change.content)))
        rows += done.rows
        if done.rest:
            change.content = done.rest.content
        else:
            session.execute(delete(ChangeRecord).filter_by(id=change.id))


@dataclass(frozen=True)
class _Done:
    rows: int
    rest: Change | None = None


def _add(session: Session, study: StudyRecord, definitions: list[str]) -> _Done:
    first = records.next_position(session, study)
    rows = [
        _searched_by(json.loads(definition))
        | {"study_id": study.id, "status": "queued", "work": "plan", "calls": 0, "definition": definition}
        | {"position": first + index, "revision": study.revision + index + 1}
        for index, definition in enumerate(definitions)
    ]
    session.connection().execute(insert(PointRecord), rows)
    study.revision += len(rows)
    return _Done(len(rows))


def _searched_by(point: dict[str, Any]) -> dict[str, Any]:
    names = ("core", "algorithm", "implementation", "operation", "technology")
    return {name: point[name] for name in names} | {"extensions": "+".join(sorted(point["extensions"]))}


def _redefine(session: Session, study: StudyRecord, points: list[tuple[int, str]]) -> _Done:
    session.execute(update(PointRecord), [{"id": each, "definition": text} for each, text in points])
    _plan_again(session, study, [each for each, _ in points])
    return _Done(len(points))


def _remove(session: Session, study: StudyRecord, ids: list[int]) -> _Done:
    records.delete_points(session, study, ids)
    return _Done(len(ids))


def _retry(session: Session, study: StudyRecord, after: int) -> _Done:
    """It goes by position, so that a point which fails again meanwhile is not queued once more."""
    points = session.execute(
        select(PointRecord.id, PointRecord.position, PointRecord.status)
        .where(PointRecord.study_id == study.id, PointRecord.position > after)
        .order_by(PointRecord.position)
        .limit(BATCH)
    ).all()
    _plan_again(session, study, [each.id for each in points if each.status in ("failed", "cancelled")])
    return _Done(len(points), _change("retry", points[-1].position) if len(points) == BATCH else None)


def _replan(session: Session, study: StudyRecord, content: tuple[int, list[int]]) -> _Done:
    after, holding_ids = content
    using = uses.using(use for use in uses.of_study(session, study.id) if use.holding_id in holding_ids)
    points = session.execute(
        select(PointRecord.id, PointRecord.position, PointRecord.status, using.label("is_using"))
        .where(PointRecord.study_id == study.id, PointRecord.position > after)
        .order_by(PointRecord.position)
        .limit(BATCH)
    ).all()
    _plan_again(
        session, study, [each.id for each in points if each.is_using and each.status in records.UNFINISHED]
    )
    rest = _change("replan", (points[-1].position, holding_ids)) if len(points) == BATCH else None
    return _Done(len(points), rest)


def _plan_again(session: Session, study: StudyRecord, ids: Sequence[int]) -> None:
    if ids:
        records.set_points_by_id(session, study, ids, "queued", "plan")
        links = delete(PointStepRecord).where(PointStepRecord.point_id.in_(ids))
        session.execute(links, execution_options=UNSYNCED)


def _cancel(session: Session, study: StudyRecord, _content: None) -> _Done:
    """First the points that could still be planned, since planning opens demands."""
    if ids := _some_points(session, study, PointRecord.work == "plan"):
        records.set_points_by_id(session, study, ids, "cancelled", None)
        return _Done(len(ids), CANCEL)
    if steps := _some_demands(session, study, DemandRecord.status.in_(demands.OPEN)):
        cancelled = update(DemandRecord).where(_demands_for(study, steps)).values(status="cancelled")
        session.execute(cancelled, execution_options=UNSYNCED)
        demands.revoke_unwanted(session)
        return _Done(len(steps), CANCEL)
    if ids := _some_points(session, study, PointRecord.status.in_(records.UNFINISHED)):
        records.set_points_by_id(session, study, ids, "cancelled", "report")
        return _Done(len(ids), CANCEL)
    study.updated_at = now(session)
    return _Done(0)


def _withdraw(session: Session, study: StudyRecord) -> None:
    """From now on it is nobody's, and counts against no quota."""
    session.execute(delete(ChangeRecord).filter_by(study_id=study.id))
    study.owner_id, study.shared, study.idempotency_key = None, False, None


def _delete(session: Session, study: StudyRecord, _content: None) -> _Done:
    """First the open demands, so that its tools stop."""
    steps = _some_demands(session, study, DemandRecord.status.in_(demands.OPEN))
    if not steps and (ids := _some_points(session, study)):
        records.delete_points(session, study, ids)
        return _Done(len(ids), DELETE)
    if steps := steps or _some_demands(session, study):
        session.execute(delete(DemandRecord).where(_demands_for(study, steps)), execution_options=UNSYNCED)
        demands.revoke_unwanted(session)
        return _Done(len(steps), DELETE)
    session.execute(delete(StudyRecord).filter_by(id=study.id))
    return _Done(0)


def _drop_unmet(session: Session, study: StudyRecord, after: int) -> _Done:
    return _drop(session, study, "drop_unmet", after, unindexed(DemandRecord.status).in_(_UNMET))


def _drop_unused(session: Session, study: StudyRecord, after: int) -> _Done:
    done = _drop(session, study, "drop_unused", after)
    demands.revoke_unwanted(session)
    return done


def _drop(session: Session, study: StudyRecord, kind: str, after: int, *which: ColumnElement[bool]) -> _Done:
    steps = session.scalars(
        select(DemandRecord.step_id)
        .where(DemandRecord.study_id == study.id, DemandRecord.step_id > after)
        .order_by(DemandRecord.step_id)
        .limit(BATCH)
    ).all()
    used = exists().where(
        PointStepRecord.step_id == DemandRecord.step_id,
        PointRecord.id == PointStepRecord.point_id,
        unindexed(PointRecord.study_id) == study.id,
    )
    unused = delete(DemandRecord).where(_demands_for(study, steps), ~used, *which)
    session.execute(unused, execution_options=UNSYNCED)
    return _Done(len(steps), _change(kind, steps[-1]) if len(steps) == BATCH else None)


def _some_points(session: Session, study: StudyRecord, *which: ColumnElement[bool]) -> Sequence[int]:
    found = select(PointRecord.id).where(PointRecord.study_id == study.id, *which)
    return session.scalars(found.limit(BATCH)).all()


def _some_demands(session: Session, study: StudyRecord, *which: ColumnElement[bool]) -> Sequence[int]:
    found = select(DemandRecord.step_id).where(DemandRecord.study_id == study.id, *which)
    return session.scalars(found.limit(BATCH)).all()


def _demands_for(study: StudyRecord, steps: Sequence[int]) -> ColumnElement[bool]:
    return (DemandRecord.study_id == study.id) & DemandRecord.step_id.in_(steps)


def _batches(count: int) -> Iterator[range]:
    return (range(start, min(start + BATCH, count)) for start in range(0, count, BATCH))


_KINDS: dict[str, Callable[[Session, StudyRecord, Any], _Done]] = {
    "add": _add,
    "redefine": _redefine,
    "remove": _remove,
    "retry": _retry,
    "replan": _replan,
    "cancel": _cancel,
    "delete": _delete,
    "drop_unmet": _drop_unmet,
    "drop_unused": _drop_unused,
}
