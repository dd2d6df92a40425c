"""Runs a set of steps on this machine's cores, each as soon as what it needs is done."""

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from heapq import heappop, heappush

from ibex_dse.domain.stages import priority
from ibex_dse.domain.step import Outcome, Step
from ibex_dse.flow.runner import NeedsMissing, execute
from ibex_dse.flow.step import ToolKilled
from ibex_dse.settings import Settings

Observer = Callable[[Step, Outcome], None]


class Steps:
    """It takes more steps at any time, even while it runs."""

    def __init__(self, steps: Iterable[Step] = ()) -> None:
        self.by_key: dict[str, Step] = {}
        self.outcomes: dict[str, Outcome] = {}
        """By key. A step that needs a failed one gets none."""
        self._position: dict[str, int] = {}
        self._unmet: dict[str, set[str]] = {}
        self._users: dict[str, list[str]] = defaultdict(list)
        self._ready: list[tuple[int, int, str]] = []
        self.add(steps)

    def add(self, steps: Iterable[Step]) -> None:
        for step in steps:
            if step.key in self.by_key:
                continue
            self.by_key[step.key], self._position[step.key] = step, len(self.by_key)
            self._unmet[step.key] = {need for need in step.needs.values() if not self._is_done(need)}
            for need in self._unmet[step.key]:
                self._users[need].append(step.key)
            self._release_if_ready(step.key)

    def has_ended(self, key: str) -> bool:
        """It has run, or never will."""
        return key in self.outcomes or any(map(self.has_ended, self._unmet[key]))

    def run(
        self,
        settings: Settings,
        jobs: int | None = None,
        observe: Observer | None = None,
        between: Callable[[], None] | None = None,
    ) -> None:
        """`between` is called at the start and whenever steps have ended, and may add more."""
        running: dict[Future[Outcome], Step] = {}
        cancel = threading.Event()
        observe = observe or (lambda step, outcome: None)
        jobs = jobs or len(os.sched_getaffinity(0))

        def fill(pool: ThreadPoolExecutor) -> None:
            while self._ready and len(running) < jobs:
                step = self.by_key[heappop(self._ready)[2]]
                running[pool.submit(_attempt, step, self.by_key, settings, cancel)] = step
                observe(step, Outcome(status="running"))

        with ThreadPoolExecutor(jobs) as pool:
            try:
                while True:
                    fill(pool)
                    if between:
                        between()
                        fill(pool)
                    if not running:
                        return
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        step = running.pop(future)
                        self._end(step, future.result())
                        observe(step, self.outcomes[step.key])
            finally:
                cancel.set()

    def _end(self, step: Step, outcome: Outcome) -> None:
        self.outcomes[step.key] = outcome
        if outcome.status == "done":
            for user in self._users.pop(step.key, ()):
                self._unmet[user].remove(step.key)
                self._release_if_ready(user)

    def _is_done(self, key: str) -> bool:
        return key in self.outcomes and self.outcomes[key].status == "done"

    def _release_if_ready(self, key: str) -> None:
        if not self._unmet[key]:
            heappush(self._ready, (priority(self.by_key[key].kind), self._position[key], key))


def run_steps(
    steps: Iterable[Step], settings: Settings, jobs: int | None = None, observe: Observer | None = None
) -> dict[str, Outcome]:
    """Outcomes by key. A step that needs a failed one gets none."""
    queue = Steps(steps)
    queue.run(settings, jobs, observe)
    return queue.outcomes


def _attempt(step: Step, steps: dict[str, Step], settings: Settings, cancel: threading.Event) -> Outcome:
    try:
        try:
            return execute(step, settings, cancel)
        except NeedsMissing as missing:
            for key in missing.keys:
                _attempt(steps[key], steps, settings, cancel)
            return execute(step, settings, cancel)
    except (NeedsMissing, ToolKilled) as error:
        return Outcome(status="failed", error=str(error))
