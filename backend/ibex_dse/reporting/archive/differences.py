"""What differs between an archive's results and the same study measured here."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ibex_dse.domain.metrics import METRICS
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.values import Cell, Frozen
from ibex_dse.reporting import inputs
from ibex_dse.reporting.rows import identifying_cells
from ibex_dse.reporting.sheet import naming
from ibex_dse.reporting.subjects import subject_of

# Sums of floats may differ in their last digits between processors.
_SAME_WITHIN = 1e-9
_ENDED = ("done", "failed")


class Difference(Frozen):
    point: str
    field: str
    """A metric, `status`, `output_hex`, or `point` for a result whose point the study does not have here.

    `method_version` stands for all of area, timing and energy, which are then not comparable.
    """
    archived: Cell
    here: Cell


class ToolDifference(Frozen):
    tool: str
    archived: tuple[str, ...]
    here: tuple[str, ...]


class Differences(Frozen):
    points: int
    """In the archive."""
    identical: int
    pending: int
    """Not yet ended here, and so not compared."""
    unmeasured: int
    """Cancelled here, unfinished in the archive, or failed on both sides, and so not compared."""
    results: tuple[Difference, ...]
    tools: tuple[ToolDifference, ...]


def differences(archived: Sequence[PointReport], here: Sequence[PointReport]) -> Differences:
    """Only what both sides measured can differ."""
    names = naming([subject_of(0, report).values for report in archived])
    found: list[Difference] = []
    tally: Counter[str] = Counter()
    for before, after in zip(archived, _counterparts(archived, here), strict=True):
        if reason := _why_not_compared(before, after):
            tally[reason] += 1
        elif changes := list(_changes(before, after)):
            title = inputs.label_of(subject_of(0, before).values, names)
            found += [Difference(point=title, field=f, archived=a, here=b) for f, a, b in changes]
        else:
            tally["identical"] += 1
    return Differences(
        points=len(archived),
        identical=tally["identical"],
        pending=tally["pending"],
        unmeasured=tally["unmeasured"],
        results=tuple(found),
        tools=tuple(_tools(archived, here)),
    )


def _counterparts(
    archived: Sequence[PointReport], here: Sequence[PointReport]
) -> Iterator[PointReport | None]:
    """A point here may have been measured further. Points with equal inputs are paired by their order."""
    exactly, roughly = defaultdict(list), defaultdict(list)
    for report in here:
        exactly[identifying_cells(report)].append(report)
        roughly[identifying_cells(report, with_extent=False)].append(report)
    seen: Counter[object] = Counter()
    for report in archived:
        key = identifying_cells(report)
        others = roughly[identifying_cells(report, with_extent=False)]
        fitting = exactly[key] or [each for each in others if _same_energy(report, each)]
        alike = [each for each in fitting if each.measure == report.measure] or fitting
        yield alike[min(seen[key, report.measure], len(alike) - 1)] if alike else None
        seen[key, report.measure] += 1


def _same_energy(first: PointReport, second: PointReport) -> bool:
    if "energy" not in first.measure or "energy" not in second.measure:
        return True
    return (first.delays, first.memory_energy) == (second.delays, second.memory_energy)


def _why_not_compared(before: PointReport, after: PointReport | None) -> str | None:
    if before.status not in _ENDED:
        return "unmeasured"
    if after is None:
        return None if before.status == "done" else "unmeasured"
    if after.status in ("queued", "running"):
        return "pending"
    return "unmeasured" if after.status == "cancelled" or before.status == after.status == "failed" else None


def _changes(before: PointReport, after: PointReport | None) -> Iterator[tuple[str, Cell, Cell]]:
    if after is None:
        yield "point", "present", None
        return
    if before.status != after.status:
        yield "status", before.status, after.status
        return
    if before.output_hex != after.output_hex:
        yield "output_hex", before.output_hex, after.output_hex
    # A metric that only one release knows is no difference.
    known = (name for name in before.metrics if name in after.metrics and name in METRICS)
    shared = [name for name in known if METRICS[name].measure in after.measure]
    if before.method_version and after.method_version and before.method_version != after.method_version:
        yield "method_version", before.method_version, after.method_version
        shared = [name for name in shared if METRICS[name].measure == "cycles"]
    for name in shared:
        old, new = before.metrics[name], after.metrics[name]
        if old is not None and (new is None or not math.isclose(old, new, rel_tol=_SAME_WITHIN)):
            yield name, old, new


def _tools(archived: Sequence[PointReport], here: Sequence[PointReport]) -> Iterator[ToolDifference]:
    def versions(reports: Sequence[PointReport], tool: str) -> tuple[str, ...]:
        return tuple(sorted({report.tools[tool] for report in reports if tool in report.tools}))

    for tool in sorted({tool for report in archived for tool in report.tools}):
        before, after = versions(archived, tool), versions(here, tool)
        if after and before != after:
            yield ToolDifference(tool=tool, archived=before, here=after)
