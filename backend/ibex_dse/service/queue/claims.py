"""Claiming the fairest step, keeping the claim alive, and ending it."""

import secrets
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from sqlalchemy import ColumnElement, func, select, update
from sqlalchemy.orm import Session

from ibex_dse.db.engine import Database, now
from ibex_dse.db.queue import DemandRecord, StepRecord, WorkerRecord
from ibex_dse.db.studies import StudyRecord
from ibex_dse.domain.stages import priority
from ibex_dse.service.queue import demands
from ibex_dse.service.studies import given

MAX_ATTEMPTS = 3


@dataclass(frozen=True)
class Claim:
    token: str
    step_id: int
    key: str
    kind: str
    title: str
    definition: str


@dataclass(frozen=True)
class Success:
    result: str
    log: str
    disk_bytes: int
    seconds: float | None
    cached: bool


@dataclass(frozen=True)
class Failure:
    error: str
    log: str = ""
    transient: bool = False
    """Not the step's fault, as when someone kills the tool: it runs again while it has attempts left."""
    lost_needs: tuple[str, ...] = ()
    """Keys of steps to build again first, because the cache no longer has their files."""


def claim(database: Database, worker_id: str, offers: Mapping[str, str]) -> Claim | None:
    """Takes the fairest step among the kinds offered, each with the worker's tools for it."""
    with database.read() as session:
        if _fairest(session, offers) is None:
            return None
    with database.write() as session:
        worker = session.get(WorkerRecord, worker_id)
        if worker is None or worker.draining or (found := _fairest(session, offers)) is None:
            return None
        study_id, step_id = found
        at, token = now(session), secrets.token_hex(16)
        step = session.get_one(StepRecord, step_id)
        step.status, step.claim, step.worker = "running", token, worker.name
        step.started_at, step.heartbeat_at, step.ended_at = at, at, None
        step.attempts += 1
        studies = demands.of_step(session, step_id, ("waiting", "queued"))
        demands.move(session, step_id, studies, "running")
        demands.call_for_reports(session, step_id, studies, ("queued",))
        session.execute(update(StudyRecord).where(StudyRecord.id == study_id).values(served_at=at))
        return Claim(token, step.id, step.key, step.kind, step.title, given.in_step(session, step.definition))


def still_held(database: Database, tokens: Collection[str]) -> set[str]:
    with database.read() as session:
        return {token for token in session.scalars(select(StepRecord.claim).where(_held(tokens))) if token}


def beat(session: Session, tokens: Collection[str]) -> None:
    session.execute(update(StepRecord).where(_held(tokens)).values(heartbeat_at=now(session)))


def finish(database: Database, claim: Claim, outcome: Success | Failure) -> bool:
    """Stores the outcome, unless the claim has been taken back; says whether it did."""
    with database.write() as session:
        step = session.scalar(select(StepRecord).where(_held([claim.token])))
        if step is None:
            return False
        step.log = outcome.log or step.log
        if isinstance(outcome, Failure):
            _end_badly(session, step, outcome)
            return True
        step.status, step.claim, step.ended_at = "done", None, now(session)
        step.result, step.seconds, step.disk_bytes = outcome.result, outcome.seconds, outcome.disk_bytes
        session.flush()
        demands.succeed(session, step.id, cached=outcome.cached)
        return True


def give_back(database: Database, claim: Claim) -> None:
    """For a worker that is shutting down: the step has not been tried."""
    with database.write() as session:
        if step := session.scalar(select(StepRecord).where(_held([claim.token]))):
            step.attempts -= 1
            _requeue(session, step)


def requeue_stale(database: Database, stale_seconds: float) -> None:
    with database.read() as session:
        stale = StepRecord.heartbeat_at < now(session) - stale_seconds
        if (
            session.scalar(select(StepRecord.id).where(StepRecord.status == "running", stale).limit(1))
            is None
        ):
            return
    with database.write() as session:
        abandon(session, stale)


def abandon(session: Session, which: ColumnElement[bool]) -> None:
    """Ends the claims of workers that have gone."""
    for step in session.scalars(select(StepRecord).where(StepRecord.status == "running", which)).all():
        cause = f"The worker {step.worker} stopped while it ran this step; it may have run out of memory."
        _end_badly(session, step, Failure(cause, transient=True))


def _end_badly(session: Session, step: StepRecord, failure: Failure) -> None:
    if failure.transient and step.attempts < MAX_ATTEMPTS:
        _requeue(session, step)
        if failure.lost_needs:
            studies = demands.of_step(session, step.id, ("queued",))
            demands.move(session, step.id, studies, "waiting")
            demands.reopen(session, studies, failure.lost_needs)
        return
    error = f"{failure.error} (Tried {step.attempts} times.)" if failure.transient else failure.error
    step.status, step.claim, step.attempts, step.ended_at = "idle", None, 0, now(session)
    demands.fail(session, step.id, error)


def _requeue(session: Session, step: StepRecord) -> None:
    step.status, step.claim = "idle", None
    demands.move(session, step.id, demands.of_step(session, step.id, ("running",)), "queued")


def _held(tokens: Collection[str]) -> ColumnElement[bool]:
    return (StepRecord.status == "running") & StepRecord.claim.in_(tokens)


def _fairest(session: Session, offers: Mapping[str, str]) -> tuple[str, int] | None:
    kinds = sorted(offers, key=priority)
    for study_id in _studies_in_turn(session):
        for kind in kinds:
            step_id = session.scalar(
                select(DemandRecord.step_id)
                .join(StepRecord)
                .where(
                    DemandRecord.status == "queued",
                    DemandRecord.study_id == study_id,
                    DemandRecord.kind == kind,
                    StepRecord.tools == offers[kind],
                )
                .order_by(DemandRecord.step_id)
                .limit(1)
            )
            if step_id is not None:
                return study_id, step_id
    return None


def _studies_in_turn(session: Session) -> Iterator[str]:
    """The user with the fewest steps running, then the one served longest ago; their studies likewise."""
    a_ready_step = (
        select(DemandRecord.step_id)
        .where(DemandRecord.status == "queued", DemandRecord.study_id == StudyRecord.id)
        .limit(1)
        .scalar_subquery()
    )
    ready = session.execute(
        select(StudyRecord.id, StudyRecord.owner_id, StudyRecord.served_at)
        .where(a_ready_step.is_not(None))
        .order_by(StudyRecord.created_at)
    ).all()
    if len(ready) > 1:
        running = session.execute(
            select(StudyRecord.id, StudyRecord.owner_id)
            .join(DemandRecord)
            .where(DemandRecord.status == "running")
        ).all()
        of_study, of_user = Counter(row.id for row in running), Counter(row.owner_id for row in running)
        last = select(StudyRecord.owner_id, func.max(StudyRecord.served_at)).group_by(StudyRecord.owner_id)
        served = dict(session.execute(last).all())
        ready = sorted(
            ready, key=lambda s: (of_user[s.owner_id], served[s.owner_id], of_study[s.id], s.served_at)
        )
    return (study.id for study in ready)
