"""Turning stored points into steps and demands, a batch at a time, and outside the write lock."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence

from sqlalchemy import ColumnElement, delete, exists, insert, literal_column, select, update
from sqlalchemy.orm import Session

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.db.columns import Base
from ibex_dse.db.engine import Database
from ibex_dse.db.queue import DemandRecord, NeedRecord, PointStepRecord, StepRecord
from ibex_dse.db.studies import PointRecord, StudyRecord
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.point import Point
from ibex_dse.domain.step import Plan, Step, Toolchain
from ibex_dse.planning.plan.point import plan
from ibex_dse.service import visibility
from ibex_dse.service.queue import demands, workers
from ibex_dse.service.queue.demands import UNSYNCED
from ibex_dse.service.service import Service
from ibex_dse.service.studies import records, reports

BATCH = 250

_DEMAND_FOR = {"idle": "waiting", "running": "running", "done": "done"}

_log = logging.getLogger(__name__)


def plan_some(service: Service, study_id: str) -> bool:
    """False if there was nothing to plan, no worker to say which tools to plan for, or no room."""
    if service.database.disk_is_full():
        return False
    with service.database.read() as session:
        points = session.execute(
            select(PointRecord.id, PointRecord.calls, PointRecord.definition)
            .where(PointRecord.work == "plan", PointRecord.study_id == study_id)
            .order_by(PointRecord.position)
            .limit(BATCH)
        ).all()
        working = workers.working(session)
        if not points or not working:
            return False
    catalog = visibility.catalog_of_study(service, study_id)
    toolchain = workers.toolchain(working)
    planned = {
        row.id: plan_or_cause(catalog, Point.model_validate_json(row.definition), toolchain) for row in points
    }
    with service.database.write() as session:
        current = reports.unchanged(session, {row.id: row.calls for row in points})
        plans = {point_id: steps for point_id in current if not isinstance(steps := planned[point_id], str)}
        attach(session, study_id, plans)
        session.execute(
            update(PointRecord)
            .where(PointRecord.id.in_(plans))
            .values(work="report", calls=PointRecord.calls + 1),
            execution_options=UNSYNCED,
        )
        causes = {
            row.id: (row.definition, cause) for row in points if isinstance(cause := planned[row.id], str)
        }
        reports.store(session, {i: reports.failure(*causes[i]) for i in current if i in causes}, current)
    service.wake()
    return True


def plan_or_cause(catalog: Catalog, point: Point, toolchain: Toolchain) -> Plan | str:
    try:
        return plan(catalog, point, toolchain)
    except InputError as error:
        return error.message
    except KeyError as error:
        return f"{error} is no longer in the catalog"
    except Exception as error:  # one point must not hold up every study behind it
        _log.exception("could not plan a point")
        return f"planning broke with {type(error).__name__}: {error}"


def attach(session: Session, study_id: str, plans: Mapping[int, Plan]) -> None:
    """Gives points their steps, sharing those that exist, and opens the study's demand for each."""
    steps = {step.key: step for each in plans.values() for step in each.values()}
    if not steps:
        return
    ids, statuses = _store_steps(session, steps)
    _insert(
        session,
        PointStepRecord,
        [
            {"point_id": point_id, "role": role, "step_id": ids[step.key]}
            for point_id, each in plans.items()
            for role, step in each.items()
        ],
    )
    ours = (DemandRecord.study_id == study_id) & DemandRecord.step_id.in_(ids.values())
    given_up = demands.unindexed(DemandRecord.status).in_(("failed", "skipped", "cancelled"))
    session.execute(delete(DemandRecord).where(ours, given_up), execution_options=UNSYNCED)
    held = set(session.scalars(select(DemandRecord.step_id).where(ours)))
    opened = [
        {
            "study_id": study_id,
            "step_id": ids[key],
            "kind": step.kind,
            "status": _DEMAND_FOR[statuses[key]],
            "cached": statuses[key] == "done",
        }
        for key, step in steps.items()
        if ids[key] not in held
    ]
    if opened:
        _insert(session, DemandRecord, opened)
        demands.promote(session, ours)


def plan_again(session: Session, study: StudyRecord, which: ColumnElement[bool]) -> None:
    """Queues points as if new, so that they get today's sources and tools. Finished steps are found again."""
    records.set_points(session, study, which, "queued", "plan")
    points = select(PointRecord.id).where(PointRecord.work == "plan", PointRecord.study_id == study.id)
    session.execute(
        delete(PointStepRecord).where(PointStepRecord.point_id.in_(points)), execution_options=UNSYNCED
    )
    drop_unused(session, study.id)


def with_other_steps(database: Database, catalog: Catalog, points: Mapping[int, Point]) -> set[int]:
    """The ids of the points that have a result from a step which they would not be given today."""
    found = set()
    with database.read() as session:
        toolchain = workers.toolchain(workers.working(session) or workers.last_known(session))
    for batch in records.batches(list(points)):
        with database.read() as session:
            finished = session.execute(
                select(PointStepRecord.point_id, StepRecord.key)
                .join(StepRecord)
                .where(PointStepRecord.point_id.in_(batch), StepRecord.result.is_not(None))
                .where(reports.IS_MEASURING)
            ).all()
        keys: dict[int, set[str]] = defaultdict(set)
        for point_id, key in finished:
            keys[point_id].add(key)
        for point_id, stored in keys.items():
            today = plan_or_cause(catalog, points[point_id], toolchain)
            if isinstance(today, str) or not stored <= {step.key for step in today.values()}:
                found.add(point_id)
    return found


def drop_unused(session: Session, study_id: str) -> None:
    """Drops the study's unmet demands for steps that none of its points uses any longer."""
    unmet = DemandRecord.status.in_(("waiting", "queued", "failed", "skipped", "cancelled"))
    # A running step goes on, since the new plan most likely has it too.
    session.execute(delete(DemandRecord).where(_unused(study_id), unmet), execution_options=UNSYNCED)


def _unused(study_id: str) -> ColumnElement[bool]:
    used = exists().where(
        PointStepRecord.step_id == DemandRecord.step_id,
        PointRecord.id == PointStepRecord.point_id,
        demands.unindexed(PointRecord.study_id) == study_id,
    )
    return (DemandRecord.study_id == study_id) & ~used


def _insert(session: Session, table: type[Base], rows: Sequence[Mapping[str, object]]) -> None:
    statement = insert(table)
    if session.get_bind().dialect.name == "postgresql":
        # Only with RETURNING does SQLAlchemy send many rows in one statement, which is planned once.
        statement = statement.returning(literal_column("1"))
    session.connection().execute(statement, rows)


def _store_steps(session: Session, steps: Mapping[str, Step]) -> tuple[dict[str, int], dict[str, str]]:
    """The id and the status of each key."""
    lookup = select(StepRecord.key, StepRecord.id, StepRecord.status).where(StepRecord.key.in_(steps))
    known = {row.key for row in session.execute(lookup)}
    new = [step for key, step in steps.items() if key not in known]
    if new:
        _insert(
            session,
            StepRecord,
            [
                {
                    "key": step.key,
                    "kind": step.kind,
                    "title": step.title,
                    "tools": workers.fingerprint(step.kind, step.tools),
                    "definition": step.model_dump_json(),
                    "status": "idle",
                }
                for step in new
            ],
        )
    rows = session.execute(lookup).all()
    ids = {row.key: row.id for row in rows}
    needs = [
        {"step_id": ids[step.key], "need_id": ids[need]} for step in new for need in {*step.needs.values()}
    ]
    if needs:
        _insert(session, NeedRecord, needs)
    return ids, {row.key: row.status for row in rows}
