"""Health and Prometheus metrics. Both are read from the database, so any API process gives the same."""

import shutil
from collections.abc import Mapping
from typing import Literal, get_args

from prometheus_client import CollectorRegistry, Gauge, ProcessCollector, generate_latest
from sqlalchemy import func, select

from ibex_dse.db.queue import DemandRecord, StepRecord
from ibex_dse.db.studies import StudyRecord
from ibex_dse.domain.step import Status
from ibex_dse.service import cache
from ibex_dse.service.queue import workers
from ibex_dse.service.queue.demands import OPEN
from ibex_dse.service.service import Service
from ibex_dse.service.view import View


class Health(View):
    status: Literal["ok", "degraded"]
    """`degraded`: the server answers, but has `problems`."""
    broker: bool
    workers: int
    problems: list[str]


def health(service: Service) -> Health:
    with service.database.read() as session:
        working = workers.working(session)
        offered = {kind for worker in working for kind in worker.tools}
        stuck = select(DemandRecord.kind).where(
            DemandRecord.status == "queued", DemandRecord.kind.not_in(offered)
        )
        lacking = session.scalar(stuck.limit(1))
    broker = service.waker is not None and service.waker.reachable()
    problems = []
    if service.database.disk_is_full() or cache.disk_is_full(service.settings):
        problems.append("The disk is full.")
    if not broker:
        problems.append("Redis does not answer.")
    if not working:
        problems.append("No worker is taking steps.")
    elif lacking:
        problems.append(f"No worker has the tools for the {lacking} steps that are queued.")
    status: Literal["ok", "degraded"] = "degraded" if problems else "ok"
    return Health(status=status, broker=broker, workers=len(working), problems=problems)


def metrics(service: Service) -> bytes:
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)

    def gauge(name: str, meaning: str, values: float | Mapping[str, float], label: str = "") -> None:
        made = Gauge(f"ibex_dse_{name}", meaning, [label] if label else [], registry=registry)
        if isinstance(values, Mapping):
            for key, value in values.items():
                made.labels(key).set(value)
        else:
            made.set(values)

    statuses = get_args(Status)
    with service.database.read() as session:
        studies, *points = session.execute(
            select(
                func.count(StudyRecord.id), *(func.sum(getattr(StudyRecord, status)) for status in statuses)
            )
        ).one()
        gauge("studies", "Stored studies.", studies)
        gauge(
            "points",
            "Stored points.",
            {s: int(n or 0) for s, n in zip(statuses, points, strict=True)},
            "status",
        )
        for status in (*OPEN, "failed"):
            counted = select(DemandRecord.kind, func.count(DemandRecord.step_id.distinct()))
            found = session.execute(counted.where(DemandRecord.status == status).group_by(DemandRecord.kind))
            gauge(f"steps_{status}", f"Steps that are {status}.", dict(found.all()), "kind")
        alive = workers.alive(session)
        gauge("workers", "Workers with a recent heartbeat.", len(alive))
        gauge(
            "worker_slots",
            "Steps that the workers could run at once.",
            sum(w.slots for w in alive if not w.draining),
        )
        gauge(
            "cache_bytes",
            "Cached files of steps.",
            int(session.scalar(select(func.sum(StepRecord.disk_bytes))) or 0),
        )
    gauge("cache_limit_bytes", "The cap on the cache.", service.settings.cache_size)
    if service.settings.cache.is_dir():
        gauge(
            "cache_disk_free_bytes",
            "Free space on the cache's disk.",
            shutil.disk_usage(service.settings.cache).free,
        )
    gauge("broker_up", "Whether Redis answers.", service.waker is not None and service.waker.reachable())
    return generate_latest(registry)
