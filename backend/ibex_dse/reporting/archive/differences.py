"""What differs between an archive's results and the same study measured here."""

import math
from collections.abc import Iterable, Iterator, Sequence

from ibex_dse.domain.metrics import METRICS
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.values import Cell, Frozen
from ibex_dse.reporting.rows import identifying_cells

# Sums of floats may differ in their last digits between processors.
_SAME_WITHIN = 1e-9


class Difference(Frozen):
    point: str
    field: str
    """A metric, `status`, `output_hex`, or `point` for one that only one side has.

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
    """On either side."""
    identical: int
    pending: int
    """Not yet ended here, and so not compared."""
    results: tuple[Difference, ...]
    tools: tuple[ToolDifference, ...]


def differences(archived: Sequence[PointReport], here: Sequence[PointReport]) -> Differences:
    theirs, ours = _by_inputs(archived), _by_inputs(here)
    found: list[Difference] = []
    identical = pending = 0
    for key, either in (theirs | ours).items():
        before, after = theirs.get(key), ours.get(key)
        if after and after.status in ("queued", "running"):
            pending += 1
            continue
        changes = list(_changes(before, after))
        if not changes:
            identical += 1
        found += [Difference(point=_title(either), field=f, archived=a, here=b) for f, a, b in changes]
    return Differences(
        points=len(theirs | ours),
        identical=identical,
        pending=pending,
        results=tuple(found),
        tools=tuple(_tools(archived, here)),
    )


def _by_inputs(reports: Iterable[PointReport]) -> dict[tuple[object, ...], PointReport]:
    """Two points may differ only in what was asked of them; they are told apart by their order."""
    keyed: dict[tuple[object, ...], PointReport] = {}
    for report in reports:
        key: tuple[object, ...] = (*identifying_cells(report), report.method is None)
        while key in keyed:
            key = (*key, None)
        keyed[key] = report
    return keyed


def _changes(before: PointReport | None, after: PointReport | None) -> Iterator[tuple[str, Cell, Cell]]:
    if before is None or after is None:
        yield "point", "present" if before else None, "present" if after else None
    elif before.status != after.status:
        yield "status", before.status, after.status
    else:
        if before.output_hex != after.output_hex:
            yield "output_hex", before.output_hex, after.output_hex
        # A metric that only one release knows is no difference.
        shared = [name for name in before.metrics if name in after.metrics and name in METRICS]
        if before.method_version != after.method_version:
            yield "method_version", before.method_version, after.method_version
            shared = [name for name in shared if METRICS[name].measure == "cycles"]
        for name in shared:
            old, new = before.metrics[name], after.metrics[name]
            if old != new and (
                old is None or new is None or not math.isclose(old, new, rel_tol=_SAME_WITHIN)
            ):
                yield name, old, new


def _title(report: PointReport) -> str:
    firmware = f"{report.algorithm}/{report.implementation} -{report.optimisation} {report.operation}"
    return f"{report.label}, {firmware}, {report.workload}, {report.technology} at {report.clock_mhz:g} MHz"


def _tools(archived: Sequence[PointReport], here: Sequence[PointReport]) -> Iterator[ToolDifference]:
    def versions(reports: Sequence[PointReport], tool: str) -> tuple[str, ...]:
        return tuple(sorted({report.tools[tool] for report in reports if tool in report.tools}))

    for tool in sorted({tool for report in archived for tool in report.tools}):
        before, after = versions(archived, tool), versions(here, tool)
        if after and before != after:
            yield ToolDifference(tool=tool, archived=before, here=after)
