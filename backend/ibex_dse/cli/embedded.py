"""The private Redis and the worker of an embedded server, which live exactly as long as it does."""

import fcntl
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from ibex_dse.db import schema
from ibex_dse.service.errors import ConflictError, ServiceError
from ibex_dse.service.home import SERVER_LOCK, make_private
from ibex_dse.service.queue import workers
from ibex_dse.service.settings import ServiceSettings

WORKER_NAME = "embedded"

_SOCKET = "redis.sock"
_START_SECONDS = 60
_STOP_SECONDS = 20

_log = logging.getLogger(__name__)


class Child:
    """A process that is restarted if it dies, and that the kernel kills if we do."""

    def __init__(self, name: str, argv: Sequence[str], environment: Mapping[str, str] | None = None) -> None:
        self.name = name
        self._argv = ["setpriv", "--pdeathsig", "KILL", *argv]
        self._environment = environment
        self._stopping = threading.Event()
        # The kernel's signal comes when the starting thread ends, so that thread must be the keeper.
        self._keeper = threading.Thread(target=self._keep, name=name, daemon=True)
        self._keeper.start()

    def stop(self) -> None:
        self._stopping.set()
        self._keeper.join()

    def _keep(self) -> None:
        pause = 1.0
        while True:
            started = time.monotonic()
            # In a session of its own, Ctrl-C reaches only us, and we stop things in order.
            process = subprocess.Popen(
                self._argv, env=self._environment, stdin=subprocess.DEVNULL, start_new_session=True
            )
            while process.poll() is None and not self._stopping.wait(0.5):
                pass
            if self._stopping.is_set():
                process.terminate()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_STOP_SECONDS)
                process.kill()
                process.wait()
                return
            pause = 1.0 if time.monotonic() - started > 60 else min(2 * pause, 60)
            _log.warning(
                "%s ended with status %d; restarting it in %g s", self.name, process.returncode, pause
            )
            if self._stopping.wait(pause):
                return


@contextmanager
def running(settings: ServiceSettings, slots: int | None) -> Iterator[str]:
    """Migrates, starts both, and yields the broker's URL."""
    for program, package in (("redis-server", "redis-server"), ("setpriv", "util-linux")):
        if shutil.which(program) is None:
            raise ServiceError(f"{program} is not installed. Run `sudo apt install {package}`.")
    make_private(settings)
    with ExitStack() as stack:
        lock = stack.enter_context(_only_server(settings.root))
        database = settings.open_database()
        schema.migrate(database, settings.store)
        workers.sign_off(database, WORKER_NAME)  # a killed one had no chance to
        database.close()
        # Not in the home: a socket's path holds 107 bytes, goes into a URL, and needs a local disk.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ibex-dse-", dir="/tmp")))
        print(folder, file=lock, flush=True)
        stack.callback(Child("Redis", _redis_command(folder)).stop)
        deadline = time.monotonic() + _START_SECONDS
        while not (folder / _SOCKET).exists():
            if time.monotonic() > deadline:
                raise ServiceError(f"Redis did not start: {(folder / 'redis.log').read_text()[-1000:]}")
            time.sleep(0.02)
        url = f"redis+socket://{folder / _SOCKET}"
        if slots != 0:
            command = [sys.executable, "-Pm", "ibex_dse.cli", "worker", "--name", WORKER_NAME]
            environment = os.environ | {
                "IBEX_DSE_BROKER_URL": url,
                "IBEX_DSE_REQUIRE_SANDBOX": str(settings.require_sandbox),
                "IBEX_DSE_LOG_FORMAT": settings.log_format or "text",
                "IBEX_DSE_LOG_LEVEL": settings.log_level or "warning",
            }
            options = ["--slots", str(slots)] if slots else []
            stack.callback(Child("The worker", command + options, environment).stop)
        yield url


def _redis_command(folder: Path) -> list[str]:
    options = {
        "port": "0",
        "unixsocket": str(folder / _SOCKET),
        "unixsocketperm": "600",
        "dir": str(folder),
        "logfile": "redis.log",
        "save": "",
    }
    return ["redis-server", *(word for name, value in options.items() for word in (f"--{name}", value))]


@contextmanager
def _only_server(home: Path) -> Iterator[TextIO]:
    """Locks the home. The lock file names the Redis folder, so that a killed server's is cleared away."""
    with (home / SERVER_LOCK).open("a+") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ConflictError(
                f"Another ibex-dse server is using {home}. Stop it, or set IBEX_DSE_HOME to another folder."
            ) from None
        lock.seek(0)
        if left := lock.read().strip():
            with suppress(OSError):
                for name in (_SOCKET, "redis.log"):
                    Path(left, name).unlink(missing_ok=True)
                Path(left).rmdir()
        lock.truncate(0)
        yield lock
