"""Runs a function in a process of its own, under limits, where no count could bound what it needs."""

import multiprocessing
import os
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import TypeVar

import psutil

from ibex_dse.domain.errors import InputError

T = TypeVar("T")

CPU_SECONDS = 300

_WATCH_SECONDS = 0.02
_one_at_a_time = threading.Lock()


def run_apart(work: Callable[[], T], what: str, memory_bytes: int) -> T:
    """`work`, its result and its `InputError` are pickled. `what` names the work in a refusal.

    The process is watched from outside, since Python can loop for ever when it meets a limit of its own.
    """
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["ibex_dse.catalog.catalog"])  # so that only the first start is slow
    answers, sender = context.Pipe(duplex=False)
    process = context.Process(target=_answer, args=(work, sender))
    with _one_at_a_time, answers:
        with sender:
            process.start()
        try:
            # The pipe ends without an answer if the system, short of memory, ends the process first.
            with suppress(EOFError):
                while not answers.poll(_WATCH_SECONDS):
                    if _is_over(process.pid, memory_bytes):
                        break
                else:
                    outcome: T | Exception = answers.recv()
                    if isinstance(outcome, Exception):
                        raise outcome
                    return outcome
        finally:
            process.kill()
            process.join()
    limits = f"{memory_bytes / 2**20:,.0f} MiB of memory or {CPU_SECONDS} s of processor time"
    raise InputError(f"{what} needs more than the limit of {limits}")


def _is_over(pid: int | None, memory_bytes: int) -> bool:
    try:
        process = psutil.Process(pid)
        times = process.cpu_times()
        return bool(process.memory_info().rss > memory_bytes or times.user + times.system > CPU_SECONDS)
    except psutil.NoSuchProcess:
        return False  # its answer, or the pipe's end, comes next


def _answer(work: Callable[[], object], sender: Connection) -> None:
    threading.Thread(target=_end_with_the_caller, daemon=True).start()
    try:
        sender.send(work())
    except MemoryError:
        os._exit(1)
    except InputError as error:
        sender.send(error)
    except Exception:
        sender.send(RuntimeError(traceback.format_exc()))


def _end_with_the_caller() -> None:
    if caller := multiprocessing.parent_process():
        caller.join()
        os._exit(1)
