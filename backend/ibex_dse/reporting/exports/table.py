"""Points as CSV and JSON, streamed one at a time."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, get_args

from ibex_dse.domain.call_tree import with_paths
from ibex_dse.domain.compared import ComparedPoint
from ibex_dse.domain.flags import Severity
from ibex_dse.domain.metrics import METRICS, RATIOS, REPLACED_BY_LAYOUT
from ibex_dse.domain.parts import Statistics
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.timing_check import TimingEvidence
from ibex_dse.domain.values import Cell, spell
from ibex_dse.reporting.inputs import describe
from ibex_dse.reporting.rows import INPUT_COLUMNS, input_cells, pairs

Flavour = Literal["rfc4180", "spreadsheet"]

Rows = Iterable[tuple[str, ComparedPoint]]
"""Each point with its study's name."""

_TOOLS = ("ibex", "verilator", "gcc", "yosys", "opensta", "openroad", "clang")
_OVER_SEEDS = ("cycles", "memory_bytes", "energy_nj")

COLUMNS = (
    *("study", "point"),
    *INPUT_COLUMNS,
    *("status", "error", "verification", "method", "wires", "flags", "severity"),
    *METRICS,
    *("baseline", "baseline_differs"),
    *RATIOS,
    *(f"estimated_{name}" for name in REPLACED_BY_LAYOUT),
    *("spread", "ratio_spread", "missing", "missing_ratios"),
    *(f"{tool}_version" for tool in _TOOLS),
    "tools",
    *("timing_verdict", "timing_findings"),
    "seeds",
    *(f"{name}_{statistic}" for name in _OVER_SEEDS for statistic in Statistics.model_fields),
    "calls_per_second",
    "build_options",
)

BREAKDOWN_COLUMNS = ("study", "point", *INPUT_COLUMNS, "method", "severity", "metric", "by", "part", "value")


def csv_lines(rows: Rows, flavour: Flavour = "rfc4180") -> Iterator[str]:
    """A missing value is an empty cell."""
    return _lines(COLUMNS, (point_cells(study, point) for study, point in rows), flavour)


def breakdown_lines(rows: Rows, flavour: Flavour = "rfc4180") -> Iterator[str]:
    """A tidy table: one line for each part of each breakdown of each point."""
    return _lines(BREAKDOWN_COLUMNS, (cells for row in rows for cells in breakdown_cells(*row)), flavour)


def json_lines(rows: Rows) -> Iterator[str]:
    """One JSON list. Each point also has `metrics21`, its values under their METRICS2.1 names."""
    yield "["
    for index, (study, report) in enumerate(rows):
        point = {"study": study, **report.model_dump(mode="json"), "metrics21": _metrics21(report)}
        yield ("," if index else "") + "\n" + json.dumps(point)
    yield "\n]\n"


def point_cells(study: str, point: ComparedPoint) -> dict[str, Cell]:
    return _common_cells(study, point) | {
        "status": point.status,
        "error": point.error,
        "verification": point.verification,
        "wires": point.wires,
        "flags": " | ".join(f"{flag.code}: {flag.message}" for flag in point.flags),
        **point.metrics,
        "baseline": point.baseline,
        "baseline_differs": " | ".join(
            f"{name}={value or describe(name).none}" for name, value in point.baseline_differs.items()
        ),
        **{name: getattr(point, name) for name in RATIOS},
        **{f"estimated_{name}": value for name, value in point.estimates.items()},
        "spread": _ranges(point.spread),
        "ratio_spread": _ranges(point.ratio_spread),
        "missing": _reasons(point.missing),
        "missing_ratios": _reasons(point.missing_ratios),
        **{f"{tool}_version": point.tools.get(tool) for tool in _TOOLS},
        "tools": pairs(point.tools),
        **_timing_cells(point.timing_evidence),
        "seeds": point.over_seeds.runs if point.over_seeds else None,
        **{f"{name}_{statistic}": value for name, statistic, value in _statistics(point)},
        "calls_per_second": point.device.calls_per_second if point.device else None,
        "build_options": _build_options(point),
    }


def _build_options(point: PointReport) -> str:
    """A device has those of each call, in order."""
    calls = point.device.calls if point.device else [point]
    return " | ".join(call.build.options if call.build else "" for call in calls)


