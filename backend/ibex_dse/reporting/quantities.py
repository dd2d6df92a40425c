"""Metrics and ratios alike, as things to optimise, limit and print."""

from dataclasses import dataclass

from ibex_dse.domain.errors import InputError
from ibex_dse.domain.metric import Direction, Metric, Ratio
from ibex_dse.domain.metrics import METRICS, RATIOS
from ibex_dse.domain.names import resolve


@dataclass(frozen=True)
class Quantity:
    name: str
    title: str
    unit: str
    """As it is shown: a fraction is shown in `%`."""
    better: Direction | None
    ratio: Ratio | None = None

    def text(self, value: float | None) -> str:
        """Without the unit, unless that is per cent."""
        if value is None:
            return "–"
        match self.ratio.how if self.ratio else None:
            case "times":
                return f"{value:.2f}" if value >= 0.1 else number(value)
            case "overhead":
                return f"{value:+z.1%}"
            case "saved":
                return f"{value:z.1%}"
            case "added":
                return f"{value:+z.2f}"
        return number(value)

    def cost(self, value: float) -> float:
        """Lower is better."""
        return -value if self.better == "higher" else value


def number(value: float) -> str:
    """Counts in full, and anything else to four significant digits."""
    return f"{value:,.0f}" if isinstance(value, int) or abs(value) >= 999.95 else f"{value:#.4g}"


def _of_ratio(metric: Metric, ratio: Ratio) -> Quantity:
    unit = {"times": "×", "overhead": "%", "saved": "%", "added": metric.unit}[ratio.how]
    return Quantity(ratio.name, ratio.title, unit, ratio.better, ratio)


QUANTITIES = {name: Quantity(name, each.title, each.unit, each.better) for name, each in METRICS.items()} | {
    name: _of_ratio(*declared) for name, declared in RATIOS.items()
}


def objective(name: str, field: str) -> Quantity:
    quantity = QUANTITIES[resolve(name, QUANTITIES, "metric", field)]
    if quantity.better is None:
        raise InputError(f"neither more nor less {quantity.name} is better", field)
    return quantity
