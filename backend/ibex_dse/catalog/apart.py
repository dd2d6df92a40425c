"""Runs a function in a process of its own, under limits, where no count could bound what it needs."""

import multiprocessing
import resource
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from ibex_dse.domain.errors import InputError

T = TypeVar("T")

CPU_SECONDS = 300

_one_at_a_time = threading.Lock()


def run_apart(work: Callable[[], T], what: str, memory_bytes: int) -> T:
    """`work`, its result and its errors are pickled. `what` names the work in a refusal."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["ibex_dse.catalog.catalog"])  # so that only the first start is slow
    with _one_at_a_time, ProcessPoolExecutor(1, context, _limit, (memory_bytes,)) as pool:
        try:
            return pool.submit(work).result()
        except (MemoryError, BrokenProcessPool):
            limits = f"{memory_bytes / 2**20:,.0f} MiB of memory or {CPU_SECONDS} s of processor time"
            raise InputError(f"{what} needs more than the limit of {limits}") from None


def _limit(memory_bytes: int) -> None:
    for kind, wanted in ((resource.RLIMIT_DATA, memory_bytes), (resource.RLIMIT_CPU, CPU_SECONDS)):
        _, most = resource.getrlimit(kind)
        limit = wanted if most == resource.RLIM_INFINITY else min(wanted, most)
        resource.setrlimit(kind, (limit, limit))
