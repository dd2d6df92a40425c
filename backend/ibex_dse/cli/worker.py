"""`ibex-dse worker`."""

import gc
import os
import signal
import socket
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import psutil
import typer

from ibex_dse.cli.refusals import plain_errors
from ibex_dse.service import logs
from ibex_dse.service.accounts.access import LOCAL
from ibex_dse.service.errors import ServiceError
from ibex_dse.service.queue import overview, workers
from ibex_dse.service.service import connect, open_current
from ibex_dse.service.settings import ServiceSettings
from ibex_dse.worker.life import Worker


def worker(
    slots: Annotated[
        int | None, typer.Option(min=1, help="Steps at once.", show_default="one a core")
    ] = None,
    name: Annotated[str | None, typer.Option(help="Unique in the lab.", show_default="HOST-PID")] = None,
    drain: Annotated[
        bool,
        typer.Option("--drain", help="Let this host's workers, or --name, finish and take no more; wait."),
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Exit 0 if this host's worker, or --name, is alive.")
    ] = False,
) -> None:
    with plain_errors():
        settings = ServiceSettings()
        if drain or check:
            _tend(settings, name, drain=drain)
            return
        if settings.embedded:
            raise ServiceError(
                "Set IBEX_DSE_DATABASE_URL and IBEX_DSE_BROKER_URL. Without them, `serve` runs a worker."
            )
        logs.configure(settings)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        gc.freeze()  # what was imported stays, and need not be walked again and again
        with suppress(KeyboardInterrupt):
            Worker(
                connect(settings),
                name or f"{socket.gethostname()}-{os.getpid()}",
                slots or len(os.sched_getaffinity(0)),
                settings.worker_memory or _machine_memory() * 3 // 4,
            ).run()


def _tend(settings: ServiceSettings, name: str | None, *, drain: bool) -> None:
    database, host = open_current(settings), socket.gethostname()

    def ours() -> list[overview.Worker]:
        listed = overview.overview(database, LOCAL).workers
        return [each for each in listed if each.alive and (each.name == name if name else each.host == host)]

    if not ours():
        raise ServiceError(f"No worker {f'named {name}' if name else f'on {host}'} is alive.")
    if drain:
        for each in ours():
            workers.set_draining(database, LOCAL, each.id, True)
            print(f"Draining {each.name}, which has {each.busy} steps running.", flush=True)
        while any(each.busy for each in ours()):
            time.sleep(1)
        print("Drained. It is safe to stop.")


def _machine_memory() -> int:
    total: int = psutil.virtual_memory().total
    with suppress(OSError, ValueError):  # a container's limit, or "max"
        return min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return total
