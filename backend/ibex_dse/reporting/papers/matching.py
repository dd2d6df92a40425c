"""Finds the points that a paper's cell is about.

A cell's `select` names only what sets it apart within the paper's own study. That study says all the rest, so
a point fills the cell only if it equals one of that study's points in every input that the figure depends on.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.published import Selector
from ibex_dse.catalog.technologies.memory import OWN
from ibex_dse.domain.axes import AXES
from ibex_dse.domain.measure import Measure
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.study import Study
from ibex_dse.domain.technology import DEFAULT_SRAM_KIB, Technology
from ibex_dse.domain.values import Cell
from ibex_dse.planning.expand import expand
from ibex_dse.planning.plan.point import unplanned_report
from ibex_dse.reporting import inputs
from ibex_dse.reporting.papers.formula import Unavailable
from ibex_dse.reporting.rows import input_cells
from ibex_dse.reporting.subjects import subject_of

# How carefully a figure was measured is no input of a paper's cell. Nor are the compiler's defaults, which
# firmware in a paper's style never takes.
_FREE = ("repeats", "library_version", "method_version", "compiler_defaults")


@dataclass(frozen=True)
class _Described:
    report: PointReport
    cells: dict[str, Cell]
    values: inputs.Values


class Matcher:
    def __init__(
        self, catalog: Catalog, study: Study, preferred: str | None, reports: Iterable[PointReport]
    ) -> None:
        """`study` is the paper's own. One technology fills all the tables: `preferred`, or else the first."""
        # A routed point's figures are of another method.
        estimates = [report for report in reports if report.effort is None]
        self.technology = _technology(catalog, study, preferred, estimates)
        self._ours = [self._describe(report) for report in _on_one_library_each(estimates)]
        with_it = catalog.model_copy(
            update={"technologies": catalog.technologies | {self.technology.name: self.technology}}
        )
        wanted = expand(with_it, study.on_technology(self.technology.name)).points
        self._wanted = [self._describe(unplanned_report(point, "queued")) for point in wanted]
        self._by_inputs: dict[Measure, dict[frozenset[tuple[str, str]], list[PointReport]]] = {}

    def matching(self, selector: Selector, measure: Measure) -> list[PointReport]:
        """`measure` is the furthest measurement that the figure needs."""
        wanted = [
            _decisive(each.values, measure)
            for each in self._wanted
            if selector.items() <= each.cells.items() and measure in each.report.measure
        ]
        by_inputs = self._index(measure)
        found = [report for key in dict.fromkeys(wanted) for report in by_inputs.get(key, ())]
        if not found:
            raise Unavailable(f"the study has no such point{self._nearest(selector, wanted, measure)}")
        return found

    def _index(self, measure: Measure) -> dict[frozenset[tuple[str, str]], list[PointReport]]:
        if measure not in self._by_inputs:
            index = self._by_inputs[measure] = {}
            for each in self._ours:
                index.setdefault(_decisive(each.values, measure), []).append(each.report)
        return self._by_inputs[measure]

    def _nearest(
        self, selector: Selector, wanted: Sequence[frozenset[tuple[str, str]]], measure: Measure
    ) -> str:
        selected = [each for each in self._ours if selector.items() <= each.cells.items()]
        if not selected or not wanted:
            return ""
        if all(measure not in each.report.measure for each in selected):
            return f" with its {measure} measured"
        pairs = ((dict(_decisive(each.values, measure)), dict(key)) for each in selected for key in wanted)
        ours, theirs = min(pairs, key=lambda pair: len(inputs.differing(*pair)))
        names = inputs.differing(ours, theirs)
        if not names:
            return f" with its {measure} measured"
        has, lacks = (inputs.contrast_of(values, names) for values in (ours, theirs))
        return f": the nearest has {has}, and not {lacks}"

    def _describe(self, report: PointReport) -> _Described:
        cells, values = input_cells(report), dict(subject_of(0, report).values)
        if report.sram_grown:
            values["sram_kib"] = str(DEFAULT_SRAM_KIB)
        if "energy" in report.measure and report.memory_energy in (None, self.technology.memory_energy):
            cells["memory_energy"] = values["memory_energy"] = OWN
        # Every cycle timed gives the same figure as a sample, and the first method had no delays to choose.
        if report.delays == "every-cycle" or (report.delays and report.method_version == 1):
            values["delays"] = "timed"
        return _Described(report, cells, values)


def _technology(
    catalog: Catalog, study: Study, preferred: str | None, reports: Sequence[PointReport]
) -> Technology:
    """One that has been removed since is stood in for, with the clock that its first point has."""
    stated = {name for sweep in study.sweep for name in sweep.technology or ()}
    clocks: dict[str, float] = {}
    for report in reports:
        if report.method and report.technology not in stated:
            clocks.setdefault(report.technology, report.clock_mhz)
    name = preferred if preferred in clocks else next(iter(clocks), catalog.default_technology)
    known = catalog.technologies.get(name) or Technology(
        name=name, title=name, help="", clock_mhz=clocks.get(name, 1)
    )
    return known.model_copy(update={"installed": True, "no_energy": None, "version": None})


def _on_one_library_each(reports: Sequence[PointReport]) -> list[PointReport]:
    """Of several libraries with one name, the first."""
    first: dict[str, str] = {}
    return [
        each
        for each in reports
        if not (each.method and each.library_version)
        or first.setdefault(each.technology, each.library_version) == each.library_version
    ]


def _decisive(values: inputs.Values, measure: Measure) -> frozenset[tuple[str, str]]:
    return frozenset((name, value) for name, value in values.items() if _decides(name, measure))


def _decides(name: str, measure: Measure) -> bool:
    described = inputs.describe(name)
    if described.role == "extent" or described.detail_of or name in _FREE:
        return False
    if described.only_with == "energy" or name == "sram_kib":
        return measure == "energy"
    return measure != "cycles" or name not in AXES or AXES[name].part != "technology"
