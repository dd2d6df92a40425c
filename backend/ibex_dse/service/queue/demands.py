"""How a study's demand for a step moves between states. Every function runs inside a write."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, Literal

from sqlalchemy import ColumnElement, exists, select, update
from sqlalchemy.orm import InstrumentedAttribute, Session, aliased

from ibex_dse.db.queue import DemandRecord, NeedRecord, PointStepRecord, StepRecord
from ibex_dse.db.studies import PointRecord

# waiting: for another step. skipped: a step that it needs has failed.
StepStatus = Literal["waiting", "queued", "running", "done", "failed", "skipped", "cancelled"]
OPEN = ("waiting", "queued", "running")
UNSYNCED = {"synchronize_session": False}


def of_step(session: Session, step_id: int, statuses: Collection[str]) -> list[str]:
    """The studies whose demand for the step is in one of these states."""
    return [study_id for studies in by_studies(session, [step_id], statuses) for study_id in studies]


def by_studies(
    session: Session, step_ids: Collection[int], statuses: Collection[str]
) -> dict[frozenset[str], list[int]]:
    """Groups steps by the studies whose demand for them is in one of these states."""
    found = select(DemandRecord.step_id, DemandRecord.study_id, DemandRecord.status)
    studies: dict[int, set[str]] = defaultdict(set)
    for step_id, study_id, status in session.execute(found.where(DemandRecord.step_id.in_(step_ids))):
        if status in statuses:
            studies[step_id].add(study_id)
    groups = defaultdict(list)
    for step_id, wanting in studies.items():
        groups[frozenset(wanting)].append(step_id)
    return groups


def move(
    session: Session,
    step_ids: Collection[int],
    studies: Collection[str],
    status: StepStatus,
    **values: object,
) -> None:
    session.execute(
        update(DemandRecord)
        .where(DemandRecord.step_id.in_(step_ids), DemandRecord.study_id.in_(studies))
        .values(status=status, **values),
        execution_options=UNSYNCED,
    )


def promote(session: Session, among: ColumnElement[bool]) -> None:
    """Queues the waiting demands whose needs are all done."""
    need = aliased(DemandRecord)
    # Not a join, which SQLite would begin at the study's demands, walking all of them for each.
    state = (
        select(need.status)
        .where(need.study_id == DemandRecord.study_id, need.step_id == NeedRecord.need_id)
        .correlate_except(need)
        .scalar_subquery()
    )
    unmet = exists().where(NeedRecord.step_id == DemandRecord.step_id, state != "done")
    session.execute(
        update(DemandRecord)
        .where(among, unindexed(DemandRecord.status) == "waiting", ~unmet)
        .values(status="queued"),
        execution_options=UNSYNCED,
    )


def reopen(session: Session, studies: Collection[str], keys: Collection[str]) -> None:
    """Builds finished steps again, because the cache has lost their files."""
    steps = session.scalars(select(StepRecord).where(StepRecord.key.in_(keys))).all()
    for step in steps:
        if step.status == "done":
            step.status, step.attempts, step.disk_bytes = "idle", 0, 0
        move(session, [step.id], studies, "running" if step.status == "running" else "waiting")
    ids = [step.id for step in steps]
    # Each step that reads them would otherwise spend an attempt to find the same.
    session.execute(
        update(DemandRecord)
        .where(_reading(ids), DemandRecord.study_id.in_(studies), unindexed(DemandRecord.status) == "queued")
        .values(status="waiting"),
        execution_options=UNSYNCED,
    )
    promote(session, DemandRecord.step_id.in_(ids))


def succeed(session: Session, step_ids: Collection[int], *, cached: bool) -> None:
    for studies, steps in by_studies(session, step_ids, OPEN).items():
        move(session, steps, studies, "done", cached=cached)
        call_for_reports(session, steps, studies)
    promote(session, _reading(step_ids))


def _reading(step_ids: Collection[int]) -> ColumnElement[bool]:
    return DemandRecord.step_id.in_(select(NeedRecord.step_id).where(NeedRecord.need_id.in_(step_ids)))


def fail(session: Session, step_id: int, error: str) -> None:
    studies = of_step(session, step_id, OPEN)
    move(session, [step_id], studies, "failed", error=error)
    after = select(NeedRecord.step_id).where(NeedRecord.need_id == step_id).cte(recursive=True, nesting=True)
    after = after.union(select(NeedRecord.step_id).join(after, NeedRecord.need_id == after.c.step_id))
    session.execute(
        update(DemandRecord)
        .where(
            DemandRecord.step_id.in_(select(after.c.step_id)),
            DemandRecord.study_id.in_(studies),
            unindexed(DemandRecord.status) == "waiting",
        )
        .values(status="skipped"),
        execution_options=UNSYNCED,
    )
    call_for_reports(session, [step_id], studies)


def call_for_reports(
    session: Session,
    step_ids: Collection[int],
    studies: Collection[str],
    statuses: Collection[str] = ("queued", "running"),
) -> None:
    """Marks the unfinished points that use the steps; `reports.refresh` does the rest, outside the lock."""
    users = select(PointStepRecord.point_id).where(PointStepRecord.step_id.in_(step_ids))
    session.execute(
        update(PointRecord)
        .where(
            PointRecord.id.in_(users),
            unindexed(PointRecord.study_id).in_(studies),
            unindexed(PointRecord.status).in_(statuses),
        )
        .values(work="report", calls=PointRecord.calls + 1),
        execution_options=UNSYNCED,
    )


def revoke_unwanted(session: Session) -> None:
    """Takes back the claims on steps that no study waits for. Their workers notice, and stop the tools."""
    wanted = exists().where(DemandRecord.step_id == StepRecord.id, DemandRecord.status == "running")
    session.execute(
        update(StepRecord)
        .where(StepRecord.status == "running", ~wanted)
        .values(status="idle", claim=None, attempts=0),
        execution_options=UNSYNCED,
    )


def unindexed(column: InstrumentedAttribute[Any]) -> ColumnElement[str]:
    """Keeps the planner from walking a whole study by this column's index when a few ids are at hand."""
    return column + ""
