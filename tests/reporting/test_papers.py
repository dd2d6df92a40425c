import csv
import re

import pytest

from ibex_dse.catalog.examples import load_examples
from ibex_dse.catalog.published import Paper, load_papers
from ibex_dse.domain.requests import WorkloadRequest
from ibex_dse.domain.study import Study
from ibex_dse.domain.values import digest
from ibex_dse.planning.expand import expand
from ibex_dse.planning.plan.point import unplanned_report
from ibex_dse.reporting.papers import comparison
from ibex_dse.reporting.papers.comparison import compare
from ibex_dse.reporting.papers.formula import Unavailable, measure_needed
from ibex_dse.reporting.papers.markdown import to_markdown
from ibex_dse.search.space import Space


@pytest.mark.parametrize("name", load_examples())
def test_every_example_has_points(catalog, name):
    study = load_examples()[name]
    assert Space(catalog, study).sample if study.search else expand(catalog, study).points


# One change on each kind of input, and the measurements that it leaves as they were.
CHANGES = [
    ({"core": ("opentitan",)}, ()),
    ({"alignment": (1,)}, ()),
    ({"optimisation": ("O1",)}, ()),
    ({"set": {"WaitStates": (1,)}}, ()),
    ({"clock_mhz": (33.0,)}, ("cycles",)),
    ({"clock_gating": (True,)}, ("cycles",)),
    ({"strategy": ("speed",)}, ("cycles",)),
    ({"sram_kib": (64,)}, ("cycles", "area")),
    ({"delays": ("zero",)}, ("cycles", "area")),
    ({"memory_energy": ("cacti-90nm",)}, ("cycles", "area")),
]


def fingerprint(report, measure):
    """A figure that changes with every input on which a real one could depend."""
    core = report.label if measure != "area" else report.label.replace(" WaitStates=1", "")
    call = report.model_dump(
        include={
            "algorithm",
            "operation",
            "implementation",
            "options",
            "optimisation",
            "workload",
            "alignment",
        }
    )
    netlist = report.model_dump(include={"technology", "clock_mhz", "strategy", "clock_gating"})
    energy = report.model_dump(include={"delays", "sram_kib", "memory_energy"})
    inputs = {"cycles": [call], "area": [netlist], "energy": [call, netlist, energy]}[measure]
    return int(digest([core, inputs])[:12], 16)


@pytest.fixture
def cells_of(catalog, monkeypatch):
    """Each cell of a paper, filled from these sweeps, as its measurement and the points that it took."""

    def taken(formula, point, base):
        measure = measure_needed(formula)
        if measure not in point.measure or measure not in base.measure:
            raise Unavailable("not measured")
        if measure == "area" and bool(re.search("luts|ffs", formula)) != (point.technology == "xc7"):
            raise Unavailable("not on this technology")
        if point.technology != base.technology and measure != "cycles":
            raise Unavailable("not on this technology")
        figure = fingerprint(point, measure) + fingerprint(base, measure)
        measures[figure] = measure
        return figure

    def fill(name, sweeps):
        reports = [unplanned_report(point, "done") for point in expand(catalog, Study(sweep=sweeps)).points]
        tables = compare(catalog, load_papers()[name], load_examples()[name], reports).tables
        return {
            (table.name, row.name, column): (measures.get(figure.ours), figure.ours, figure.missing)
            for table in tables
            for row in table.rows
            for column, figure in zip(table.columns, row.figures, strict=True)
        }

    measures = {}
    monkeypatch.setattr(comparison, "evaluate", taken)
    return fill


@pytest.mark.parametrize("name", load_papers())
def test_every_cell_is_about_one_point_of_the_study_or_has_a_stated_reason(cells_of, name):
    study = load_examples()[name]
    assert study.paper == name
    cells = cells_of(name, study.sweep)
    stated = {row.absent for table in load_papers()[name].tables for row in table.rows}
    assert {missing for _, _, missing in cells.values()} <= {None, *stated}
    assert cells_of(name, study.sweep[::-1]) == cells


@pytest.mark.parametrize("name", load_papers())
def test_no_cell_takes_a_point_with_another_input_and_none_is_lost_to_one(cells_of, name):
    own = load_examples()[name].sweep
    cells = cells_of(name, own)
    for change, untouched in CHANGES:
        changed = tuple(
            sweep.model_copy(update=change | {"set": sweep.set | change.get("set", {})}) for sweep in own
        )
        assert cells_of(name, changed + own) == cells, change
        for cell, (_, ours, _) in cells_of(name, changed).items():
            measure, before, _ = cells[cell]
            assert ours == (before if measure in untouched else None), (change, cell)


def test_a_cell_says_how_the_nearest_point_differs(cells_of):
    sweep, _ = load_examples()["jellema"].sweep
    short = sweep.model_copy(update={"workload": (WorkloadRequest(message_bytes=64),)})
    _, ours, missing = cells_of("jellema", (short,))["Figure 11", "Encryption", "Reference"]
    assert (ours, missing) == (None, "the study has no such point: the nearest has 64 B, and not 4096 B")


def test_the_headline_figures_are_those_of_the_papers(shared):
    with (shared / "published.csv").open(newline="") as file:
        wanted = [row for row in csv.DictReader(file) if row["metric"] == "cycles"]
    for row in wanted:
        paper = load_papers()[row["paper"].rpartition("-")[0]]
        figures = {figure for table in paper.tables for each in table.rows for figure in each.published}
        assert int(row["value"]) in figures, row


@pytest.mark.slow
def test_a_table_is_filled_from_the_points_that_it_selects(catalog, evaluate):
    sweep = {"extensions": [[], ["zbkb"]], "workload": ["zigbee", "ipv6"], "measure": "cycles"}
    reports = [each.report for each in evaluate(algorithm="ascon-128", **sweep)]
    plain, zbkb = (each for each in reports if each.workload == "zigbee")
    zigbee = {"workload": "zigbee"}
    rows = [
        {"name": "Cycles", "value": "cycles", "select": zigbee, "published": [1000]},
        {"name": "Speed-up", "value": "base.cycles / cycles", "select": zigbee, "base": {"extensions": ""}},
        {"name": "Phases", "value": 'cycles_by_phase["*"]', "select": zigbee},
        {"name": "Unmeasured", "value": "area_kge", "select": zigbee},
    ]
    columns = [{"name": "Zbkb", "select": {"extensions": "zbkb"}}]
    table = {"name": "T", "title": "t", "why": "w", "columns": columns, "rows": rows}
    own = Study(sweep=sweep | {"algorithm": "ascon-128", "measure": "area"})
    filled = compare(catalog, Paper(citation="c", tables=[table]), own, reports)
    cycles, speed_up, phases, unmeasured = (row.figures[0] for row in filled.tables[0].rows)
    assert (cycles.ours, cycles.ratio) == (zbkb.metrics["cycles"], zbkb.metrics["cycles"] / 1000)
    assert speed_up.ours == plain.metrics["cycles"] / zbkb.metrics["cycles"]
    assert phases.ours == zbkb.metrics["cycles"]
    assert (unmeasured.ours, unmeasured.missing) == (None, zbkb.missing["area_kge"])
    assert f"{zbkb.metrics['cycles']:,}" in to_markdown(filled)
