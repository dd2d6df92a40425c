"""The steps that a slot has claimed together, and runs one after the other.

Claiming a step and storing its outcome cost more than a short simulation, so short steps share both.
"""

import logging
import threading
import time
from collections import deque
from collections.abc import Sequence

from ibex_dse.service.queue import claims
from ibex_dse.service.queue.claims import Claim, Failure, Success
from ibex_dse.service.service import Service
from ibex_dse.service.studies import reports

SECONDS = 2.0
"""No result waits much longer than this to be stored, and no step to be started or handed back."""

_MOST_STEPS = 100

_log = logging.getLogger("ibex_dse.worker")


class Batch:
    def __init__(self, service: Service, claimed: Sequence[Claim], memory_mb: int) -> None:
        self._service = service
        self.token, self.kind = claimed[0].token, claimed[0].kind
        self.memory_mb = memory_mb
        self.stops = {claim.step_id: threading.Event() for claim in claimed}
        self.unstarted = deque(claimed)
        self._ended: dict[Claim, Success | Failure] = {}
        self._seconds: dict[int, float] = {}
        self._started = time.monotonic()

    @property
    def overdue(self) -> bool:
        return time.monotonic() - self._started > SECONDS

    def end(self, claim: Claim, outcome: Success | Failure, seconds: float) -> None:
        self._ended[claim] = outcome
        self._seconds[claim.step_id] = seconds

    def next_size(self) -> int:
        """As many steps like these as would leave a batch some time to spare."""
        spent = sum(self._seconds.values())
        fitting = int(0.75 * SECONDS * len(self._seconds) / spent) if spent else 1
        return max(1, min(fitting, _MOST_STEPS))

    def settle(self) -> None:
        """Stores the outcomes so far, and hands back what has not started. It may be tried again."""
        if not (self._ended or self.unstarted):
            return
        database, ended = self._service.database, self._ended
        stored = claims.finish(database, ended) if ended else set()
        self._ended = {}
        for claim, outcome in ended.items():
            ending = "done" if isinstance(outcome, Success) else "failed"
            ending = ending if claim.step_id in stored else "dropped"
            facts = {"step": claim.key, "kind": claim.kind, "status": ending}
            _log.info(
                "%s %s", claim.kind, ending, extra=facts | {"seconds": round(self._seconds[claim.step_id], 3)}
            )
        if self.unstarted:
            claims.give_back(database, self.unstarted)
            self.unstarted.clear()
        reports.refresh_users_of(database, stored)
        self._service.wake()

    def settle_if_overdue(self) -> None:
        """For while a step runs, which nothing here may disturb."""
        if self.overdue:
            try:
                self.settle()
            except Exception as error:
                _log.warning("could not store a result yet: %s", getattr(error, "orig", error))
