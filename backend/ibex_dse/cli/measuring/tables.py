"""Points as tables on a terminal."""

import sys
from collections.abc import Iterable, Sequence
from itertools import groupby

from rich.console import Console
from rich.table import Column, Table

from ibex_dse.catalog.inputs import PARAMETER
from ibex_dse.cli.measuring.details import short_tree, timing_lines, whole_profile
from ibex_dse.domain.compared import ComparedPoint
from ibex_dse.domain.metrics import METRICS, RATIOS
from ibex_dse.domain.parts import CallReport, Statistics
from ibex_dse.domain.steps.choose import BuildTrial
from ibex_dse.domain.values import spell
from ibex_dse.reporting import inputs
from ibex_dse.reporting.builds import firmware_text
from ibex_dse.reporting.quantities import QUANTITIES, number
from ibex_dse.reporting.sheet import BASELINE, POINT, Sheet, value_of, why_missing

_HEX_SHOWN = 256
_FINDINGS_IN_A_TABLE = 3
_UNLESS_ZERO = ("setup_cycles", "heap_bytes")


class _Notes:
    """Numbers each remark, however many rows have it."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def marks(self, remarks: Iterable[str]) -> str:
        return "".join(f"[{self.numbers.setdefault(text, len(self.numbers) + 1)}]" for text in remarks)


def show_points(points: Sequence[ComparedPoint]) -> None:
    if len(points) > 1:
        show_table(points)
        return
    console, point = _console(), points[0]
    console.print(_one(point))
    for remark in _remarks(point):
        console.print(remark, soft_wrap=True)
    for line in timing_lines(point.timing_evidence) if point.timing_evidence else ():
        console.print(line, soft_wrap=True)


def show_profiles(points: Sequence[ComparedPoint], *, whole: bool) -> None:
    """Unless asked for, only a point that stands alone shows its costliest calls."""
    console = _console()
    if not whole and len(points) > 1:
        return
    for point in points:
        if len(points) > 1 and point.call_tree:
            console.print(f"\nProfile of {_named(point)}", soft_wrap=True)
        for part in whole_profile(point) if whole else short_tree(point):
            console.print(part)


def show_table(points: Sequence[ComparedPoint], also: Sequence[str] = ()) -> None:
    """The figures, then the ratios if there is anything to compare. `also` names further ones to show."""
    console, sheet, notes = _console(), Sheet.of(points), _Notes()
    unusual = (name for name in _UNLESS_ZERO if any(point.metrics.get(name) for point in points))
    columns = list(dict.fromkeys([*sheet.usual_columns(), *unusual, *also]))
    console.print(sheet.shared(), soft_wrap=True)
    console.print(_figures(sheet, [name for name in columns if name in METRICS], notes))
    if over_seeds := _over_seeds(points):
        console.print("", over_seeds)
    if ratios := [name for name in columns if name in RATIOS]:
        console.print("", _ratios(sheet, ratios, notes))
    for text, mark in notes.numbers.items():
        console.print(f"[{mark}] {text}", soft_wrap=True)
    for point in points:
        if point.timing_evidence and (
            lines := list(timing_lines(point.timing_evidence, _FINDINGS_IN_A_TABLE))
        ):
            console.print("\n".join([f"Timing check of {_named(point)}", *lines]), soft_wrap=True)
    if any(point.baseline is None for point in points):
        console.print("--with-baselines measures the default baselines that are missing.", soft_wrap=True)


def _console() -> Console:
    return Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 1000)


def _named(point: ComparedPoint) -> str:
    return f"#{point.point}, {point.algorithm}/{point.implementation} {point.operation} on {point.label}"


def _remarks(point: ComparedPoint) -> list[str]:
    remarks = [f"{flag.severity}: {flag.message}" for flag in point.flags]
    if point.status != "done":
        remarks.insert(0, f"{point.status}: {point.error or 'no result'}")
    return remarks


def _figures(sheet: Sheet, metrics: Sequence[str], notes: _Notes) -> Table:
    # The core's label holds its extensions and parameters.
    varied = [
        name
        for name in inputs.varying(sheet.values)
        if name not in ("core", "extensions") and not name.startswith(PARAMETER)
    ]
    table = _table(["#", "core", *varied], metrics)
    for row, point in enumerate(sheet.points):
        cells = (sheet.cell(row, name) for name in (*varied, *metrics))
        table.add_row(sheet.cell(row, POINT), point.label, *cells, notes.marks(_remarks(point)))
    return table


def _ratios(sheet: Sheet, ratios: Sequence[str], notes: _Notes) -> Table:
    table = _table(["#", "core", "baseline, and what differs in it"], ratios)
    for row, point in enumerate(sheet.points):
        # A point that lacks a figure of its own shows that above.
        lacking = (name for name in ratios if value_of(point, name) is None)
        reasons = (
            why_missing(point, name) for name in lacking if value_of(point, RATIOS[name][0].name) is not None
        )
        marks = notes.marks(f"no ratio: {reason}" for reason in dict.fromkeys(reasons))
        cells = (sheet.cell(row, name) + _noise(point, name) for name in ratios)
        table.add_row(sheet.cell(row, POINT), point.label, sheet.cell(row, BASELINE), *cells, marks)
    return table


def _noise(point: ComparedPoint, ratio: str) -> str:
    ends = point.ratio_spread.get(ratio)
    return f" ({' to '.join(map(QUANTITIES[ratio].text, ends))})" if ends else ""


def _table(texts: Sequence[str], figures: Sequence[str]) -> Table:
    table = Table(box=None, pad_edge=False)
    for name in texts:
        table.add_column(name, overflow="fold")
    for name in figures:
        table.add_column(name, justify="right", no_wrap=True, min_width=len(name))
    table.add_column("", no_wrap=True)
    return table


def _one(point: ComparedPoint) -> Table:
    table = Table(Column(style="cyan"), Column(overflow="fold"), box=None, show_header=False, pad_edge=False)
    table.add_row("core", point.label)
    if point.device:
        table.add_row("scenario", point.workload)
        for place, call in enumerate(point.device.calls, start=1):
            table.add_row(f"call {place}", _call_text(call))
    else:
        table.add_row("firmware", firmware_text(point))
        for trial in point.build.trials if point.build else ():
            table.add_row("tried", _trial_text(trial))
        table.add_row("workload", f"{point.operation}, {point.workload}")
    table.add_row("technology", f"{point.technology} at {spell(point.clock_mhz)} MHz")
    if point.effort:
        routed = point.method == "routed"
        table.add_row("method", f"routed, {point.effort}" if routed else "synthesis estimate: not routed")
    if point.wires:
        table.add_row("wires", point.wires)
    if point.delays:
        table.add_row("gate delays", inputs.phrase_of("delays", point.delays))
    if point.memory_energy:
        table.add_row("memory", point.memory_energy.origin)
    if point.output_hex:
        cut = "… (--json has all of it)" if len(point.output_hex) > _HEX_SHOWN else ""
        table.add_row("output", point.output_hex[:_HEX_SHOWN] + cut)
    for name, value in point.metrics.items():
        if value is not None:
            table.add_row(name, f"{number(value)} {QUANTITIES[name].unit}{_aside(point, name)}")
    if path := point.critical_path:
        blocks = (block for block, _ in groupby(stage.block for stage in path if stage.block))
        table.add_row("critical path", f"{path[0].pin} to {path[-1].pin}, through {', '.join(blocks)}")
    return table


def _trial_text(trial: BuildTrial) -> str:
    if trial.error:
        return f"{trial.options}: {trial.error.splitlines()[0]}"
    return f"{trial.options}: {trial.cycles:,} cycles, {trial.memory_bytes:,} B"


def _call_text(call: CallReport) -> str:
    figures = (
        f"{number(call.metrics[name])} {METRICS[name].unit}"
        for name in ("cycles", "energy_nj")
        if name in call.metrics
    )
    return ", ".join([firmware_text(call), *figures])


def _over_seeds(points: Sequence[ComparedPoint]) -> Table | None:
    table = _table(["#", "over seeds", "runs"], list(Statistics.model_fields))
    for point in points:
        for name, each in point.over_seeds.metrics.items() if point.over_seeds else ():
            if point.over_seeds and METRICS[name].headline:
                figures = (number(value) for _, value in each)
                table.add_row(str(point.point), name, str(point.over_seeds.runs), *figures)
    return table if table.rows else None


def _aside(point: ComparedPoint, metric: str) -> str:
    if point.over_seeds and (each := point.over_seeds.metrics.get(metric)) and each.least < each.most:
        return f" ({', '.join(f'{name} {number(value)}' for name, value in each)})"
    if metric in point.estimates:
        return f" (estimate {number(point.estimates[metric])})"
    if metric in point.spread:
        return f" ({' to '.join(map(number, point.spread[metric]))})"
    return ""
