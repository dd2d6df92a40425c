"""What a study would cost, before it is submitted."""

import random
from collections import Counter
from collections.abc import Collection, Sequence

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from ibex_dse.db.queue import DemandRecord, StepRecord
from ibex_dse.db.studies import StudyRecord
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.measure import Measure
from ibex_dse.domain.point import Point
from ibex_dse.domain.search_report import Extent
from ibex_dse.domain.stages import flow_order
from ibex_dse.domain.study import Study
from ibex_dse.planning.expand import LeftOut, count_runs, expand
from ibex_dse.planning.targets import not_asked_for
from ibex_dse.search.space import Space
from ibex_dse.service import visibility
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.queue import workers
from ibex_dse.service.queue.demands import unindexed
from ibex_dse.service.service import Service
from ibex_dse.service.studies import planning, progress, sweeps
from ibex_dse.service.view import View

_PLANNED_AT_MOST = 1000
_WEIGHED = 20
_KEYS_AT_ONCE = 10_000


class KindPreview(View):
    kind: str
    total: int
    cached: int


class Unmeasured(View):
    measure: Measure
    reason: str
    points: int


class Preview(View):
    points: int
    cached_points: int
    """Those that need no tool to run."""
    steps: list[KindPreview]
    exact: bool
    """False above 1,000 runs, where all but `points` and `left_out` come from a sample."""
    left_out: list[LeftOut]
    unmeasured: list[Unmeasured]
    """What some points will lack, although their sweep does not leave it out."""
    estimated_seconds: float | None
    """Null until every kind of step that is needed has run once on this server."""
    notice: str | None
    """Why the study could not run now, if it could not."""
    space: Extent | None = None
    """Of a search. All else is then of the sweeps that are measured whole, if there are any."""


class AdditionPreview(Preview):
    """`points` counts those that are new, and those that gain measurements."""

    fuller_points: int
    """The study has them, and they gain measurements."""
    unchanged_points: int
    """The study has them with all that the sweeps ask."""


def preview(service: Service, caller: Caller, study: Study) -> Preview:
    with service.database.read() as session:
        workers.require_openroad(session, study)
    catalog = visibility.catalog_for(service, caller)
    expansion = expand(catalog, study)
    found = _of_points(service, caller, expansion.abridged, expansion.left_out)
    return found.model_copy(update={"space": Space(catalog, study).extent}) if study.search else found


def preview_addition(service: Service, caller: Caller, study_id: str, more: Study) -> AdditionPreview:
    found = sweeps.addition(service, caller, study_id, more)
    return AdditionPreview(
        **dict(_of_points(service, caller, found.points, found.left_out)),
        fuller_points=len(found.fuller_ids),
        unchanged_points=found.unchanged,
    )


def _of_points(
    service: Service, caller: Caller, points: Sequence[Point], left_out: Sequence[LeftOut]
) -> Preview:
    catalog = visibility.catalog_for(service, caller)
    # A point may stand for many runs, each with steps of its own.
    runs = max(map(count_runs, random.Random(0).sample(points, min(len(points), _WEIGHED))), default=1)
    sample = random.Random(0).sample(points, min(len(points), max(2, _PLANNED_AT_MOST // runs)))
    scale = len(points) / len(sample) if sample else 1
    with service.database.read() as session:
        toolchain = workers.toolchain(workers.working(session) or workers.last_known(session))
        plans = []
        for point in sample:
            if isinstance(steps := planning.plan_or_cause(catalog, point, toolchain), str):
                raise InputError(steps, "sweep")
            plans.append({step.key: step.kind for step in steps.values()})
        kinds = {key: kind for plan in plans for key, kind in plan.items()}
        cached = cached_for(service, session, caller, kinds)
        totals: Counter[str] = Counter()
        ready: Counter[str] = Counter()
        for key, users in Counter(key for plan in plans for key in plan).items():
            # Good-Turing: a step that the sample met once stands for others that it did not meet.
            weight = len(points) if users == 1 else len(sample)
            totals[kinds[key]] += weight
            if key in cached:
                ready[kinds[key]] += weight
        counted = [
            KindPreview(kind=kind, total=totals[kind] // len(sample), cached=ready[kind] // len(sample))
            for kind in sorted(totals, key=flow_order)
        ]
        left = {each.kind: each.total - each.cached for each in counted if each.total > each.cached}
        return Preview(
            points=len(points),
            cached_points=round(scale * sum(cached.issuperset(plan) for plan in plans)),
            steps=counted,
            exact=scale == 1,
            left_out=list(left_out),
            unmeasured=_unmeasured(points),
            estimated_seconds=progress.estimate(session, left),
            notice=progress.notice(session, left),
        )


def _unmeasured(points: Sequence[Point]) -> list[Unmeasured]:
    reasons = Counter(each for point in points for each in point.unmeasured.items())
    return [
        Unmeasured(measure=measure, reason=reason, points=count)
        for (measure, reason), count in reasons.items()
        if reason != not_asked_for(measure)
    ]


def cached_for(service: Service, session: Session, caller: Caller, keys: Collection[str]) -> set[str]:
    """Only steps of studies that the caller can see, or previews would tell what others have run."""
    batches = (list(keys)[start : start + _KEYS_AT_ONCE] for start in range(0, len(keys), _KEYS_AT_ONCE))
    return {key for batch in batches for key in _cached(service, session, caller, batch)}


def _cached(service: Service, session: Session, caller: Caller, keys: Collection[str]) -> set[str]:
    done = select(StepRecord.key).where(StepRecord.key.in_(keys), unindexed(StepRecord.status) == "done")
    if not caller.is_admin:
        seen = exists().where(
            DemandRecord.step_id == StepRecord.id,
            unindexed(DemandRecord.status) == "done",
            StudyRecord.id == DemandRecord.study_id,
            caller.visible(StudyRecord),
        )
        return set(session.scalars(done.where(seen)))
    layout = CacheLayout(service.settings.cache)
    return set(session.scalars(done)) | {key for key in keys if layout.entry(key).is_dir()}
