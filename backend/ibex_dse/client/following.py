"""Waits for a study on a server, and shows its progress on standard error."""

import sys
import time
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TimeElapsedColumn

from ibex_dse.client.connection import Connection

_POLL_SECONDS = 0.5


def follow(server: Connection, path: str, *, show: bool) -> dict[str, Any]:
    """Returns the study once every point has ended. The bars show on a terminal and in a notebook."""
    console = Console(stderr=True)
    columns = (
        SpinnerColumn(),
        "{task.description}",
        BarColumn(20),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
    )
    visible = show and (console.is_terminal or console.is_jupyter)
    told = None
    with Progress(*columns, console=console, transient=True, disable=not visible) as bars:
        tasks = {"points": bars.add_task("points")}
        while True:
            study: dict[str, Any] = server.json("GET", path)
            if study["status"] == "done":
                return study
            counts, progress = study["counts"], server.json("GET", f"{path}/progress")
            ended = counts["total"] - counts["queued"] - counts["running"]
            bars.update(tasks["points"], total=counts["total"], completed=ended)
            for kind in progress["kinds"]:
                if kind["kind"] not in tasks:
                    tasks[kind["kind"]] = bars.add_task(kind["kind"])
                bars.update(tasks[kind["kind"]], total=kind["total"], completed=kind["done"])
            if show and progress["notice"] and progress["notice"] != told:
                told = progress["notice"]
                print(told, file=sys.stderr, flush=True)
            time.sleep(_POLL_SECONDS)
