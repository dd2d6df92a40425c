"""A regression gate: which points got worse since an earlier run's CSV."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ibex_dse.domain.axes import AXES
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.metrics import METRICS
from ibex_dse.domain.names import resolve
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.technology import DEFAULT_SRAM_KIB
from ibex_dse.domain.text import decode_text
from ibex_dse.domain.values import Cell
from ibex_dse.reporting.exports.table import cell_text
from ibex_dse.reporting.quantities import QUANTITIES, objective
from ibex_dse.reporting.rows import input_cells

Row = Mapping[str, str]

# A spreadsheet that saves the file again keeps only so many digits.
_SAME_WITHIN = 1e-6

_FIRMWARE = [name for name, axis in AXES.items() if axis.layer == "firmware"]
# An upload's version is not among these: that it has changed is the reason for the gate.
_MATCHED = [
    *(name for name, axis in AXES.items() if axis.role != "extent"),
    *("memory_read_fj_per_bit", "memory_write_fj_per_bit"),
]
_WITH_ENERGY = ["delays", *(name for name in _MATCHED if name.startswith("memory_"))]
_NEEDED = ("core", "algorithm", "workload", "cycles")


@dataclass(frozen=True)
class Tolerance:
    amount: float = 0
    relative: bool = True

    def allows(self, before: float) -> float:
        return abs(before) * self.amount if self.relative else self.amount


@dataclass(frozen=True)
class Regression:
    index: int
    """Of the point among those measured now."""
    metric: str
    before: float
    after: float | None


@dataclass(frozen=True)
class Verdict:
    regressions: list[Regression]
    checked: list[str]
    """The metrics that were compared."""
    matched: int
    new: list[int]
    gone: list[Row]
    of_another_method: int
    """Matched points whose area, timing and energy were not compared, since the method has changed."""


def read_tolerances(items: Iterable[str]) -> tuple[dict[str, Tolerance], dict[str, Tolerance]]:
    """Of the headline metrics, which a bare `2%` sets; and of the metrics that are named."""
    usual, named = Tolerance(), {}
    for item in (part.strip() for each in items for part in each.split(",")):
        name, _, text = item.rpartition("=")
        amount = re.fullmatch(r"\s*(\d+(?:\.\d+)?|\.\d+)\s*(%?)", text)
        if amount is None or not (name or amount[2]):
            raise InputError(f"expected cycles=2%, memory_bytes=64 or 2%, not {item!r}", "--tolerance")
        relative = bool(amount[2])
        tolerance = Tolerance(float(amount[1]) / 100 if relative else float(amount[1]), relative)
        if name:
            named[objective(resolve(name, METRICS, "metric", "--tolerance"), "--tolerance").name] = tolerance
        else:
            usual = tolerance
    return {name: usual for name, metric in METRICS.items() if metric.headline}, named


def read_earlier(content: bytes) -> list[Row]:
    """Either flavour of our CSV, also after a spreadsheet has saved it again."""
    text = decode_text(content)
    header = re.search(r"^(?=.*\bworkload\b).*\bcycles\b.*$", text, re.MULTILINE | re.IGNORECASE)
    if header is None:
        raise InputError("this is not a CSV of points: write one with --csv", "--against")
    delimiter = max(",;\t", key=header.group().count)
    lines = csv.reader(io.StringIO(text[header.start() :]), delimiter=delimiter, skipinitialspace=True)
    try:
        names = [name.strip().lower() for name in next(lines)]
        rows = [dict(zip(names, map(str.strip, cells), strict=False)) for cells in lines]
    except csv.Error as error:
        raise InputError(f"line {lines.line_num} of the table cannot be read: {error}", "--against") from None
    if lacking := [name for name in _NEEDED if name not in names]:
        raise InputError(f"the file has no column {lacking[0]}: write one with --csv", "--against")
    return [_checked(row) for row in rows if row.get("algorithm")]


def judge(
    earlier: Sequence[Row], reports: Sequence[PointReport], checked: Mapping[str, Tolerance]
) -> Verdict:
    pairs = match(earlier, reports)
    regressions, compared, of_another_method = [], set(), set()
    for index, row in sorted(pairs.items()):
        report = reports[index]
        for name, tolerance in checked.items():
            before, after = _number(earlier[row].get(name, "")), report.metrics.get(name)
            if before is None or METRICS[name].measure not in report.measure:
                continue
            version = _number(earlier[row].get("method_version", "")) or 1
            if METRICS[name].measure != "cycles" and version != report.method_version:
                of_another_method.add(index)
                continue
            compared.add(name)
            if after is None or _is_worse(name, before, after, tolerance):
                regressions.append(Regression(index, name, before, after))
    found_again = set(pairs.values())
    return Verdict(
        regressions=regressions,
        checked=[name for name in checked if name in compared],
        matched=len(pairs),
        new=[index for index in range(len(reports)) if index not in pairs],
        gone=[row for index, row in enumerate(earlier) if index not in found_again],
        of_another_method=len(of_another_method),
    )


def match(earlier: Sequence[Row], reports: Sequence[PointReport]) -> dict[int, int]:
    """The earlier row of each report that has one.

    What is left over is matched again without its delays and memory, which a point has only with its
    energy; then without the compiler's defaults; and then without its firmware, which may have been renamed
    or built with other options.
    """
    now = [_as_asked(input_cells(report)) for report in reports]
    before = [_as_asked(_with_absent_axes(row)) for row in earlier]
    pairs: dict[int, int] = {}
    for ignored in ((), _WITH_ENERGY, (*_WITH_ENERGY, "compiler_defaults"), (*_WITH_ENERGY, *_FIRMWARE)):
        names = [name for name in _MATCHED if name not in ignored]
        taken = set(pairs.values())
        waiting: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for row, cells in enumerate(before):
            if row not in taken:
                waiting[_key(cells, names)].append(row)
        for index, cells in enumerate(now):
            if index not in pairs and (rows := waiting[_key(cells, names)]):
                pairs[index] = rows.pop(0)
    return pairs


def _with_absent_axes(row: Row) -> Mapping[str, Cell]:
    return {name: axis.absent for name, axis in AXES.items() if axis.kind != "own"} | dict(row)


def _as_asked(cells: Mapping[str, Cell]) -> Mapping[str, Cell]:
    """Firmware that has outgrown the default SRAM is the same point, and a worse one."""
    has_grown = cell_text(cells.get("sram_grown")).lower() == "true"
    return {**cells, "sram_kib": DEFAULT_SRAM_KIB} if has_grown else cells


def _key(cells: Mapping[str, Cell], names: Iterable[str]) -> tuple[str, ...]:
    """`TRUE` is `true`, and `50` is `50.0`."""
    texts = (cell_text(cells.get(name)).removeprefix("'").lower() for name in names)
    return tuple(text if (number := _number(text)) is None else f"{number:.8g}" for text in texts)


def _is_worse(name: str, before: float, after: float, tolerance: Tolerance) -> bool:
    quantity = QUANTITIES[name]
    rounding = 0 if isinstance(after, int) else _SAME_WITHIN * abs(before)
    return quantity.cost(after) - quantity.cost(before) > tolerance.allows(before) + rounding


def _checked(row: Row) -> Row:
    for name, text in _metric_cells(row):
        # `1,234` could be a thousand or one, and we write neither so.
        if _number(text) is None or (re.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}", text) and _is_count(name)):
            raise InputError(f"{name} is {text[:40]!r}: save it as a plain number", "--against")
    return row


def _metric_cells(row: Row) -> Iterator[tuple[str, str]]:
    return ((name, row[name]) for name in METRICS if row.get(name))


def _is_count(name: str) -> bool:
    return METRICS[name].unit in ("cycles", "instructions", "B", "cells", "LUTs", "FFs")


def _number(text: str) -> float | None:
    if not re.fullmatch(r"[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?", text):
        return None
    return float(text.replace(",", "."))
