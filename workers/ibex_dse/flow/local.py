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


def run_steps(
    steps: Iterable[Step], settings: Settings, jobs: int | None = None, observe: Observer | None = None
) -> dict[str, Outcome]:
    """Outcomes by key. A step that needs a failed one gets none."""
    by_key = {step.key: step for step in steps}
    position = {key: index for index, key in enumerate(by_key)}
    unmet = {key: set(step.needs.values()) for key, step in by_key.items()}
    users = defaultdict(list)
    for key, needs in unmet.items():
        for need in needs:
            users[need].append(key)

    ready: list[tuple[int, int, str]] = []

    def release(key: str) -> None:
        heappush(ready, (priority(by_key[key].kind), position[key], key))

    for key, needs in unmet.items():
        if not needs:
            release(key)

    outcomes: dict[str, Outcome] = {}
    running: dict[Future[Outcome], Step] = {}
    cancel = threading.Event()
    observe = observe or (lambda step, outcome: None)
    jobs = jobs or len(os.sched_getaffinity(0))
    with ThreadPoolExecutor(jobs) as pool:
        try:
            while ready or running:
                while ready and len(running) < jobs:
                    step = by_key[heappop(ready)[2]]
                    running[pool.submit(_attempt, step, by_key, settings, cancel)] = step
                    observe(step, Outcome(status="running"))
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    step = running.pop(future)
                    outcome = outcomes[step.key] = future.result()
                    observe(step, outcome)
                    if outcome.status != "done":
                        continue
                    for user in users[step.key]:
                        unmet[user].remove(step.key)
                        if not unmet[user]:
                            release(user)
        finally:
            cancel.set()
    return outcomes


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
