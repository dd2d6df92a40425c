"""A point as comparisons see it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ibex_dse.catalog.inputs import OPTION, PARAMETER
from ibex_dse.catalog.technologies.memory import GIVEN
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.values import spell
from ibex_dse.reporting.inputs import Values, declared
from ibex_dse.reporting.rows import row_of


@dataclass(frozen=True, slots=True)
class Subject:
    id: int
    status: str
    values: Values
    metrics: Mapping[str, float]
    """Those that have a value."""
    missing: Mapping[str, str]
    spread: Mapping[str, Sequence[float]]
    noise: Mapping[str, float]
    competes: bool
    """It is done and meets its clock. No other point wins a question or lies on a front."""

    def why_missing(self, metric: str) -> str:
        return self.missing.get(metric, "not measured for this point")


def subject_of(point_id: int, report: PointReport) -> Subject:
    return subject_of_row(point_id, report.status, row_of(report))


def subject_of_row(point_id: int, status: str, row: Mapping[str, Any]) -> Subject:
    return Subject(
        id=point_id,
        status=status,
        values=_values(status, row),
        metrics=row["metrics"],
        missing=row["missing"],
        spread=row["spread"],
        noise=row.get("noise", {}),
        competes=status == "done" and all(flag["severity"] != "error" for flag in row["flags"]),
    )


def _values(status: str, row: Mapping[str, Any]) -> dict[str, str]:
    cells = row["inputs"]
    values = {}
    for name, each in declared().items():
        applies = each.only_with is None or each.only_with in cells.get("measure", "")
        cell = cells.get(name, each.absent if applies else "")
        if cell is not None and cell != "":
            values[name] = spell(cell)
    values |= {PARAMETER + name: spell(value) for name, value in row["parameters"].items()}
    values |= {OPTION + name: spell(value) for name, value in row["options"].items()}
    if values.get("memory_energy") == GIVEN:
        values["memory_energy"] = (
            f"{values['memory_read_fj_per_bit']}/{values['memory_write_fj_per_bit']} fJ/bit"
        )
    if cells.get("effort"):
        values["method"] = _layout_method(status, row["method"], cells["effort"])
    return values


def _layout_method(status: str, method: str | None, effort: str) -> str:
    """A point whose layout is not finished has the figures of synthesis, and must say so."""
    if method == "routed":
        return "globally routed" if effort == "global" else "routed"
    return "estimate until routed" if status in ("queued", "running") else "estimate, no layout"
