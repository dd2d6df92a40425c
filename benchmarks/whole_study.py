"""The Moura study from an empty cache, then again; then ten times the workloads.

The share of the cores in use is from wall time, so the machine must be otherwise idle.
"""

import os
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.catalog.examples import load_examples
from ibex_dse.domain.step import Outcome, Step
from ibex_dse.domain.study import Study
from ibex_dse.domain.study_file import validate_study
from ibex_dse.planning.expand import expand
from ibex_dse.settings import Settings
from ibex_dse.worker.evaluation import Evaluation


@dataclass(frozen=True)
class Run:
    wall: float
    cpu: float
    built: list[tuple[Step, float]]

    def seconds_by_kind(self) -> dict[str, float]:
        kinds = Counter(step.kind for step, _ in self.built)
        return {kind: sum(seconds for step, seconds in self.built if step.kind == kind) for kind in kinds}


def main() -> None:
    cores = len(os.sched_getaffinity(0))
    print(f"{cores} cores, load before the start: {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(home=Path(home), cache_dir=None, default_technology="osu018")
        cold, again = (_run(settings, load_examples()["moura"]) for _ in range(2))
        repeats = len(cold.built) - len({step.key for step, _ in cold.built})
        print(f"cold: {cold.wall:.0f} s, cores {cold.cpu / cold.wall / cores:.0%} busy (target: 85%)")
        print(f"  {len(cold.built)} steps, {repeats} of them run twice")
        print("  " + ", ".join(f"{kind} {seconds:.0f} s" for kind, seconds in cold.seconds_by_kind().items()))
        print(f"again: {again.wall / cold.wall:.2%} of that (target: under 1%), {len(again.built)} steps run")

        few, many = (_run(settings, _seeded(seeds)) for seeds in (range(1, 5), range(5, 45)))
        cost, wait = many.cpu / few.cpu, many.wall / few.wall
        print(
            f"ten times the workloads: {cost:.1f} times the CPU time (target: 10), {wait:.1f} times the wait"
        )
        print(f"  steps run: {dict(Counter(step.kind for step, _ in many.built))}")


def _seeded(seeds: range) -> Study:
    workload = {"preset": "ipv6", "seed": list(seeds)}
    return validate_study(
        {"sweep": {"algorithm": "ascon-128", "implementation": "rv32i-moura", "workload": workload}}
    )


def _run(settings: Settings, study: Study) -> Run:
    built: list[tuple[Step, float]] = []

    def observe(step: Step, outcome: Outcome) -> None:
        if outcome.status == "failed":
            raise SystemExit(f"{step.title}: {outcome.error}")
        if outcome.status == "done" and not outcome.cached:
            built.append((step, outcome.seconds or 0))

    started, used = time.perf_counter(), sum(os.times()[:4])
    catalog = load_catalog(settings)
    Evaluation(catalog, expand(catalog, study).points).run(settings, observe=observe)
    return Run(time.perf_counter() - started, sum(os.times()[:4]) - used, built)


if __name__ == "__main__":
    main()
