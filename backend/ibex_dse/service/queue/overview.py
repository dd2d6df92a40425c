"""The queue and its workers, as far as the caller may see."""

from datetime import datetime

from sqlalchemy import func, select

from ibex_dse.db.engine import Database
from ibex_dse.db.queue import DemandRecord, StepRecord, WorkerRecord
from ibex_dse.db.studies import StudyRecord
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.queue import claims, workers
from ibex_dse.service.view import View, moment


class Worker(View):
    id: str
    name: str
    host: str
    version: str
    slots: int
    busy: int
    memory_bytes: int
    draining: bool
    """It finishes its steps and takes no more."""
    alive: bool
    tools: dict[str, dict[str, str]]
    """For each kind of step that it can run, the versions of the tools."""
    sandbox_problem: str | None
    """Why it cannot confine the tools that read uploads."""
    started_at: datetime
    heartbeat_at: datetime


class RunningStep(View):
    """Of someone else's private study, only the kind, the owner and the worker show."""

    key: str | None
    kind: str
    title: str | None
    study_id: str | None
    study_name: str | None
    owner: str | None
    worker: str | None
    started_at: datetime


class WaitingStudy(View):
    study_id: str | None
    name: str | None
    owner: str | None
    points: int
    """Not ended yet."""
    steps: int
    """Not started yet."""


class Queue(View):
    workers: list[Worker]
    running: list[RunningStep]
    waiting: list[WaitingStudy]


def overview(database: Database, caller: Caller) -> Queue:
    with database.read() as session:
        busy, alive = workers.busy(session), {worker.id for worker in workers.alive(session)}
        everyone = session.scalars(
            select(WorkerRecord).where(~WorkerRecord.stopped).order_by(WorkerRecord.name)
        )
        running: dict[int, RunningStep] = {}
        for step, study in session.execute(
            select(StepRecord, StudyRecord)
            .select_from(DemandRecord)
            .join(StepRecord)
            .join(StudyRecord)
            .where(DemandRecord.status == "running", claims.heads())
            .order_by(StepRecord.started_at)
        ):
            if step.id not in running or caller.sees(study):
                running[step.id] = _running(step, study, caller.sees(study))
        unstarted = select(DemandRecord.study_id, func.count()).where(
            DemandRecord.status.in_(("waiting", "queued"))
        )
        steps = dict(session.execute(unstarted.group_by(DemandRecord.study_id)).all())
        unfinished = select(StudyRecord).where(
            StudyRecord.queued + StudyRecord.running > 0, ~StudyRecord.deleted
        )
        return Queue(
            workers=[_worker(worker, busy[worker.name], worker.id in alive) for worker in everyone],
            running=list(running.values()),
            waiting=[
                WaitingStudy(
                    study_id=study.id if caller.sees(study) else None,
                    name=study.name if caller.sees(study) else None,
                    owner=study.owner.name if study.owner else None,
                    points=study.queued + study.running,
                    steps=steps.get(study.id, 0),
                )
                for study in session.scalars(unfinished.order_by(StudyRecord.created_at))
            ],
        )


def worker(database: Database, worker_id: str) -> Worker:
    with database.read() as session:
        record = session.get_one(WorkerRecord, worker_id)
        return _worker(record, workers.busy(session)[record.name], record in workers.alive(session))


def _worker(record: WorkerRecord, busy: int, alive: bool) -> Worker:
    return Worker(
        id=record.id,
        name=record.name,
        host=record.host,
        version=record.version,
        slots=record.slots,
        busy=busy,
        memory_bytes=record.memory_bytes,
        draining=record.draining,
        alive=alive,
        tools=record.tools,
        sandbox_problem=record.sandbox_problem,
        started_at=moment(record.started_at),
        heartbeat_at=moment(record.heartbeat_at),
    )


def _running(step: StepRecord, study: StudyRecord, seen: bool) -> RunningStep:
    return RunningStep(
        key=step.key if seen else None,
        kind=step.kind,
        title=step.title if seen else None,
        study_id=study.id if seen else None,
        study_name=study.name if seen else None,
        owner=study.owner.name if study.owner else None,
        worker=step.worker,
        started_at=moment(step.started_at or 0),
    )