def breakdown_cells(study: str, point: ComparedPoint) -> Iterator[dict[str, Cell]]:
    common = _common_cells(study, point)
    for name, parts in point.breakdowns.items():
        metric, _, by = name.partition("_by_")
        for part, value in parts.items():
            yield common | {"metric": metric, "by": by, "part": part, "value": value}
    for name, statistic, value in _statistics(point):
        yield common | {"metric": name, "by": "over_seeds", "part": statistic, "value": value}
    for number, call in enumerate(point.device.calls if point.device else (), start=1):
        part = f"call {number}: {call.algorithm} {call.operation}"
        for name, value in {"per_second": call.per_second, **call.metrics}.items():
            yield common | {"metric": name, "by": "each_call", "part": part, "value": value}
    for path, node in with_paths(point.call_tree):
        figures = {"cycles": node.own_cycles, "inclusive_cycles": node.cycles, "calls": node.calls}
        for metric, value in figures.items():
            yield common | {"metric": metric, "by": "call_path", "part": ";".join(path), "value": value}
    for finding in point.timing_evidence.findings if point.timing_evidence else ():
        by = f"{finding.kind}_on_secret"
        yield common | {"metric": "executions", "by": by, "part": finding.where, "value": finding.executions}


def _statistics(point: PointReport) -> Iterator[tuple[str, str, float]]:
    for name, statistics in point.over_seeds.metrics.items() if point.over_seeds else ():
        yield from ((name, statistic, value) for statistic, value in statistics)


def _timing_cells(evidence: TimingEvidence | None) -> dict[str, Cell]:
    if evidence is None:
        return {}
    places = list(dict.fromkeys(f"{finding.kind}: {finding.place}" for finding in evidence.findings))
    return {"timing_verdict": evidence.verdict, "timing_findings": " | ".join(places)}


def _common_cells(study: str, point: ComparedPoint) -> dict[str, Cell]:
    severities = (flag.severity for flag in point.flags)
    return {
        "study": study,
        "point": point.point,
        **input_cells(point),
        "method": point.method,
        "severity": min(severities, key=get_args(Severity).index, default=None),
    }


def _ranges(spread: dict[str, tuple[float, float]]) -> str:
    return " | ".join(f"{name}: {low:.6g} to {high:.6g}" for name, (low, high) in spread.items())


def _reasons(missing: dict[str, str]) -> str:
    by_reason: dict[str, list[str]] = {}
    for name, reason in missing.items():
        by_reason.setdefault(reason, []).append(name)
    return " | ".join(f"{' '.join(names)}: {reason}" for reason, names in by_reason.items())


def _metrics21(report: PointReport) -> dict[str, float]:
    """The name begins with the stage that gave the value."""
    routed = report.method == "routed"
    last = "finish__" if report.effort == "detailed" else "globalroute__"
    found = {}
    for name, metric in METRICS.items():
        if metric.metrics21 is None or (value := report.metrics.get(name)) is None:
            continue
        stage, _, rest = metric.metrics21.partition("__")
        if name in report.estimates:
            found[metric.metrics21] = report.estimates[name] * metric.metrics21_scale
        moved = routed and (stage == "synth" or report.effort == "global")
        found[last + rest if moved else metric.metrics21] = value * metric.metrics21_scale
    return found


def _lines(columns: Sequence[str], rows: Iterable[dict[str, Cell]], flavour: Flavour) -> Iterator[str]:
    """The spreadsheet flavour has semicolons, decimal commas and a byte-order mark."""
    spreadsheet = flavour == "spreadsheet"
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=";" if spreadsheet else ",", lineterminator="\r\n")

    def line(cells: Iterable[Cell]) -> str:
        buffer.seek(0)
        buffer.truncate()
        writer.writerow(cell_text(cell, decimal_comma=spreadsheet) for cell in cells)
        return buffer.getvalue()

    yield ("\ufeff" if spreadsheet else "") + line(columns)
    for cells in rows:
        yield line(cells.get(column) for column in columns)


def cell_text(cell: Cell, *, decimal_comma: bool = False) -> str:
    if cell is None:
        return ""
    if isinstance(cell, str):
        # The apostrophe keeps a spreadsheet from running the text as a formula.
        return (
            f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) or cell[:1] in ("\t", "\r") else cell
        )
    if isinstance(cell, float):
        return repr(cell).replace(".", ",") if decimal_comma else repr(cell)
    return spell(cell)
