"""The register of workers and their tools, from which studies are planned."""

import json
import secrets
import socket
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from importlib.metadata import version

from sqlalchemy import ColumnElement, delete, func, select, update
from sqlalchemy.orm import Session

from ibex_dse.db.engine import Database, now
from ibex_dse.db.queue import StepRecord, WorkerRecord
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.stages import STAGES
from ibex_dse.domain.step import Toolchain
from ibex_dse.domain.study import Study
from ibex_dse.planning.targets import wants_layout
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.errors import NotFoundError
from ibex_dse.service.queue import claims

ALIVE_SECONDS = 20
_FORGOTTEN_SECONDS = 24 * 3600

NO_OPENROAD = (
    "No worker has OpenROAD, which layout needs. Put it on a worker's PATH or set IBEX_DSE_OPENROAD, "
    "and restart that worker; a lab server has the Compose profile `layout`."
)


def fingerprint(kind: str, versions: Mapping[str, str]) -> str:
    return json.dumps([kind, dict(versions)], sort_keys=True)


def register(
    database: Database,
    name: str,
    *,
    slots: int,
    memory_bytes: int,
    tools: Toolchain,
    sandbox_problem: str | None = None,
) -> str:
    """Takes the place, and frees the claims, of any earlier worker of that name."""
    with database.write() as session:
        at = now(session)
        claims.abandon(session, StepRecord.worker == name)
        gone = WorkerRecord.stopped | (WorkerRecord.heartbeat_at < at - _FORGOTTEN_SECONDS)
        session.execute(delete(WorkerRecord).where((WorkerRecord.name == name) | gone))
        worker = WorkerRecord(
            id=secrets.token_hex(6),
            name=name,
            host=socket.gethostname(),
            version=version("ibex-dse"),
            slots=slots,
            memory_bytes=memory_bytes,
            tools={kind: dict(versions) for kind, versions in tools.items()},
            sandbox_problem=sandbox_problem,
            started_at=at,
            heartbeat_at=at,
        )
        session.add(worker)
    return worker.id


def beat(database: Database, worker_id: str, tokens: Collection[str], tools: Toolchain) -> bool:
    """Renews the worker and its claims. False if it has been struck off, or another has taken its name."""
    with database.write(routine=True) as session:
        worker = session.get(WorkerRecord, worker_id)
        if worker is None:
            return False
        worker.heartbeat_at = now(session)
        worker.tools = {kind: dict(versions) for kind, versions in tools.items()}
        claims.beat(session, tokens)
        return True


def set_sandbox_problem(database: Database, worker_id: str, problem: str | None) -> None:
    with database.write() as session:
        session.execute(
            update(WorkerRecord).where(WorkerRecord.id == worker_id).values(sandbox_problem=problem)
        )


def sign_off(database: Database, id_or_name: str) -> None:
    """The row stays until another worker starts, so that previews still know the tools."""
    with database.write() as session:
        session.execute(update(WorkerRecord).where(_called(id_or_name)).values(stopped=True))


def set_draining(database: Database, caller: Caller, id_or_name: str, draining: bool) -> str:
    """A draining worker finishes its steps and claims no more. Returns its id."""
    caller.require_admin()
    with database.write() as session:
        worker = session.scalar(select(WorkerRecord).where(_called(id_or_name)))
        if worker is None:
            raise NotFoundError(f"There is no worker {id_or_name!r}.", "worker_id")
        worker.draining = draining
        return worker.id


def alive(session: Session) -> list[WorkerRecord]:
    """Newest first."""
    found = select(WorkerRecord).where(_is_alive(session))
    return list(session.scalars(found.order_by(WorkerRecord.started_at.desc())))


def oldest_alive(session: Session) -> str | None:
    found = select(WorkerRecord.id).where(_is_alive(session))
    return session.scalar(found.order_by(WorkerRecord.started_at).limit(1))


def _is_alive(session: Session) -> ColumnElement[bool]:
    return (WorkerRecord.heartbeat_at >= now(session) - ALIVE_SECONDS) & ~WorkerRecord.stopped


def busy(session: Session) -> Counter[str | None]:
    """Busy slots by worker's name."""
    running = select(StepRecord.worker, func.count()).where(claims.heads())
    return Counter(dict(session.execute(running.group_by(StepRecord.worker)).all()))


def with_free_slots(database: Database) -> list[str]:
    with database.read() as session:
        taken = busy(session)
        return [w.id for w in alive(session) if not w.draining and taken[w.name] < w.slots]


def working(session: Session) -> list[WorkerRecord]:
    return [worker for worker in alive(session) if not worker.draining]


def toolchain(workers: Sequence[WorkerRecord]) -> Toolchain:
    """For each kind, the versions with the most slots behind them; the first worker's in a tie.

    A kind that no worker offers is planned all the same: its steps wait, and the point's others run.
    """
    slots: Counter[str] = Counter()
    for worker in workers:
        slots.update({fingerprint(kind, versions): worker.slots for kind, versions in worker.tools.items()})
    chosen: dict[str, Mapping[str, str]] = {}
    for tools, _ in slots.most_common():
        kind, versions = json.loads(tools)
        chosen.setdefault(kind, versions)
    for kind in STAGES:
        chosen.setdefault(kind, {f"{kind}-tools": "not found"})
    return chosen


def offered(workers: Sequence[WorkerRecord]) -> set[str]:
    return {fingerprint(kind, versions) for worker in workers for kind, versions in worker.tools.items()}


def openroad_version(session: Session) -> str | None:
    """That of the newest worker which has it, even if that worker is away for now."""
    newest = select(WorkerRecord.tools).order_by(WorkerRecord.heartbeat_at.desc())
    offers = (versions for tools in session.scalars(newest) for versions in tools.values())
    return next((versions["openroad"] for versions in offers if "openroad" in versions), None)


def require_openroad(session: Session, study: Study) -> None:
    """A layout that no worker can make would wait for ever. Before any worker has started, it may wait."""
    for index, sweep in enumerate(study.sweep):
        if wants_layout(sweep) and last_known(session) and not openroad_version(session):
            raise InputError(NO_OPENROAD, f"sweep.{index}.measure")


def last_known(session: Session) -> list[WorkerRecord]:
    return list(session.scalars(select(WorkerRecord).order_by(WorkerRecord.heartbeat_at.desc()).limit(1)))


def _called(id_or_name: str) -> ColumnElement[bool]:
    return (WorkerRecord.id == id_or_name) | (WorkerRecord.name == id_or_name)
