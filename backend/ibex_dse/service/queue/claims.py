"""Claiming the fairest steps, keeping the claim alive, and ending it.

A slot may claim several short steps under one token. It runs them in the order of their ids.
"""

import secrets
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import takewhile

from sqlalchemy import ColumnElement, bindparam, func, select, update
from sqlalchemy.orm import Session, aliased

from ibex_dse.db.engine import Database, now
from ibex_dse.db.queue import DemandRecord, StepRecord, WorkerRecord
from ibex_dse.db.studies import StudyRecord
from ibex_dse.domain.stages import priority
from ibex_dse.service.queue import demands
from ibex_dse.service.queue.demands import UNSYNCED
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


def claim(
    database: Database, worker_id: str, offers: Mapping[str, str], at_once: Mapping[str, int]
) -> list[Claim]:
    """Takes the fairest step among the kinds offered, each with the worker's tools for it.

    The study's next steps of that kind come with it, up to the number that `at_once` has for the kind.
    """
    if database.disk_is_full():
        return []
    with database.read() as session:
        if _fairest(session, offers, {}) is None:
            return []
    with database.write() as session:
        worker = session.get(WorkerRecord, worker_id)
        if worker is None or worker.draining or (found := _fairest(session, offers, at_once)) is None:
            return []
        study_id, step_ids = found
        at, token = now(session), secrets.token_hex(16)
        steps = session.execute(
            update(StepRecord)
            .where(StepRecord.id.in_(step_ids))
            .values(status="running", claim=token, worker=worker.name, attempts=StepRecord.attempts + 1)
            .values(started_at=at, heartbeat_at=at, ended_at=None)
            .returning(
                StepRecord.id, StepRecord.key, StepRecord.kind, StepRecord.title, StepRecord.definition
            ),
            execution_options=UNSYNCED,
        ).all()
        for studies, wanted in demands.by_studies(session, step_ids, ("waiting", "queued")).items():
            demands.move(session, wanted, studies, "running")
            demands.call_for_reports(session, wanted, studies, ("queued",))
        session.execute(update(StudyRecord).where(StudyRecord.id == study_id).values(served_at=at))
        return [
            Claim(token, step.id, step.key, step.kind, step.title, given.in_step(session, step.definition))
            for step in sorted(steps, key=lambda step: step.id)
        ]


@cache
def heads() -> ColumnElement[bool]:
    """The first step of each claim, and so one for each busy slot."""
    step = aliased(StepRecord)
    return StepRecord.id.in_(select(func.min(step.id)).where(step.status == "running").group_by(step.claim))


def still_held(database: Database, tokens: Collection[str]) -> set[tuple[str | None, int]]:
    """The token and the id of each step."""
    with database.read() as session:
        found = session.execute(select(StepRecord.claim, StepRecord.id).where(_held(tokens)))
        return {(token, step_id) for token, step_id in found}


def beat(session: Session, tokens: Collection[str]) -> None:
    session.execute(update(StepRecord).where(_held(tokens)).values(heartbeat_at=now(session)))


def finish(database: Database, outcomes: Mapping[Claim, Success | Failure]) -> set[int]:
    """Stores the outcomes whose claims have not been taken back, and returns the ids of their steps."""
    with database.write(routine=True) as session:
        held = _steps_of(session, outcomes)
        at = now(session)
        succeeded = defaultdict(list)
        for claim, step in held.items():
            outcome = outcomes[claim]
            if outcome.log:
                step.log = outcome.log
            if isinstance(outcome, Success):
                step.status, step.claim, step.ended_at = "done", None, at
                step.result, step.seconds, step.disk_bytes = (
                    outcome.result,
                    outcome.seconds,
                    outcome.disk_bytes,
                )
                succeeded[outcome.cached].append(step.id)
        for cached, step_ids in succeeded.items():
            demands.succeed(session, step_ids, cached=cached)
        for claim, step in held.items():
            if isinstance(failure := outcomes[claim], Failure):
                _end_badly(session, step, failure)
        return {claim.step_id for claim in held}


def give_back(database: Database, claims: Collection[Claim]) -> None:
    """For steps that have not been tried, or that a worker stops because it is shutting down."""
    with database.write() as session:
        steps = _steps_of(session, claims).values()
        for step in steps:
            step.attempts -= 1
        _requeue(session, steps)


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
        _requeue(session, [step])
        if failure.lost_needs:
            studies = demands.of_step(session, step.id, ("queued",))
            demands.move(session, [step.id], studies, "waiting")
            demands.reopen(session, studies, failure.lost_needs)
        return
    error = f"{failure.error} (Tried {step.attempts} times.)" if failure.transient else failure.error
    step.status, step.claim, step.attempts, step.ended_at = "idle", None, 0, now(session)
    demands.fail(session, step.id, error)


def _requeue(session: Session, steps: Collection[StepRecord]) -> None:
    for step in steps:
        step.status, step.claim = "idle", None
    for studies, wanted in demands.by_studies(session, [step.id for step in steps], ("running",)).items():
        demands.move(session, wanted, studies, "queued")


def _steps_of(session: Session, claims: Collection[Claim]) -> dict[Claim, StepRecord]:
    """Of those claims that still hold."""
    found = session.scalars(select(StepRecord).where(_held({claim.token for claim in claims})))
    steps = {(step.claim, step.id): step for step in found}
    return {claim: step for claim in claims if (step := steps.get((claim.token, claim.step_id)))}


def _held(tokens: Collection[str]) -> ColumnElement[bool]:
    return (StepRecord.status == "running") & StepRecord.claim.in_(tokens)


# Built once, since each claim asks it of every kind in turn.
_READY_STEPS = (
    select(DemandRecord.step_id, StepRecord.attempts)
    .join(StepRecord)
    .where(
        DemandRecord.status == "queued",
        DemandRecord.study_id == bindparam("study"),
        DemandRecord.kind == bindparam("kind"),
        StepRecord.tools == bindparam("tools"),
    )
    .order_by(DemandRecord.step_id)
    .limit(bindparam("most"))
)


def _fairest(
    session: Session, offers: Mapping[str, str], at_once: Mapping[str, int]
) -> tuple[str, list[int]] | None:
    kinds = sorted(offers, key=priority)
    for study_id in _studies_in_turn(session):
        for kind in kinds:
            wanted = {"study": study_id, "kind": kind, "tools": offers[kind], "most": at_once.get(kind, 1)}
            steps = session.connection().execute(_READY_STEPS, wanted).all()
            if steps:
                # A step that has lost an attempt goes alone: it may be what kills the workers.
                untried = takewhile(lambda step: step.attempts == 0, steps)
                return study_id, [step.step_id for step in untried] or [steps[0].step_id]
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
            .join(StepRecord)
            .where(DemandRecord.status == "running", heads())
        ).all()
        of_study, of_user = Counter(row.id for row in running), Counter(row.owner_id for row in running)
        last = select(StudyRecord.owner_id, func.max(StudyRecord.served_at)).group_by(StudyRecord.owner_id)
        served = dict(session.execute(last).all())
        ready = sorted(
            ready, key=lambda s: (of_user[s.owner_id], served[s.owner_id], of_study[s.id], s.served_at)
        )
    return (study.id for study in ready)
