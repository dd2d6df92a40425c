"""Whether a server takes and runs uploads, which depends on its workers' sandboxes."""

from sqlalchemy.orm import Session

from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.errors import ConflictError
from ibex_dse.service.queue import workers
from ibex_dse.service.service import Service
from ibex_dse.settings import UNCONFINED_ON_REQUEST


def why_off(service: Service, session: Session, caller: Caller) -> str | None:
    """Someone alone on their own machine may ask to run uploads unconfined; nobody else may."""
    alone = caller.user_id is None and not service.settings.database_url
    if alone and service.settings.may_run_unconfined:
        return None
    for worker in workers.working(session) or workers.last_known(session):
        if worker.sandbox_problem:
            reason = f"Uploads are off, because on the worker {worker.name} {worker.sandbox_problem}."
            return f"{reason} {UNCONFINED_ON_REQUEST}" if alone else reason
    return None


def require_on(service: Service, session: Session, caller: Caller) -> None:
    if reason := why_off(service, session, caller):
        raise ConflictError(reason)
