"""One long call on `small`, taken through the activity and energy steps, in CPU time."""

import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.steps.activity import ActivitySpec
from ibex_dse.domain.steps.energy import EnergyResult, EnergySpec
from ibex_dse.domain.study_file import validate_study
from ibex_dse.flow import cache
from ibex_dse.flow.gates.engine import Replay
from ibex_dse.flow.gates.recent import forget_netlists
from ibex_dse.flow.gates.wiring import wire
from ibex_dse.flow.power.design import load_design
from ibex_dse.flow.process import Limits
from ibex_dse.flow.simulation.replay import Recorder
from ibex_dse.flow.step import Built, Context
from ibex_dse.flow.steps import activity, energy
from ibex_dse.flow.steps.gatesim import ENGINE
from ibex_dse.planning.expand import expand
from ibex_dse.settings import Settings
from ibex_dse.worker.evaluation import Evaluation

MESSAGE_BYTES = 1264
"""With 40 bytes of associated data, RV32I Ascon takes about 125,000 cycles."""


@dataclass
class Cost:
    seconds: float = 0
    memory_mb: float = 0


@contextmanager
def timed(cost: Cost) -> Iterator[None]:
    start = sum(os.times()[:4])
    yield
    cost.seconds = sum(os.times()[:4]) - start


def watch(argv: Sequence[str | Path], cost: Cost) -> None:
    """Runs a program, for its own CPU time and peak memory."""
    with psutil.Popen([str(word) for word in argv]) as process:
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            with suppress(psutil.Error):
                cost.memory_mb = max(cost.memory_mb, process.memory_info().rss / 2**20)
            time.sleep(0.01)
    if ended[1]:
        raise subprocess.CalledProcessError(ended[1], argv)
    cost.seconds = ended[2].ru_utime + ended[2].ru_stime


class Call:
    """Everything before the two steps is built, or found in the cache, and is not counted."""

    def __init__(self, settings: Settings, technology: str, message_bytes: int, folder: Path) -> None:
        sweep = {
            "algorithm": "ascon-128",
            "implementation": "rv32i",
            "workload": {"ad_bytes": 40, "message_bytes": message_bytes},
            "technology": technology,
        }
        catalog = load_catalog(settings)
        (point,) = Evaluation(catalog, expand(catalog, validate_study({"sweep": [sweep]})).points).run(
            settings
        )
        if point.report.status != "done":
            raise SystemExit(point.report.error)
        self._settings, self._plan, self.folder = settings, point.plan, folder
        keys, layout = point.plan["activity"].needs, CacheLayout(settings.cache)
        self.needs = {role: built for role, key in keys.items() if (built := cache.load(layout, key))}
        folder.mkdir()
        with self._context(self.needs) as context:
            liberty = ActivitySpec.model_validate(point.plan["activity"].spec).liberty
            self.netlist, self.electrical = load_design(context, liberty)
            self.trace = Recorder(context).record(folder / "again.ports", states=True)

    def steps(self, delays: str) -> tuple[Cost, EnergyResult]:
        """Both steps, on a netlist that has not been read before."""
        cost, spec = Cost(), self._plan["activity"].spec | {"delays": delays}
        forget_netlists()
        with timed(cost):
            with self._context(self.needs) as context:
                activity.run(ActivitySpec.model_validate(spec), context)
            with self._context(self.needs | {"activity": Built(self.folder, spec, {}, 0)}) as context:
                result = energy.run(EnergySpec.model_validate(self._plan["energy"].spec), context)
        return cost, result

    def replay(self, cost: Cost) -> Replay:
        """`cost` is that of the engine's latest run."""
        return Replay(
            self.netlist,
            wire(self.netlist, self.trace),
            self.trace,
            int(self.trace.records[:, 0].sum()),
            engine=self.needs["gatesim"].folder / ENGINE,
            folder=self.folder,
            run=lambda argv: watch(argv, cost),
            run_on_trace=lambda argv: watch(argv, cost),
        )

    @contextmanager
    def _context(self, needs: dict[str, Built]) -> Iterator[Context]:
        with (self.folder / "log").open("a+b", buffering=0) as log:
            yield Context(self.folder, self.folder, needs, self._settings, Limits(3600, 8192), log)
