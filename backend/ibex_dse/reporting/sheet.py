"""A table of points for people to read: which columns it has, and the text of its cells."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ibex_dse.domain.compared import ComparedPoint
from ibex_dse.domain.metrics import METRICS, RATIOS
from ibex_dse.domain.names import find
from ibex_dse.reporting import inputs
from ibex_dse.reporting.quantities import QUANTITIES, Quantity
from ibex_dse.reporting.ratios import baseline_text
from ibex_dse.reporting.subjects import subject_of

POINT, BASELINE, STUDY = "point", "baseline", "study"
"""Columns that are neither inputs nor quantities."""

_ALWAYS_NAMED = ("algorithm", "operation", "core", "implementation", "workload", "technology")


@dataclass(frozen=True)
class Sheet:
    points: Sequence[ComparedPoint]
    values: Sequence[inputs.Values]

    @classmethod
    def of(cls, points: Sequence[ComparedPoint]) -> "Sheet":
        return cls(points, [subject_of(point.point, point).values for point in points])

    def usual_columns(self) -> list[str]:
        """The inputs that vary, the headline metrics, and their ratios once there is anything to compare."""
        columns = [POINT, *(inputs.varying(self.values) or ["core"])]
        compared = any(point.baseline != point.point for point in self.points)
        for name, metric in METRICS.items():
            if metric.headline and any(point.metrics.get(name) is not None for point in self.points):
                columns.append(name)
                if compared and metric.ratios:
                    columns.append(metric.ratios[0].name)
        return [*columns, BASELINE] if compared else columns

    def shared(self, also: Collection[str] = ()) -> str:
        """What all the points have in common. A setting that was left alone counts only if in `also`."""
        # Where an input applies to only some points, these have it in common.
        common = {name: value for values in self.values for name, value in values.items()}
        varying = inputs.varying(self.values)
        stated = (
            name
            for name, value in common.items()
            if name not in varying
            and not inputs.describe(name).detail_of
            and (name in also or value != inputs.describe(name).usual)
        )
        phrases = []
        for name in inputs.in_order(stated):
            phrase, measure = inputs.phrase_of(name, common[name]), inputs.describe(name).only_with
            is_partial = any(name not in values for values in self.values)
            phrases.append(f"{phrase} (for {measure})" if phrase and is_partial else phrase)
        return " · ".join(dict.fromkeys(filter(None, phrases)))

    def cell(self, row: int, column: str) -> str:
        point = self.points[row]
        if column == POINT:
            return str(point.point)
        if column == BASELINE:
            return baseline_text(point)
        if column in QUANTITIES:
            return QUANTITIES[column].text(value_of(point, column))
        return inputs.text_of(column, self.values[row].get(column, ""))


def naming(points: Sequence[inputs.Values]) -> list[str]:
    """The inputs of a label that stands by itself, and tells these points apart."""
    return inputs.in_order({*_ALWAYS_NAMED, "extensions", *inputs.varying(points)})


def column_named(text: str, field: str) -> str:
    return find(text, [POINT, BASELINE, STUDY, *QUANTITIES]) or inputs.named(text, field)


def title_of(column: str) -> str:
    if column in (POINT, BASELINE, STUDY):
        return column.capitalize()
    return QUANTITIES[column].title if column in QUANTITIES else inputs.describe(column).title


def unit_of(quantity: Quantity) -> str:
    """For a heading. Per cent stands in each cell, and "Cycles (cycles)" would say nothing."""
    in_cells = quantity.ratio and quantity.unit == "%"
    return "" if in_cells or quantity.unit.lower() == quantity.title.lower() else quantity.unit


def value_of(point: ComparedPoint, name: str) -> float | None:
    value: float | None = getattr(point, name) if name in RATIOS else point.metrics.get(name)
    return value


def why_missing(point: ComparedPoint, name: str) -> str:
    reasons: dict[str, str] = point.missing_ratios if name in RATIOS else point.missing
    return reasons.get(name, "not measured for this point")
