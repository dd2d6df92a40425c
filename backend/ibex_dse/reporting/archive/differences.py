"""What differs between an archive's results and the same study measured here."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from ibex_dse.domain.measure import Measure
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
_MAX_LISTED = 100_000
_MAX_LISTED_CHARACTERS = 64 * 2**20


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
    """Those of the first points that differ, if there are more than 100,000."""
    tools: tuple[ToolDifference, ...]


def differences(archived: Sequence[PointReport], here: Sequence[PointReport]) -> Differences:
    """Only what both sides measured can differ."""

    @cache
    def names() -> list[str]:
        varying = inputs.varying(subject_of(0, report).values for report in archived)
        return inputs.in_order({*naming([]), *varying})

    found: list[Difference] = []
    characters = 0
    tally: Counter[str] = Counter()
    for before, after in _pairs(archived, here):
        if reason := _why_not_compared(before, after):
            tally[reason] += 1
        elif not (changes := list(_changes(before, after))):
            tally["identical"] += 1
        elif len(found) < _MAX_LISTED and characters < _MAX_LISTED_CHARACTERS:
            title = inputs.label_of(subject_of(0, before).values, names())
            found += [Difference(point=title, field=f, archived=a, here=b) for f, a, b in changes]
            characters += sum(len(f"{title}{a}{b}") for _, a, b in changes)
    return Differences(
        points=len(archived),
        identical=tally["identical"],
        pending=tally["pending"],
        unmeasured=tally["unmeasured"],
        results=tuple(found),
        tools=tuple(_tools(archived, here)),
    )


@dataclass(frozen=True, slots=True)
class _Candidate:
    """What pairing needs of a report, since a study's reports may not all fit in memory."""

    place: int
    measure: tuple[Measure, ...]
    energy: bytes | None
    """The settings of its energy, if it has any."""


def _pairs(
    archived: Sequence[PointReport], here: Sequence[PointReport]
) -> Iterator[tuple[PointReport, PointReport | None]]:
    """A point here may have been measured further. Points with equal inputs are paired by their order."""
    exactly, roughly = defaultdict(list), defaultdict(list)
    for place, report in enumerate(here):
        candidate = _Candidate(place, report.measure, _energy(report))
        exactly[_key(identifying_cells(report))].append(candidate)
        roughly[_key(identifying_cells(report, with_extent=False))].append(candidate)
    seen: Counter[object] = Counter()
    for report in archived:
        key, energy = _key(identifying_cells(report)), _energy(report)
        others = roughly.get(_key(identifying_cells(report, with_extent=False)), ())
        fitting = exactly.get(key) or [each for each in others if _same_energy(energy, each.energy)]
        alike = [each for each in fitting if each.measure == report.measure] or fitting
        yield report, here[alike[min(seen[key, report.measure], len(alike) - 1)].place] if alike else None
        seen[key, report.measure] += 1


def _key(values: tuple[object, ...]) -> bytes:
    """The same for values that are equal, as 100 and 100.0 are."""
    plain = [float(value) if isinstance(value, int) and abs(value) < 2**53 else value for value in values]
    return hashlib.sha256(repr(plain).encode()).digest()


def _energy(report: PointReport) -> bytes | None:
    if "energy" not in report.measure:
        return None
    return _key((report.delays, *dict(report.memory_energy or ()).values()))


def _same_energy(first: bytes | None, second: bytes | None) -> bool:
    return first is None or second is None or first == second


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
    ours: dict[str, set[str]] = defaultdict(set)
    for report in here:
        for tool, version in report.tools.items():
            ours[tool].add(version)
    theirs: dict[str, set[str]] = defaultdict(set)
    for report in archived:
        for tool in ours.keys() & report.tools.keys():
            theirs[tool].add(report.tools[tool])
    for tool in sorted(theirs):
        if theirs[tool] != ours[tool]:
            yield ToolDifference(
                tool=tool, archived=tuple(sorted(theirs[tool])), here=tuple(sorted(ours[tool]))
            )
