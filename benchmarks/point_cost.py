"""The CPU time of one short simulation: in its tool alone, through the server, and through `run`.

The server's time is that of all its processes from the submission until the study is done: the API, Redis,
the worker, its executors, their tools, and PostgreSQL where it is used. The API is polled as `run --server`
polls it. The time of `run` is that of the whole command, with its start.

The tool is timed alone before and after. Other work on the machine moves that figure, so the ratio to the
time that the same tool took inside the server is given too.
"""

import json
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

import psutil

from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.step import Plan
from ibex_dse.domain.steps.simulate import SimulateSpec
from ibex_dse.domain.study_file import validate_study
from ibex_dse.flow import cache
from ibex_dse.flow.process import Limits
from ibex_dse.flow.step import Context
from ibex_dse.flow.steps.simulate import simulate
from ibex_dse.planning.expand import expand
from ibex_dse.settings import Settings
from ibex_dse.worker.evaluation import Evaluation
from tests.support.postgres import Postgres
from tests.support.servers import Deployment

TARGET = 3
SIZES = (300, 3000)
WAYS = ("sqlite", "postgresql", "run")
_BUILDS = ("verilate", "compile")
_TOOL_RUNS = 200
_POLL_SECONDS = 0.5


def main() -> None:
    """Arguments choose among the ways and the sizes, as in `sqlite 300`."""
    sizes = [int(word) for word in sys.argv[1:] if word.isdigit()] or SIZES
    ways = [word for word in sys.argv[1:] if not word.isdigit()] or WAYS
    settings = Settings()
    catalog = load_catalog(settings)
    points = expand(catalog, validate_study({"sweep": _sweep([0])})).points
    (point,) = Evaluation(catalog, points).run(settings)
    assert point.report.status == "done", point.report.error
    cycles = point.report.metrics["cycles"]
    print(f"CPU ms for each point of {cycles:,} cycles (target: {TARGET} times the tool)")
    missed = False
    for way in ways:
        for size in sizes:
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                tool = _tool_alone(settings, point.plan, folder / "tool")
                _copy_builds(settings, point.plan, folder / "home" / "cache")
                before = tool()
                whole, inside = (
                    (_through_run(folder, size), 0.0) if way == "run" else _through_server(folder, size, way)
                )
                alone = (before + tool()) / 2
            ratio = whole / size / alone
            missed |= way != "run" and ratio > TARGET
            figures = f"tool {alone * 1000:5.1f}, in all {whole / size * 1000:5.1f}: {ratio:.2f} times"
            if inside:
                figures += (
                    f" ({whole / inside:.2f} times the tool's {inside / size * 1000:.1f} in the server)"
                )
            print(f"  {way:10} {size:5,} points: {figures}", flush=True)
    if missed:
        raise SystemExit(f"The server takes more than {TARGET} times the tool's time")


def _sweep(seeds: Sequence[int]) -> dict[str, Any]:
    workload = {"preset": "zigbee", "seed": list(seeds)}
    return {"algorithm": "ascon-128", "implementation": "rv32i", "workload": workload, "measure": "cycles"}


def _copy_builds(settings: Settings, plan: Plan, target: Path) -> None:
    for role in _BUILDS:
        key = plan[role].key
        shutil.copytree(CacheLayout(settings.cache).entry(key), CacheLayout(target).entry(key))


def _tool_alone(settings: Settings, plan: Plan, folder: Path) -> Callable[[], float]:
    """Runs the step once to get its script. The result times the simulator on that script."""
    folder.mkdir()
    layout = CacheLayout(settings.cache)
    needs = {role: built for role in _BUILDS if (built := cache.load(layout, plan[role].key))}
    with (folder / "log").open("a+b", buffering=0) as log:
        context = Context(folder, folder, needs, settings, Limits(600, 1000), log)
        simulate(SimulateSpec.model_validate(plan["simulate"].spec), context)

    def seconds() -> float:
        before = _children_seconds()
        for _ in range(_TOOL_RUNS):
            (folder / "results.jsonl").unlink()
            command = [str(needs["verilate"].folder / "simulator"), "script.txt", "results.jsonl"]
            subprocess.run(command, cwd=folder, env={}, check=True)
        return (_children_seconds() - before) / _TOOL_RUNS

    return seconds


def _through_server(folder: Path, size: int, database: str) -> tuple[float, float]:
    """The seconds of all its processes, and of the tools among them."""
    with ExitStack() as stack:
        url = stack.enter_context(closing(Postgres())).new_database() if database == "postgresql" else ""
        defaults = {"log_format": "", "log_level": ""}
        server = stack.enter_context(
            closing(Deployment(folder, database_url=url, accounts=False, **defaults))
        )
        server.serve()
        # Other seeds, so that every process has started.
        _follow(server, server.submit(**_sweep(range(size, size + 20))))
        before, tools_before = _descendants_seconds(), _tools_seconds()
        study = _follow(server, server.submit(**_sweep(range(size))))
        seconds = _descendants_seconds() - before
        assert study["counts"]["done"] == size, study["counts"]
        kinds = {each["kind"]: each for each in server.get(f"/studies/{study['id']}/progress")["kinds"]}
        assert (kinds["simulate"]["done"], kinds["simulate"]["cached"]) == (size, 0)
        return seconds, _tools_seconds() - tools_before


def _follow(server: Deployment, path: str) -> dict[str, Any]:
    while (study := server.get(path))["status"] != "done":
        server.get(f"{path}/progress")
        time.sleep(_POLL_SECONDS)
    return dict(study)


def _through_run(folder: Path, size: int) -> float:
    (folder / "study.json").write_text(json.dumps({"sweep": _sweep(range(size))}))
    with closing(Deployment(folder)) as machine:
        before = _children_seconds()
        done = machine.command("run", str(folder / "study.json"), "--csv", str(folder / "points.csv"))
        assert f"steps: {size} run" in done.stderr, done.stderr[-1000:]
        return _children_seconds() - before


def _children_seconds() -> float:
    """Of the children that have ended, with theirs."""
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def _tools_seconds() -> float:
    """Of the children that the executors have waited for."""
    total = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "ibex_dse.worker.executor" in process.cmdline():
                total += process.cpu_times().children_user + process.cpu_times().children_system
    return total


def _descendants_seconds() -> float:
    """Of every process that runs under this one, with the children that each has waited for."""
    total = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            used = process.cpu_times()
            total += used.user + used.system + used.children_user + used.children_system
    return total


if __name__ == "__main__":
    main()
