"""The worker's side of an executor: starting it, giving it a step, and holding it to the limits."""

import json
import os
import select
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psutil

from ibex_dse.domain.cache_entry import disk_bytes
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.step import Outcome, Toolchain
from ibex_dse.service.queue.claims import Claim, Failure, Success
from ibex_dse.settings import Settings

_POLL_SECONDS = 0.2
# The executor stops its tools itself, and tidies up; only then is it killed.
_GRACE_SECONDS = 3
_STORED_LOG_BYTES = 256 * 1024
_SECRETS = ("IBEX_DSE_DATABASE_URL", "IBEX_DSE_BROKER_URL", "IBEX_DSE_TOKEN", "PGPASSWORD")


class ExecutorStoppedError(Exception):
    def __init__(self, cause: str, *, transient: bool) -> None:
        super().__init__(cause)
        self.transient = transient


class Executor:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        environment = {name: value for name, value in os.environ.items() if name.upper() not in _SECRETS}
        if settings.database_url:  # which the executor is not told
            environment["IBEX_DSE_REQUIRE_SANDBOX"] = "true"
        self._process = subprocess.Popen(
            [sys.executable, "-Pm", "ibex_dse.worker.executor"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            start_new_session=True,
        )
        self._read_greeting()

    def look_for_tools(self) -> None:
        """Once more, for those that it has not found."""
        self._send("")
        self._read_greeting()

    def _read_greeting(self) -> None:
        greeting = self._reply(lambda: None)
        self.tools: Toolchain = greeting["tools"]
        self.memory_mb: dict[str, int] = greeting["memory_mb"]
        self._time_factors: dict[str, int] = greeting["time_factors"]

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def run(self, claim: Claim, stop: threading.Event, meanwhile: Callable[[], None]) -> Success | Failure:
        """Calls `meanwhile` several times a second until the step ends."""
        seconds = self._settings.step_timeout_seconds * self._time_factors.get(claim.kind, 1)
        deadline = time.monotonic() + seconds + _GRACE_SECONDS
        layout = CacheLayout(self._settings.cache)

        def check() -> None:
            self._check(stop, deadline, seconds)
            meanwhile()

        self._send(claim.definition)
        try:
            reply = self._reply(check)
        except ExecutorStoppedError as error:
            self.close()
            return Failure(str(error), _read_log(layout, claim.key), transient=error.transient)
        log = _read_log(layout, claim.key)
        if again := reply.get("again"):
            return Failure(again["cause"], log, transient=True, lost_needs=tuple(again["lost_needs"]))
        outcome = Outcome.model_validate(reply["outcome"])
        if outcome.status != "done":
            if outcome.status == "cancelled":
                self.close()
            return Failure(outcome.error or "the step was stopped", log, transient=outcome.status != "failed")
        size = disk_bytes(layout, claim.key)
        return Success(json.dumps(outcome.result), log, size, outcome.seconds, outcome.cached)

    def close(self) -> None:
        with suppress(BrokenPipeError), self._process:
            self._process.kill()

    def _check(self, stop: threading.Event, deadline: float, seconds: float) -> None:
        """The flow holds the tools to the limits; this holds the step's own Python to them."""
        settings = self._settings
        if stop.is_set():
            self._process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_GRACE_SECONDS)
            raise ExecutorStoppedError("the step was stopped", transient=True)
        if time.monotonic() > deadline:
            limit = f"{seconds:g} s (IBEX_DSE_STEP_TIMEOUT_SECONDS)"
            raise ExecutorStoppedError(f"stopped at the time limit of {limit}", transient=False)
        with suppress(psutil.Error):
            if psutil.Process(self._process.pid).memory_info().rss > settings.step_memory_mb * 2**20:
                limit = f"{settings.step_memory_mb} MB (IBEX_DSE_STEP_MEMORY_MB)"
                raise ExecutorStoppedError(f"stopped at the memory limit of {limit}", transient=False)

    def _send(self, line: str) -> None:
        assert self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.write(line.encode() + b"\n")
            self._process.stdin.flush()

    def _reply(self, check: Callable[[], None]) -> dict[str, Any]:
        assert self._process.stdout
        while not select.select([self._process.stdout], [], [], _POLL_SECONDS)[0]:
            check()
        line = self._process.stdout.readline()
        if not line.endswith(b"\n"):
            status = self._process.wait()
            cause = f"the step's process ended with status {status}, perhaps for lack of memory"
            raise ExecutorStoppedError(cause, transient=True)
        reply: dict[str, Any] = json.loads(line)
        return reply


def _read_log(layout: CacheLayout, key: str) -> str:
    """Both ends of a long log: the commands are at its start, and the cause of a failure at its end."""
    half = _STORED_LOG_BYTES // 2
    try:
        with layout.log(key).open("rb") as file:
            start = file.read(half)
            skipped = max(0, file.seek(0, os.SEEK_END) - 2 * half)
            file.seek(len(start) + skipped)
            gap = f"\n[{skipped:,} bytes left out]\n".encode() if skipped else b""
            return (start + gap + file.read()).decode(errors="replace")
    except OSError:
        return ""
