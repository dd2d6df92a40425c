"""The activity and energy steps against Verilator with SAIF, on one netlist and one call, in CPU time.

Run `python -m benchmarks.energy_speed [TECHNOLOGY]`. Verilator's share takes several minutes.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil

from benchmarks import energy_peer
from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.steps.activity import ActivitySpec
from ibex_dse.domain.steps.energy import EnergySpec
from ibex_dse.domain.study_file import validate_study
from ibex_dse.flow import cache
from ibex_dse.flow.gates.activity import Activity
from ibex_dse.flow.gates.engine import replay
from ibex_dse.flow.gates.netlist import Netlist, read_netlist
from ibex_dse.flow.gates.recent import forget_netlists
from ibex_dse.flow.gates.wiring import wire
from ibex_dse.flow.process import Limits
from ibex_dse.flow.simulation.port_trace import PortTrace
from ibex_dse.flow.simulation.replay import record_ports
from ibex_dse.flow.step import Built, Context
from ibex_dse.flow.steps import activity, energy
from ibex_dse.flow.steps.gatesim import ENGINE
from ibex_dse.planning.expand import expand
from ibex_dse.settings import Settings
from ibex_dse.worker.evaluation import Evaluation

MESSAGE_BYTES = 1264
"""With 40 bytes of associated data, RV32I Ascon takes about 125,000 cycles."""
WHOLE_TARGET, RATE_TARGET = 30, 10


@dataclass
class Cost:
    seconds: float = 0
    memory_mb: float = 0


@dataclass(frozen=True)
class Ours:
    replaying: Cost
    pricing: Cost
    engine: Cost
    verilog: Path
    netlist: Netlist
    trace: PortTrace
    activity: Activity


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


def measure_ours(settings: Settings, technology: str, message_bytes: int, folder: Path) -> Ours:
    sweep = {
        "algorithm": "ascon-128",
        "implementation": "rv32i",
        "workload": {"ad_bytes": 40, "message_bytes": message_bytes},
        "technology": technology,
    }
    catalog = load_catalog(settings)
    (point,) = Evaluation(catalog, expand(catalog, validate_study({"sweep": [sweep]})).points).run(settings)
    if point.report.status != "done":
        raise SystemExit(point.report.error)
    step, layout = point.plan["activity"], CacheLayout(settings.cache)
    needs = {role: built for role, key in step.needs.items() if (built := cache.load(layout, key))}
    spec, synthesised = ActivitySpec.model_validate(step.spec), needs["synthesise"].folder
    replaying, pricing, engine = Cost(), Cost(), Cost()
    folder.mkdir()
    with (folder / "log").open("a+b", buffering=0) as log:
        context = Context(folder, folder, needs, settings, Limits(3600, 8192), log)
        forget_netlists()  # The target is for a new netlist, so reading it counts.
        with timed(replaying):
            result = activity.run(spec, context)
        needs["activity"] = Built(folder, step.spec, result.model_dump(), replaying.seconds)
        with timed(pricing):
            energy.run(EnergySpec.model_validate(point.plan["energy"].spec), context)
        netlist = read_netlist(synthesised / "netlist.json", map(context.path, spec.liberty))
        trace = record_ports(context, folder / "again.ports", states=True)
    # Count from power-up, as the peer does, so that the counts can be compared.
    np.memmap(trace.path, np.uint8, "r+", trace.offset)[:: trace.record_bytes] = 1
    counted = replay(
        netlist,
        wire(netlist, trace),
        trace,
        engine=needs["gatesim"].folder / ENGINE,
        folder=folder,
        run=lambda argv: watch(argv, engine),
    )
    return Ours(replaying, pricing, engine, synthesised / "netlist.v", netlist, trace, counted)


def main() -> int:
    settings = Settings()
    technology = sys.argv[1] if len(sys.argv) > 1 else settings.default_technology
    verilator = energy_peer.find_verilator(settings.cache / "saif-verilator")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ours = measure_ours(settings, technology, MESSAGE_BYTES, folder / "call")
        longer = measure_ours(settings, technology, 10 * MESSAGE_BYTES, folder / "longer")
        build, run = Cost(), Cost()
        with timed(build):
            peer = energy_peer.build(verilator, ours.verilog, ours.netlist, ours.trace, folder)
        watch([peer, ours.trace.path, folder / "peer.saif"], run)
        theirs = energy_peer.net_toggles(folder / "peer.saif")

    # The peer counts a net that starts at 1, and its reset may take hold one edge later.
    cycles = ours.trace.cycles
    differing = sum(abs(count - ours.activity.toggles[net]) > 2 for net, count in theirs.items())
    whole = (build.seconds + run.seconds) / (ours.replaying.seconds + ours.pricing.seconds)
    rate = run.seconds / ours.engine.seconds
    cells = sum(len(group.names) for group in ours.netlist.instances)
    version = subprocess.check_output([verilator, "--version"], text=True).split()[1]
    print(
        f"small on {technology}: {cells:,} cells; the toggles of {differing} of {len(theirs):,} nets differ"
    )
    print(f"Verilator {version}: build {build.seconds:.0f} s, run {run.seconds:.1f} s", end=", ")
    print(f"{cycles / run.seconds:,.0f} cycles/s")
    for each in (ours, longer):
        print(
            f"ours, {each.trace.cycles:,} cycles: activity {each.replaying.seconds:.2f} s, "
            f"energy {each.pricing.seconds:.2f} s, engine "
            f"{each.trace.cycles / each.engine.seconds:,.0f} cycles/s in {each.engine.memory_mb:.0f} MB"
        )
    print(f"new netlist to energy: {whole:.0f} times faster (target {WHOLE_TARGET})")
    print(f"cycles per second: {rate:.0f} times (target {RATE_TARGET})")
    return int(whole < WHOLE_TARGET or rate < RATE_TARGET or differing > 0 or not theirs)


if __name__ == "__main__":
    sys.exit(main())
