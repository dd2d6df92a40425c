"""A worker's slots. Each claims steps, runs them in its executor, and stores the outcomes."""

import logging
import math
import threading
import time

from sqlalchemy.exc import DBAPIError, OperationalError

from ibex_dse.domain.stages import STAGES
from ibex_dse.domain.step import Toolchain
from ibex_dse.service.queue import claims, workers
from ibex_dse.service.queue.claims import Failure
from ibex_dse.service.service import Service
from ibex_dse.worker.batch import Batch
from ibex_dse.worker.running import Executor

_RETRY_SECONDS = 1
_LOOK_AGAIN_SECONDS = 10

_log = logging.getLogger("ibex_dse.worker")


class Slots:
    def __init__(self, service: Service, memory_bytes: int) -> None:
        self._service = service
        self._memory_mb = memory_bytes // 2**20
        first = Executor(service.settings)
        self.tools: Toolchain = first.tools
        self._needs_mb = first.memory_mb
        self._spare = [first]
        self._held: dict[str, Batch] = {}
        self._at_once: dict[str, int] = {}
        self._look_again_at = time.monotonic() + _LOOK_AGAIN_SECONDS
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
            standing = claims.still_held(self._service.database, held)
            for token, batch in held.items():
                for step_id, stop in batch.stops.items():
                    if (token, step_id) not in standing:
                        stop.set()

    def stop(self) -> None:
        """Running steps go back to the queue."""
        self._stopping.set()
        with self._claiming:
            for batch in self._held.copy().values():
                for stop in batch.stops.values():
                    stop.set()
        self._woken.release(len(self._threads) + 1)
        for thread in self._threads:
            thread.join()
        for executor in self._spare:
            executor.close()

    def _work(self, worker_id: str) -> None:
        while self._woken.acquire() and not self._stopping.is_set():
            try:
                while batch := self._claim(worker_id):
                    self.wake()
                    try:
                        self._run(batch)
                    finally:
                        self._settle(batch)
            except DBAPIError as error:
                _log.warning("the database failed: %s", error.orig)
            except Exception:  # its claim goes stale, and the step is tried again
                _log.exception("a slot broke")

    def _claim(self, worker_id: str) -> Batch | None:
        self._look_for_missing_tools()
        with self._claiming:
            if self._stopping.is_set():
                return None
            taken = sum(batch.memory_mb for batch in self._held.copy().values())
            # An idle worker takes any step, or one that is larger than every worker would wait for ever.
            offers = {
                kind: workers.fingerprint(kind, versions)
                for kind, versions in self.tools.items()
                if not taken or taken + self._needs_mb[kind] <= self._memory_mb
            }
            claimed = claims.claim(self._service.database, worker_id, offers, self._at_once)
            if not claimed:
                return None
            batch = Batch(self._service, claimed, self._needs_mb[claimed[0].kind])
            self._held[batch.token] = batch
            return batch

    def _run(self, batch: Batch) -> None:
        planned = self.tools.get(batch.kind)
        executor = self._executor()
        while batch.unstarted and executor.tools.get(batch.kind) == planned:
            claim, started = batch.unstarted.popleft(), time.monotonic()
            _log.info("%s started", claim.kind, extra={"step": claim.key, "kind": claim.kind})
            outcome = executor.run(claim, batch.stops[claim.step_id], batch.settle_if_overdue)
            interrupted = isinstance(outcome, Failure) and outcome.transient
            if interrupted and self._stopping.is_set():
                batch.unstarted.appendleft(claim)
            else:
                batch.end(claim, outcome, time.monotonic() - started)
            if interrupted or batch.overdue or self._stopping.is_set() or not executor.alive:
                break
        self._spare.append(executor)
        self._at_once[batch.kind] = batch.next_size()

    def _look_for_missing_tools(self) -> None:
        """A probe may have been killed, or a tool installed since."""
        with self._claiming:
            started = time.monotonic()
            if started < self._look_again_at or self.tools.keys() >= STAGES.keys() or self._stopping.is_set():
                return
            self._look_again_at = math.inf
        try:
            executor = self._executor()
            executor.look_for_tools()
            self._offer(executor)
            self._spare.append(executor)
        finally:
            # A probe that hangs must not take up the slot.
            self._look_again_at = time.monotonic() + max(
                _LOOK_AGAIN_SECONDS, 20 * (time.monotonic() - started)
            )

    def _offer(self, executor: Executor) -> None:
        self._needs_mb = self._needs_mb | executor.memory_mb
        self.tools = executor.tools

    def _executor(self) -> Executor:
        """A new one looks at the tools afresh, and the worker offers what it found from then on."""
        while True:
            try:
                executor = self._spare.pop()
            except IndexError:
                executor = Executor(self._service.settings)
                self._offer(executor)
                return executor
            if executor.alive and executor.tools == self.tools:
                return executor
            executor.close()

    def _settle(self, batch: Batch) -> None:
        """Waits for a database that is away, so that the steps need not run again."""
        try:
            while True:
                try:
                    return batch.settle()
                except OperationalError as error:
                    _log.warning("could not store a result yet: %s", error.orig)
                    if self._stopping.wait(_RETRY_SECONDS):
                        raise
        finally:
            del self._held[batch.token]
