"""The queue, its workers, and the server's health."""

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse

from ibex_dse.api.context import TheCaller, TheService
from ibex_dse.service import monitoring
from ibex_dse.service.queue import overview, workers
from ibex_dse.service.view import Form

router = APIRouter(tags=["server"])


class WorkerChange(Form):
    draining: bool
    """A draining worker finishes its steps and takes no more."""


@router.get("/queue")
def get_queue(service: TheService, caller: TheCaller) -> overview.Queue:
    return overview.overview(service.database, caller)


@router.patch("/workers/{worker_id}")
def update_worker(
    worker_id: str, wanted: WorkerChange, service: TheService, caller: TheCaller
) -> overview.Worker:
    """For admins. A worker's name serves as its id too."""
    found = workers.set_draining(service.database, caller, worker_id, wanted.draining)
    service.wake()
    return overview.worker(service.database, found)


@router.get("/health")
def get_health(service: TheService) -> monitoring.Health:
    """Needs no login. 503 if the database does not answer."""
    return monitoring.health(service)


@router.get("/metrics", response_class=PlainTextResponse)
def get_metrics(service: TheService, _caller: TheCaller) -> PlainTextResponse:
    """For Prometheus. A viewer's token is enough."""
    return PlainTextResponse(monitoring.metrics(service), media_type="text/plain; version=0.0.4")
