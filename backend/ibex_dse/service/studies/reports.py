"""Keeping each point's stored report up to date with its steps. A point that has ended is never rewritten."""

import json
import logging
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import cast

from pydantic_core import to_json
from sqlalchemy import ColumnElement, and_, func, select, update
from sqlalchemy.orm import Session

from ibex_dse.db.engine import Database, now
from ibex_dse.db.queue import DemandRecord, PointStepRecord, StepRecord
from ibex_dse.db.studies import PointRecord, StudyRecord
from ibex_dse.domain.method import METHOD_VERSION
from ibex_dse.domain.point import Point
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.step import Outcome, Plan, Status, Step
from ibex_dse.planning.plan.point import report, unplanned_report
from ibex_dse.reporting.rows import row_of
from ibex_dse.service.queue.demands import OPEN, unindexed
from ibex_dse.service.studies import records

BATCH = 250
_STORED_BYTES_AT_ONCE = 8 * 2**20

# How the roles begin of steps that a user asked for besides, which have no say in the report.
TRACE, SUGGEST = "trace", "suggest"
IS_MEASURING = and_(*(~unindexed(PointStepRecord.role).startswith(each) for each in (TRACE, SUGGEST)))

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Known:
    step: Step
    outcome: Outcome
    open: bool


def refresh_study(database: Database, study_id: str) -> bool:
    """Reports on a batch of the study's points. False if none was due."""
    return _refresh(database, (PointRecord.work == "report") & (PointRecord.study_id == study_id))


def refresh_users_of(database: Database, step_ids: Collection[int]) -> bool:
    users = select(PointStepRecord.point_id).where(PointStepRecord.step_id.in_(step_ids))
    return _refresh(database, PointRecord.id.in_(users) & (unindexed(PointRecord.work) == "report"))


def blank(definition: str, status: str) -> PointReport:
    return unplanned_report(Point.model_validate_json(definition), cast(Status, status))


def failure(definition: str, cause: str) -> PointReport:
    return blank(definition, "failed").model_copy(update={"error": cause})


def is_of_an_earlier_method(stored_report: str | None) -> bool:
    if not stored_report:
        return False
    return PointReport.model_validate_json(stored_report).method_version not in (None, METHOD_VERSION)


def summary(reported: PointReport) -> str:
    """A `PointRow`, less what has a column of its own."""
    return to_json(row_of(reported)).decode()


def unchanged(session: Session, calls: Mapping[int, int]) -> dict[int, tuple[str, str]]:
    """The study and status of each point that still exists, and is owed what it was when it was read."""
    rows = session.execute(
        select(PointRecord.id, PointRecord.calls, PointRecord.work, PointRecord.study_id, PointRecord.status)
        .where(PointRecord.id.in_(calls))
        .order_by(PointRecord.id)
    )
    return {row.id: (row.study_id, row.status) for row in rows if row.work and row.calls == calls[row.id]}


def store(
    session: Session, reported: Mapping[int, PointReport], current: Mapping[int, tuple[str, str]]
) -> None:
    changes, at = [], now(session)
    studies = {
        study_id: session.get_one(StudyRecord, study_id) for study_id in {s for s, _ in current.values()}
    }
    for point_id, (study_id, before) in current.items():
        if point_id not in reported:
            continue
        study, new = studies[study_id], reported[point_id]
        records.recount(study, before, new.status)
        study.revision, study.updated_at = study.revision + 1, at
        changes.append(
            {
                "id": point_id,
                "status": new.status,
                "work": None,
                "revision": study.revision,
                "report": new.model_dump_json(),
                "summary": summary(new),
            }
        )
    if changes:
        session.execute(update(PointRecord), changes)


def _refresh(database: Database, which: ColumnElement[bool]) -> bool:
    if database.disk_is_full():
        return False
    with database.read() as session:
        points = session.execute(
            select(PointRecord.id, PointRecord.calls, PointRecord.definition)
            .where(which)
            .order_by(PointRecord.position)
            .limit(BATCH)
        ).all()
        if not points:
            return False
        points = points[: _as_many_as_fit(session, [row.id for row in points])]
        steps = _steps_by_point(session, [row.id for row in points])
    reported = {row.id: _report(row.definition, steps[row.id]) for row in points}
    with database.write() as session:
        store(session, reported, unchanged(session, {row.id: row.calls for row in points}))
    return True


def _as_many_as_fit(session: Session, point_ids: Sequence[int]) -> int:
    """A result may hold half a megabyte of output, so a batch of such points is cut short."""
    sizes = session.execute(
        select(PointStepRecord.point_id, func.sum(func.length(StepRecord.result)))
        .join(StepRecord)
        .where(PointStepRecord.point_id.in_(point_ids))
        .group_by(PointStepRecord.point_id)
    )
    size_of = {point_id: size or 0 for point_id, size in sizes}
    totals = accumulate(size_of.get(point_id, 0) for point_id in point_ids)
    return max(1, sum(total <= _STORED_BYTES_AT_ONCE for total in totals))


def _report(definition: str, known: Mapping[str, _Known]) -> PointReport:
    steps: Plan = {role: each.step for role, each in known.items()}
    outcomes = {each.step.key: each.outcome for each in known.values()}
    try:
        reported = report(Point.model_validate_json(definition), steps, outcomes)
    except Exception as error:  # one point must not hold up every study behind it
        _log.exception("could not report on a point")
        return failure(definition, f"reading the results broke with {type(error).__name__}: {error}")
    # A point ends only with its last step, so that a study that is done has nothing running.
    if reported.status != "queued" and any(each.open for each in known.values()):
        return reported.model_copy(update={"status": "running"})
    return reported


def _steps_by_point(session: Session, point_ids: Collection[int]) -> dict[int, dict[str, _Known]]:
    links = session.execute(
        select(
            PointStepRecord.point_id,
            PointStepRecord.role,
            PointStepRecord.step_id,
            DemandRecord.status,
            DemandRecord.error,
            DemandRecord.cached,
        )
        .join(PointRecord, PointRecord.id == PointStepRecord.point_id)
        .join(
            DemandRecord,
            (DemandRecord.study_id == PointRecord.study_id)
            & (DemandRecord.step_id == PointStepRecord.step_id),
        )
        .where(PointStepRecord.point_id.in_(point_ids), IS_MEASURING)
        .order_by(PointStepRecord.step_id)
    ).all()
    stored = select(StepRecord.id, StepRecord.definition, StepRecord.result, StepRecord.seconds)
    steps = {
        row.id: (Step.model_validate_json(row.definition), row.result and json.loads(row.result), row.seconds)
        for row in session.execute(stored.where(StepRecord.id.in_({link.step_id for link in links})))
    }
    found: dict[int, dict[str, _Known]] = defaultdict(dict)
    for link in links:
        step, result, seconds = steps[link.step_id]
        # A step that is built again for its files keeps its result meanwhile.
        status: Status = (
            "done"
            if result is not None and link.status in OPEN
            else _AS_OUTCOME.get(link.status, link.status)
        )
        outcome = Outcome.model_construct(
            status=status, result=result, error=link.error, cached=link.cached, seconds=seconds
        )
        found[link.point_id][link.role] = _Known(step, outcome, link.status in OPEN)
    return found


_AS_OUTCOME: dict[str, Status] = {"waiting": "queued", "skipped": "cancelled"}
