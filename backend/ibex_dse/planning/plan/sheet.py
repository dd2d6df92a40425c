"""Collects what the results of a point's steps say."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any, TypeVar

from ibex_dse.domain.call_tree import CallNode
from ibex_dse.domain.flags import FLAGS, Flag
from ibex_dse.domain.metrics import METRICS
from ibex_dse.domain.step import Outcome
from ibex_dse.domain.steps.energy import EnergyResult
from ibex_dse.domain.steps.simulate import Verification
from ibex_dse.domain.steps.timing import PathStage
from ibex_dse.domain.timing_check import TimingEvidence
from ibex_dse.domain.values import Frozen

R = TypeVar("R", bound=Frozen)


class Sheet:
    """A metric that gets neither a value nor a reason is explained by the state of the point."""

    def __init__(self, outcomes: Mapping[str, Outcome]) -> None:
        self.outcomes = outcomes
        self.metrics: dict[str, int | float] = {}
        self.routed = False
        self.estimates: dict[str, int | float] = {}
        self.missing: dict[str, str] = {}
        self.flags: list[Flag] = []
        self.breakdowns: dict[str, dict[str, float]] = {}
        self.spread: dict[str, tuple[float, float]] = {}
        self.critical_path: tuple[PathStage, ...] = ()
        self.call_tree: tuple[CallNode, ...] = ()
        self.timing: TimingEvidence | None = None
        self.verification: Verification | None = None
        self.output_hex: str | None = None
        self.energies: Sequence[EnergyResult] = ()
        """Those that the energy metrics are from, one for each netlist."""
        self.resolved: dict[str, Any] = {}
        """Fields of the report that only the results can settle."""
        self.refusal: str | None = None
        """Why the point fails although its steps may not."""

    def result(self, role: str, shape: type[R]) -> R | None:
        outcome = self.outcomes.get(role)
        if outcome is None or outcome.status != "done":
            return None
        # A result that an earlier release stored may have fields that have since gone.
        return shape.model_validate(outcome.result, extra="ignore")

    def put(self, **values: int | float) -> None:
        self.metrics |= {METRICS[name].name: value for name, value in values.items()}

    def put_mean(self, name: str, values: Sequence[float]) -> None:
        """Of repeated syntheses, with their spread."""
        self.put(**{name: fmean(values)})
        if len(values) > 1:
            self.spread[name] = min(values), max(values)

    def miss(self, names: Iterable[str], reason: str) -> None:
        self.missing |= {METRICS[name].name: reason for name in names}

    def flag(self, code: str, message: str) -> None:
        title, severity = FLAGS[code]
        self.flags.append(Flag(code=code, message=message, title=title, severity=severity))
