"""What the declaration of a metric holds."""

from typing import Literal

from ibex_dse.domain.measure import Measure
from ibex_dse.domain.values import Frozen

Direction = Literal["lower", "higher"]


class OnlyFor(Frozen):
    """A value that both points must have on one input."""

    input: str
    value: str
    reason: str


class Ratio(Frozen):
    """A metric of a point against that of its baseline."""

    name: str
    title: str
    help: str
    how: Literal["times", "overhead", "saved", "added"]
    """With `b` the baseline's value and `p` the point's: `b / p`, `(p - b) / b`, `(b - p) / b`, `p - b`."""
    only_for: OnlyFor | None = None

    @property
    def better(self) -> Direction:
        return "higher" if self.how in ("times", "saved") else "lower"

    def of(self, value: float, base: float) -> float:
        match self.how:
            case "times":
                return base / value
            case "overhead":
                return (value - base) / base
            case "saved":
                return (base - value) / base
            case "added":
                return value - base


class Metric(Frozen):
    name: str
    title: str
    unit: str
    measure: Measure
    method: str
    better: Direction | None = "lower"
    """None where neither more nor less is better."""
    ratios: tuple[Ratio, ...] = ()
    headline: bool = False
    """Tables show it, and the regression gate checks it, without being asked."""
    replaced_by_layout: bool = False
    """Synthesis estimates it, and a routed point has the layout's value in its place."""
    of_device: bool = False
    """Only a design in a scenario has it."""
    of_call: bool = False
    """A design in a scenario lacks it, since each of its calls has its own."""
    noise: float = 0
    """How far, as a fraction, one synthesis may lie from the mean of many. It stands in for a spread."""
    metrics21: str | None = None
    metrics21_scale: float = 1
    """What to multiply by for the unit that METRICS2.1 reports use."""
