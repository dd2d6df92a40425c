"""Runs a tool in a process group of its own, so that all of it can be stopped."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import psutil

from ibex_dse.domain.errors import StepError

_POLL_SECONDS = 0.5

# Leads the group and waits on a pipe from us. However we die, the pipe closes and the group is killed.
_WATCHDOG = ("/bin/sh", "-c", "read -r _; kill -s KILL 0")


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


@contextmanager
def _process_group() -> Iterator[int]:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        _WATCHDOG, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, process_group=0
    ) as leader:
        try:
            yield leader.pid
        finally:
            with suppress(ProcessLookupError):
                os.killpg(leader.pid, signal.SIGKILL)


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
