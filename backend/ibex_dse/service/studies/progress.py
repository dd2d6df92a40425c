"""How far a study has come, and how long the rest may take."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from statistics import fmean

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ibex_dse.db.engine import Database, disk_is_full
from ibex_dse.db.queue import DemandRecord, StepRecord
from ibex_dse.db.studies import PointRecord
from ibex_dse.domain.stages import LAYOUT_KINDS, flow_order
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.errors import DISK_FULL
from ibex_dse.service.queue import claims, workers
from ibex_dse.service.queue.demands import OPEN
from ibex_dse.service.studies import records, steps
from ibex_dse.service.studies.steps import StepView
from ibex_dse.service.view import View

_RECENT_STEPS = 50
_LISTED = 50


class KindProgress(View):
    kind: str
    total: int
    waiting: int = 0
    queued: int = 0
    running: int = 0
    done: int = 0
    cached: int = 0
    """Those of `done` that ran no tool for this study."""
    failed: int = 0
    skipped: int = 0
    cancelled: int = 0


class Progress(View):
    kinds: list[KindProgress]
    running: list[StepView]
    failed: list[StepView]
    """The first 50."""
    unplanned_points: int
    """Points whose steps are not counted yet."""
    estimated_seconds: float | None
    """Null until every kind of step that is left has run once on this server, and during a search."""
    notice: str | None
    """Why the study cannot go on, if it cannot."""


def of_study(database: Database, caller: Caller, study_id: str) -> Progress:
    ours = DemandRecord.study_id == study_id
    groups = (DemandRecord.kind, DemandRecord.status, DemandRecord.cached)
    with database.read() as session:
        searching = records.visible(session, caller, study_id).searching
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for kind, status, cached, count in session.execute(
            select(*groups, func.count()).where(ours).group_by(*groups)
        ):
            counts[kind].update({"total": count, status: count})
            if cached and status == "done":
                counts[kind]["cached"] += count
        unplanned = session.execute(
            select(func.count(PointRecord.id)).where(
                PointRecord.work == "plan", PointRecord.study_id == study_id
            )
        ).scalar_one()
        left = {kind: n for kind, states in counts.items() if (n := sum(states[status] for status in OPEN))}
        return Progress(
            kinds=[KindProgress(kind=kind, **counts[kind]) for kind in sorted(counts, key=flow_order)],
            running=steps.matching(session, [ours, DemandRecord.status == "running", claims.heads()], 1000),
            failed=steps.matching(session, [ours, DemandRecord.status == "failed"], _LISTED),
            unplanned_points=unplanned,
            estimated_seconds=None if unplanned or searching else estimate(session, left),
            notice=notice(session, left) if left or unplanned or searching else None,
        )


def estimate(session: Session, left: Mapping[str, int]) -> float | None:
    """Each kind takes the mean of its recent steps, spread over the workers' slots, as if alone."""
    means = {}
    for kind in left:
        recent = session.scalars(
            select(StepRecord.seconds)
            .where(StepRecord.kind == kind, StepRecord.ended_at.is_not(None), StepRecord.seconds.is_not(None))
            .order_by(StepRecord.ended_at.desc())
            .limit(_RECENT_STEPS)
        ).all()
        if not recent:
            return None
        means[kind] = fmean([seconds for seconds in recent if seconds] or [0.0])
    slots = sum(worker.slots for worker in workers.working(session)) or 1
    spread = sum(means[kind] * count for kind, count in left.items()) / slots
    return round(max([spread, *means.values()]), 1)


def notice(session: Session, left: Mapping[str, int]) -> str | None:
    if disk_is_full(session):
        return f"{DISK_FULL} Work goes on as soon as there is room."
    working = workers.working(session)
    if not working:
        return "No worker is taking steps. Work starts as soon as one does."
    if lacking := [kind for kind in left if not any(kind in worker.tools for worker in working)]:
        if set(lacking) <= set(LAYOUT_KINDS):
            return "No worker that has OpenROAD is taking steps. Layouts go on as soon as one does."
        return (
            f"No worker has the tools for the {' and '.join(lacking)} steps. "
            "`ibex-dse doctor` names what is missing. Work goes on soon after it is installed."
        )
    return None
