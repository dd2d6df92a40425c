"""A worker's slots. Each claims a step, runs it in its executor, and stores the outcome."""

import logging
import threading
import time
from dataclasses import dataclass, field

from sqlalchemy.exc import DBAPIError, OperationalError

from ibex_dse.domain.step import Toolchain
from ibex_dse.service.queue import claims, workers
from ibex_dse.service.queue.claims import Claim, Failure, Success
from ibex_dse.service.service import Service
from ibex_dse.service.studies import reports
from ibex_dse.worker.running import Executor

_RETRY_SECONDS = 1

_log = logging.getLogger("ibex_dse.worker")


@dataclass(frozen=True)
class _Held:
    memory_mb: int
    stop: threading.Event = field(default_factory=threading.Event)


class Slots:
    def __init__(self, service: Service, memory_bytes: int) -> None:
        self._service = service
        self._memory_mb = memory_bytes // 2**20
        first = Executor(service.settings)
        self.tools: Toolchain = first.tools
        self._needs_mb = first.memory_mb
        self._spare = [first]
        self._held: dict[str, _Held] = {}
        self._claiming = threading.Lock()
        self._woken = threading.Semaphore(0)
        self._stopping = threading.Event()
        self._threads: list[threading.Thread] = []

    def start(self, worker_id: str, count: int) -> None:
        self._threads = [
            threading.Thread(target=self._work, args=[worker_id], daemon=True) for _ in range(count)
        ]
        for thread in self._threads:
            thread.start()
        self.wake()

    def wake(self) -> None:
        """Rouses one idle slot, which rouses the next if it finds work."""
        self._woken.acquire(blocking=False)
        self._woken.release()

    def tokens(self) -> list[str]:
        return list(self._held)

    def stop_unclaimed(self) -> None:
        """Stops the steps whose claims were taken back, by a cancel or for a late heartbeat."""
        if held := self._held.copy():
            for token in held.keys() - claims.still_held(self._service.database, held):
                held[token].stop.set()

    def stop(self) -> None:
        """Running steps go back to the queue."""
        self._stopping.set()
        with self._claiming:
            for held in self._held.copy().values():
                held.stop.set()
        self._woken.release(len(self._threads) + 1)
        for thread in self._threads:
            thread.join()
        for executor in self._spare:
            executor.close()

    def _work(self, worker_id: str) -> None:
        while self._woken.acquire() and not self._stopping.is_set():
            try:
                while claim := self._claim(worker_id):
                    self.wake()
                    try:
                        self._run(claim)
                    finally:
                        del self._held[claim.token]
                    reports.refresh_users_of(self._service.database, claim.step_id)
                    self._service.wake()
            except DBAPIError as error:
                _log.warning("the database failed: %s", error.orig)
            except Exception:  # its claim goes stale, and the step is tried again
                _log.exception("a slot broke")

    def _claim(self, worker_id: str) -> Claim | None:
        with self._claiming:
            if self._stopping.is_set():
                return None
            taken = sum(held.memory_mb for held in self._held.copy().values())
            # An idle worker takes any step, or one that is larger than every worker would wait for ever.
            offers = {
                kind: workers.fingerprint(kind, versions)
                for kind, versions in self.tools.items()
                if not taken or taken + self._needs_mb[kind] <= self._memory_mb
            }
            if claim := claims.claim(self._service.database, worker_id, offers):
                self._held[claim.token] = _Held(self._needs_mb[claim.kind])
            return claim

    def _run(self, claim: Claim) -> None:
        planned, started = self.tools, time.monotonic()
        facts = {"step": claim.key, "kind": claim.kind}
        executor = self._executor()
        if executor.tools.get(claim.kind) != planned.get(claim.kind):
            self._spare.append(executor)
            claims.give_back(self._service.database, claim)
            return
        _log.info("%s started", claim.kind, extra=facts)
        outcome = executor.run(claim, self._held[claim.token].stop)
        self._spare.append(executor)
        if self._stopping.is_set() and isinstance(outcome, Failure) and outcome.transient:
            claims.give_back(self._service.database, claim)
            return
        ending = "done" if isinstance(outcome, Success) else "failed"
        ending = ending if self._store(claim, outcome) else "dropped"
        seconds = round(time.monotonic() - started, 3)
        _log.info("%s %s", claim.kind, ending, extra=facts | {"status": ending, "seconds": seconds})

    def _executor(self) -> Executor:
        """A new one looks at the tools afresh, and the worker offers what it found from then on."""
        while True:
            try:
                executor = self._spare.pop()
            except IndexError:
                executor = Executor(self._service.settings)
                self._needs_mb = self._needs_mb | executor.memory_mb
                self.tools = executor.tools
                return executor
            if executor.alive and executor.tools == self.tools:
                return executor
            executor.close()

    def _store(self, claim: Claim, outcome: Success | Failure) -> bool:
        """Waits for a database that is away, so that the step need not run again."""
        while True:
            try:
                return claims.finish(self._service.database, claim, outcome)
            except OperationalError as error:
                _log.warning("could not store a result yet: %s", error.orig)
                if self._stopping.wait(_RETRY_SECONDS):
                    raise
