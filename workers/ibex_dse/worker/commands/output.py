"""Writes the results of a run. Nothing else goes to standard output."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Column, Table

from ibex_dse.catalog.exports.table import csv_lines, inputs
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.metrics import METRICS
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.values import spell

JsonOption = Annotated[bool, typer.Option("--json", help="Print only a JSON list of points.")]
CsvOption = Annotated[
    Path | None, typer.Option("--csv", metavar="FILE", help="Write CSV; - is standard output.")
]
JobsOption = Annotated[int | None, typer.Option(min=1, help="Steps at once; the default is one per core.")]

_HEADLINE = ("cycles", "coremark_per_mhz", "memory_bytes", "area_kge", "luts", "fmax_mhz", "energy_nj")
_ALWAYS_SHOWN = ("label", "implementation", "workload")
_SHOWN_IF_VARIED = (
    *("algorithm", "operation", "options", "optimisation", "compressed", "alignment", "technology"),
    *("uploads", "clock_mhz", "strategy", "clock_gating", "repeats", "sram_kib", "memory_energy"),
    *("utilisation", "effort", "layout_seed"),
)
_HEX_SHOWN = 256


def check_destination(as_json: bool, csv: Path | None) -> None:
    """Refuses before the run what would lose its output after it."""
    if csv == Path("-") and as_json:
        raise InputError("standard output can hold JSON or CSV, not both", "--csv")
    if csv and csv != Path("-"):
        check_file(csv, "--csv")


def check_file(path: Path, flag: str) -> None:
    if path.is_dir() or not path.absolute().parent.is_dir():
        raise InputError(f"{path} is a folder" if path.is_dir() else f"{path.parent} is not a folder", flag)


@contextmanager
def writing(path: Path, flag: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}. The results are cached", flag) from None


def finish(study: str, reports: Sequence[PointReport], as_json: bool, csv: Path | None) -> None:
    """Writes the results, and exits with status 1 unless every point is done."""
    if as_json:
        print(json.dumps([report.model_dump(mode="json") for report in reports], indent=2))
    elif csv == Path("-"):
        sys.stdout.writelines(csv_lines((study, report) for report in reports))
    else:
        _show(reports)
    if csv and csv != Path("-"):
        write_csv(study, reports, csv)
    if any(report.status != "done" for report in reports):
        raise typer.Exit(1)


def write_csv(study: str, reports: Sequence[PointReport], path: Path) -> None:
    with writing(path, "--csv"), path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(csv_lines((study, report) for report in reports))


def _show(reports: Sequence[PointReport]) -> None:
    console = Console(markup=False, highlight=False, width=None if sys.stdout.isatty() else 1000)
    remarks = [_remarks(report) for report in reports]
    numbers = {text: n for n, text in enumerate(dict.fromkeys(t for each in remarks for t in each), start=1)}
    marks = ["".join(f"[{numbers[text]}]" for text in each) for each in remarks]
    console.print(_one(reports[0]) if len(reports) == 1 else _many(reports, marks))
    for text, number in numbers.items():
        console.print(f"[{number}] {text}" if len(reports) > 1 else text, soft_wrap=True)


def _remarks(report: PointReport) -> list[str]:
    failure = [f"{report.status}: {report.error or 'no result'}"] * (report.status != "done")
    return failure + [flag.message for flag in report.flags]


def _one(report: PointReport) -> Table:
    table = Table(Column(style="cyan"), Column(overflow="fold"), box=None, show_header=False, pad_edge=False)
    table.add_row("core", report.label)
    table.add_row("firmware", f"{report.algorithm}/{report.implementation} -{report.optimisation}")
    table.add_row("workload", f"{report.operation}, {report.workload}")
    table.add_row("technology", f"{report.technology} at {spell(report.clock_mhz)} MHz")
    if report.effort:
        routed = report.method == "routed"
        table.add_row("method", f"routed, {report.effort}" if routed else "synthesis estimate: not routed")
    if report.output_hex:
        cut = "… (--json has all of it)" * (len(report.output_hex) > _HEX_SHOWN)
        table.add_row("output", report.output_hex[:_HEX_SHOWN] + cut)
    for name, value in report.metrics.items():
        if value is not None:
            spread = " to ".join(map(_number, report.spread.get(name, ())))
            aside = f"estimate {_number(report.estimates[name])}" if name in report.estimates else spread
            table.add_row(name, f"{_number(value)} {METRICS[name].unit}" + f" ({aside})" * bool(aside))
    if path := report.critical_path:
        blocks = (block for block, _ in groupby(stage.block for stage in path if stage.block))
        table.add_row("critical path", f"{path[0].pin} to {path[-1].pin}, through {', '.join(blocks)}")
    return table


def _many(reports: Sequence[PointReport], marks: list[str]) -> Table:
    rows = [inputs(report) | {"method": report.method} for report in reports]
    names = [*_ALWAYS_SHOWN, *(name for name in _SHOWN_IF_VARIED if len({row[name] for row in rows}) > 1)]
    names += ["method"] * any(report.effort for report in reports)
    metrics = [name for name in _HEADLINE if any(report.metrics[name] is not None for report in reports)]
    table = Table(box=None, pad_edge=False)
    for name in names:
        table.add_column("core" if name == "label" else name, overflow="fold")
    for name in metrics:
        table.add_column(name, justify="right", no_wrap=True, min_width=len(name))
    table.add_column("", no_wrap=True)
    for report, row, mark in zip(reports, rows, marks, strict=True):
        cells = ("" if (value := row[name]) is None else spell(value) for name in names)
        table.add_row(*cells, *(_number(report.metrics[name]) for name in metrics), mark)
    return table


def _number(value: float | None) -> str:
    if value is None:
        return "–"
    return f"{value:,.0f}" if isinstance(value, int) or abs(value) >= 1000 else f"{value:#.4g}"
