"""Finding instructions and building the firmware for them, against one synthesis, in CPU time.

Run `python -m benchmarks.suggest_speed`. It also doubles a program's code three times, to show the growth.
"""

import random
import sys
import tempfile
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any

from benchmarks.energy_call import Cost, timed
from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.catalog.uploads import local, proposals
from ibex_dse.domain.point import Point
from ibex_dse.domain.step import Outcome, Step
from ibex_dse.domain.steps.suggest import USUAL_INSTRUCTIONS, SuggestResult
from ibex_dse.domain.study_file import validate_study
from ibex_dse.flow.local import run_steps
from ibex_dse.flow.toolchain import detect
from ibex_dse.planning import suggestions
from ibex_dse.planning.expand import expand
from ibex_dse.planning.plan.point import plan
from ibex_dse.settings import Settings

CALL = {"algorithm": "ml-kem-768", "implementation": "portable", "operation": "encaps"}
STEPS_OF_CODE = (2000, 4000, 8000, 16000)
GROWTH_TARGET = 2.2
"""What twice the code may multiply the time by."""


def main() -> int:
    with tempfile.TemporaryDirectory() as home:
        settings = Settings(home=Path(home), cache_dir=Path(home, "cache"))
        synthesis, _ = _seconds(
            settings, [plan(load_catalog(settings), _point(settings, CALL), detect())["synthesise"]]
        )
        finding, building, found = _suggest(settings, CALL)
        print(f"{CALL['algorithm']}: {found.cycles:,} cycles, {len(found.proposals)} proposals")
        print(f"finding {finding:.1f} s, their firmware {building:.1f} s, one synthesis {synthesis:.1f} s")
        print(f"together {(finding + building) / synthesis:.2f} of a synthesis (target below 1)")

        seconds = []
        for steps in STEPS_OF_CODE:
            files = {"main.S": _straight_code(steps).encode()}
            upload = local.add(settings, local.describe_files(files, f"code-{steps}"), files)
            *parts, result = _suggest(settings, {"algorithm": upload.id})
            seconds.append(sum(parts))
            print(f"one block of {result.cycles:,} cycles: {seconds[-1]:.1f} s")
        growth = max(after / before for before, after in pairwise(seconds))
        print(f"twice the code takes at most {growth:.2f} times as long (target {GROWTH_TARGET})")
    return int(finding + building >= synthesis or growth > GROWTH_TARGET or not found.proposals)


def _point(settings: Settings, sweep: dict[str, Any]) -> Point:
    return expand(load_catalog(settings), validate_study({"sweep": sweep})).points[0]


def _seconds(settings: Settings, steps: Iterable[Step]) -> tuple[float, dict[str, Outcome]]:
    cost = Cost()
    with timed(cost):
        outcomes = run_steps(list(steps), settings, jobs=1)
    if error := next((each.error for each in outcomes.values() if each.error), None):
        raise SystemExit(error)
    return cost.seconds, outcomes


def _suggest(settings: Settings, sweep: dict[str, Any]) -> tuple[float, float, SuggestResult]:
    """Finding includes a build and a run. The simulator is the point's own, and is not counted."""
    steps = suggestions.plan_finding(
        load_catalog(settings), _point(settings, sweep), USUAL_INSTRUCTIONS, detect()
    )
    _seconds(settings, [steps["verilate"]])
    finding, outcomes = _seconds(settings, steps.values())
    found = SuggestResult.model_validate(outcomes[steps["suggest"].key].result)
    builds = []
    for upload, files in map(proposals.extension_of, found.proposals):
        local.add(settings, upload, files)
        point = _point(settings, sweep | {"extensions": [[upload.id]]})
        builds.append(plan(load_catalog(settings), point, detect())["compile"])
    return finding, _seconds(settings, builds)[0], found


def _straight_code(steps: int) -> str:
    """One block, which is the hardest case, with three kinds of pattern and many constants."""
    rng, registers = random.Random(1), [f"a{number}" for number in range(8)]
    lines = [".globl main", "main:", *(f"lw {name}, {4 * place}(sp)" for place, name in enumerate(registers))]
    for _ in range(steps):
        (a, b), bits = rng.sample(registers, 2), rng.randint(1, 31)
        rotate = f"xor {a}, {a}, {b}; slli t0, {a}, {bits}; srli {a}, {a}, {32 - bits}; or {a}, {a}, t0"
        extract = f"srli t0, {b}, {bits}; andi t0, t0, 255; add {a}, {a}, t0"
        clear = f"not t0, {b}; and t0, t0, {rng.choice(registers)}; sub {a}, {a}, t0"
        lines.append(rng.choice([rotate, extract, clear]))
    lines += [
        *(f"sw {name}, {-4 - 4 * place}(sp)" for place, name in enumerate(registers)),
        "li a0, 0",
        "ret",
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    sys.exit(main())
