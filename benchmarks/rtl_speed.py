"""RTL simulation against Ibex's Simple System as shipped: the same CoreMark image, in one run.

Times are the CPU seconds of the simulator's process, start-up included, and the least of several runs.
"""

import re
import resource
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from benchmarks import simple_system
from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.steps.simulate import SimulateSpec
from ibex_dse.domain.study_file import validate_study
from ibex_dse.flow import cache
from ibex_dse.flow.process import Limits
from ibex_dse.flow.simulation import harness
from ibex_dse.flow.simulation.bench import Bench
from ibex_dse.flow.step import Context
from ibex_dse.planning.expand import expand
from ibex_dse.settings import Settings
from ibex_dse.worker.evaluation import Evaluation

TARGET = 4
_REPEATS = 3
_STUDY = {"sweep": [{"core": "small", "algorithm": "coremark", "measure": "cycles"}]}

T = TypeVar("T")


def main() -> None:
    with tempfile.TemporaryDirectory() as name, Path(name, "log").open("a+b", buffering=0) as log:
        folder = Path(name)
        settings = Settings(home=folder / "home", cache_dir=folder / "cache")
        our_build, bench = _timed(
            partial(_prepare, Context(folder, folder, {}, settings, Limits(3600, 4096), log))
        )
        peer_build, peer = _timed(partial(simple_system.build, folder / "peer"))

        case = bench.case()
        job = harness.lay_out(bench.program, bench.spec, case).job
        simple_system.write_vmem(peer.with_name("image.vmem"), [*bench.program.image, *job.writes])
        runs: dict[str, Callable[[], tuple[int, str]]] = {
            "ibex-dse, with its profile": partial(_run_ours, bench),
            "Simple System as shipped": partial(_run_peer, peer),
            "Simple System, tracer off": partial(_run_peer, peer, "+ibex_tracer_enable=0"),
        }
        # Interleaved, so that a busy moment on the machine does not fall on one side.
        rounds = [{label: _timed(run) for label, run in runs.items()} for _ in range(_REPEATS)]

    best = {label: min(each[label] for each in rounds) for label in runs}
    if len({console for _, (_, console) in best.values()}) != 1:
        raise SystemExit("The simulators printed different results, or CoreMark's own cycle counts differ")
    speeds = {label: cycles / seconds for label, (seconds, (cycles, _)) in best.items()}
    ours, shipped, _ = speeds.values()
    print("RTL simulation: CoreMark on small; both sides print the same checksums and mcycle count")
    for label, speed in speeds.items():
        print(f"  {label:<28} {speed / 1e6:5.2f} M cycles/s   ours is {ours / speed:4.1f} times this")
    print(f"  cold build: ours {our_build:.0f} s with the firmware, Simple System {peer_build:.0f} s")
    if ours < TARGET * shipped:
        raise SystemExit(f"Below the target of {TARGET} times Simple System as shipped")


def _prepare(context: Context) -> Bench:
    catalog = load_catalog(context.settings)
    points = expand(catalog, validate_study(_STUDY)).points
    (point,) = Evaluation(catalog, points).run(context.settings, jobs=1)
    layout = CacheLayout(context.settings.cache)
    verilated, compiled = (cache.load(layout, point.plan[role].key) for role in ("verilate", "compile"))
    if verilated is None or compiled is None or point.report.error:
        raise SystemExit(point.report.error)
    return Bench(context, verilated, compiled, SimulateSpec.model_validate(point.plan["simulate"].spec))


def _run_ours(bench: Bench) -> tuple[int, str]:
    (called,) = bench.call([bench.case()], profile=True)
    return called.run.total_cycles, called.run.console.decode()


def _run_peer(simulator: Path, *options: str) -> tuple[int, str]:
    command: list[str | Path] = [simulator, "--meminit=ram,image.vmem,vmem", *options]
    report = subprocess.run(command, cwd=simulator.parent, capture_output=True, text=True, check=True).stdout
    (cycles,) = re.findall(r"Executed cycles: +(\d+)", report)
    return int(cycles), simulator.with_name("ibex_simple_system.log").read_text()


def _timed(action: Callable[[], T]) -> tuple[float, T]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = action()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, result


if __name__ == "__main__":
    main()
