"""Measures points on this machine, with the same plan and cache as the server."""

from collections.abc import Sequence
from dataclasses import dataclass

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.domain.point import Point
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.step import Outcome, Plan, Step
from ibex_dse.flow.local import Observer, run_steps
from ibex_dse.flow.toolchain import detect
from ibex_dse.planning.plan.point import plan, report
from ibex_dse.settings import Settings


@dataclass(frozen=True)
class Evaluated:
    point: Point
    plan: Plan
    outcomes: dict[str, Outcome]
    """By role, for the steps that ran."""
    report: PointReport


class Evaluation:
    def __init__(self, catalog: Catalog, points: Sequence[Point]) -> None:
        toolchain = detect()
        self._planned = [(point, plan(catalog, point, toolchain)) for point in points]
        self.steps: list[Step] = list(
            {s.key: s for _, steps in self._planned for s in steps.values()}.values()
        )

    def run(
        self, settings: Settings, jobs: int | None = None, observe: Observer | None = None
    ) -> list[Evaluated]:
        outcomes = run_steps(self.steps, settings, jobs, observe)
        return [
            Evaluated(
                point,
                steps,
                {role: outcomes[step.key] for role, step in steps.items() if step.key in outcomes},
                report(point, steps, outcomes),
            )
            for point, steps in self._planned
        ]
