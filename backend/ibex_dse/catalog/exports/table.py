"""Reports as CSV and JSON, streamed a point at a time."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from ibex_dse.domain.metrics import METRICS, REPLACED_BY_LAYOUT
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.values import Scalar, spell

Flavour = Literal["rfc4180", "spreadsheet"]
Cell = Scalar | float | None

# fmt: off
INPUT_COLUMNS = (
    "label", "core", "extensions", "parameters", "algorithm", "implementation", "options", "optimisation",
    "compressed", "operation", "workload", "ad_bytes", "message_bytes", "key_bytes", "nonce_bytes",
    "tweak_bytes", "tag_bytes", "output_bytes", "rounds", "fill", "seed", "alignment", "timing_check",
    "technology", "clock_mhz", "strategy", "clock_gating", "repeats", "sram_kib", "memory_energy",
    "memory_read_fj_per_bit", "memory_write_fj_per_bit", "uploads", "utilisation", "effort", "layout_seed",
    "fmax_search",
)
# fmt: on
_TOOLS = ("ibex", "verilator", "gcc", "yosys", "opensta", "openroad")

COLUMNS = (
    "study",
    *INPUT_COLUMNS,
    *("status", "error", "verification", "method", "flags"),
    *METRICS,
    *(f"estimated_{name}" for name in REPLACED_BY_LAYOUT),
    "missing",
    *(f"{tool}_version" for tool in _TOOLS),
    "tools",
)


def inputs(report: PointReport) -> dict[str, Cell]:
    """Every input of a point as one plain value, in the order of `INPUT_COLUMNS`."""
    memory = report.memory_energy
    flattened: dict[str, Cell] = {
        "extensions": "+".join(report.extensions),
        "uploads": " ".join(report.uploads),
        "parameters": _pairs(report.parameters),
        "options": _pairs(report.options),
        "memory_energy": memory.name if memory else None,
        "memory_read_fj_per_bit": memory.read_fj_per_bit if memory else None,
        "memory_write_fj_per_bit": memory.write_fj_per_bit if memory else None,
    }
    return {name: flattened[name] if name in flattened else getattr(report, name) for name in INPUT_COLUMNS}


def csv_lines(rows: Iterable[tuple[str, PointReport]], flavour: Flavour = "rfc4180") -> Iterator[str]:
    """`rows` pairs each report with its study's name. A missing value is an empty cell.

    The spreadsheet flavour has semicolons, decimal commas and a byte-order mark.
    """
    spreadsheet = flavour == "spreadsheet"
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=";" if spreadsheet else ",", lineterminator="\r\n")

    def line(cells: Iterable[Cell]) -> str:
        buffer.seek(0)
        buffer.truncate()
        writer.writerow(_text(cell, spreadsheet) for cell in cells)
        return buffer.getvalue()

    yield "\ufeff" * spreadsheet + line(COLUMNS)
    for study, report in rows:
        cells = _cells(study, report)
        yield line(cells.get(column) for column in COLUMNS)


def json_lines(rows: Iterable[tuple[str, PointReport]]) -> Iterator[str]:
    """One JSON list. Each point also has `metrics21`, its values under their METRICS2.1 names."""
    yield "["
    for index, (study, report) in enumerate(rows):
        point = {"study": study, **report.model_dump(mode="json"), "metrics21": _metrics21(report)}
        yield ("," if index else "") + "\n" + json.dumps(point)
    yield "\n]\n"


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


def _cells(study: str, report: PointReport) -> dict[str, Cell]:
    by_reason: dict[str, list[str]] = {}
    for name, reason in report.missing.items():
        by_reason.setdefault(reason, []).append(name)
    return {
        "study": study,
        **inputs(report),
        "status": report.status,
        "error": report.error,
        "verification": report.verification,
        "method": report.method,
        "flags": " | ".join(f"{flag.code}: {flag.message}" for flag in report.flags),
        **report.metrics,
        **{f"estimated_{name}": value for name, value in report.estimates.items()},
        "missing": " | ".join(f"{' '.join(names)}: {reason}" for reason, names in by_reason.items()),
        **{f"{tool}_version": report.tools.get(tool) for tool in _TOOLS},
        "tools": _pairs(report.tools),
    }


def _pairs(values: Mapping[str, Scalar]) -> str:
    return " ".join(f"{name}={spell(value)}" for name, value in values.items())


def _text(cell: Cell, decimal_comma: bool) -> str:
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
