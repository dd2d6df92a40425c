"""Runs a tool in a process group of its own, so that all of it can be stopped."""

import atexit
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO

import psutil

from ibex_dse.domain.errors import StepError

_POLL_SECONDS = 0.5

# Waits on a pipe from us. However we die, the pipe closes and the group that it was given is killed.
_WATCHDOG = ("/bin/sh", "-c", 'read -r _; kill -s KILL -- "-$0"')


class Cancelled(Exception):
    """The step was asked to stop."""


@dataclass(frozen=True)
class Limits:
    """What all the tools of one step may use together."""

    seconds: float
    memory_mb: int
    cancel: threading.Event = field(default_factory=threading.Event)
    started: float = field(default_factory=time.monotonic)

    def check(self) -> None:
        if self.cancel.is_set():
            raise Cancelled
        if time.monotonic() - self.started > self.seconds:
            raise StepError(
                f"stopped at the time limit of {self.seconds:g} s (IBEX_DSE_STEP_TIMEOUT_SECONDS)"
            )


def run_process(
    argv: Sequence[str],
    cwd: Path,
    env: Mapping[str, str],
    stdout: IO[bytes],
    stderr: IO[bytes],
    limits: Limits,
    watch: Callable[[int], None] | None = None,
) -> int:
    """The exit status, which is negative if a signal ended the tool.

    While the tool runs, `watch` is told the number of its processes, and may raise to stop it.
    """
    limits.check()
    with _process_group() as group:
        try:
            tool = subprocess.Popen(
                argv,
                cwd=cwd,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                process_group=group,
            )
        except FileNotFoundError:
            raise StepError(f"{argv[0]} is not installed: run `ibex-dse doctor`") from None
        try:
            return _wait(tool, limits, watch)
        finally:
            tool.kill()
            tool.wait()


class _Group:
    """A process group with its watchdog. It serves tool after tool, since making one takes two processes."""

    def __init__(self) -> None:
        quiet = subprocess.DEVNULL
        # It ends at once, but until we wait for it, its group remains and can be joined.
        self.founder = subprocess.Popen(["/bin/sh", "-c", ":"], process_group=0)
        self.watchdog = subprocess.Popen(
            [*_WATCHDOG, str(self.founder.pid)],
            stdin=subprocess.PIPE,
            stdout=quiet,
            stderr=quiet,
            process_group=0,
        )

    def close(self) -> None:
        self.watchdog.communicate()
        self.founder.wait()


_idle_groups: SimpleQueue[_Group] = SimpleQueue()


@atexit.register
def _close_idle_groups() -> None:
    while not _idle_groups.empty():
        _idle_groups.get().close()


@contextmanager
def _process_group() -> Iterator[int]:
    group = _watched_group()
    try:
        yield group.founder.pid
    finally:
        with suppress(ProcessLookupError):
            os.killpg(group.founder.pid, signal.SIGKILL)
        _idle_groups.put(group)


def _watched_group() -> _Group:
    while True:
        try:
            group = _idle_groups.get_nowait()
        except Empty:
            return _Group()
        if group.watchdog.poll() is None:
            return group
        group.close()


def _wait(tool: subprocess.Popen[bytes], limits: Limits, watch: Callable[[int], None] | None) -> int:
    # `tool.wait` with a timeout would poll, and so could double the time that a short tool takes.
    waiter = threading.Thread(target=tool.wait, daemon=True)
    waiter.start()
    while True:
        waiter.join(_POLL_SECONDS)
        if tool.returncode is not None:
            return tool.returncode
        limits.check()
        resident = _resident_bytes(tool.pid)
        if watch:
            watch(len(resident))
        if sum(resident) / 2**20 > limits.memory_mb:
            raise StepError(f"stopped at the memory limit of {limits.memory_mb} MB (IBEX_DSE_STEP_MEMORY_MB)")


def _resident_bytes(pid: int) -> list[int]:
    """Of the tool and of each process that it started."""
    sizes = []
    with suppress(psutil.Error):
        tool = psutil.Process(pid)
        for process in (tool, *tool.children(recursive=True)):
            with suppress(psutil.Error):
                sizes.append(process.memory_info().rss)
    return sizes
