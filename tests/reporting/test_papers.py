import csv

import pytest

from ibex_dse.catalog.examples import load_examples
from ibex_dse.catalog.published import Paper, load_papers
from ibex_dse.flow.toolchain import detect
from ibex_dse.planning.expand import expand
from ibex_dse.planning.plan.point import plan, report
from ibex_dse.reporting.papers.comparison import compare
from ibex_dse.reporting.papers.markdown import to_markdown


@pytest.mark.parametrize("name", load_examples())
def test_every_example_has_points(catalog, name):
    assert expand(catalog, load_examples()[name]).points


@pytest.mark.parametrize("name", load_papers())
def test_every_figure_has_its_point_in_the_study_or_a_stated_reason(catalog, name):
    paper, study = load_papers()[name], load_examples()[name]
    assert study.paper == name
    queued = [report(point, plan(catalog, point, detect()), {}) for point in expand(catalog, study).points]
    for table in compare(paper, queued).tables:
        for row in table.rows:
            assert "the study has no such point" not in [each.missing for each in row.figures], (
                table.name,
                row.name,
            )


def test_the_headline_figures_are_those_of_the_papers(shared):
    with (shared / "published.csv").open(newline="") as file:
        wanted = [row for row in csv.DictReader(file) if row["metric"] == "cycles"]
    for row in wanted:
        paper = load_papers()[row["paper"].rpartition("-")[0]]
        figures = {figure for table in paper.tables for each in table.rows for figure in each.published}
        assert int(row["value"]) in figures, row


@pytest.mark.slow
def test_a_table_is_filled_from_the_points_that_it_selects(evaluate):
    sweep = {"extensions": [[], ["zbkb"]], "workload": ["zigbee", "ipv6"], "measure": "cycles"}
    reports = [each.report for each in evaluate(algorithm="ascon-128", **sweep)]
    plain, zbkb = (each for each in reports if each.workload == "zigbee")
    zigbee = {"workload": "zigbee"}
    rows = [
        {"name": "Cycles", "value": "cycles", "select": zigbee, "published": [1000]},
        {"name": "Speed-up", "value": "base.cycles / cycles", "select": zigbee, "base": {"extensions": ""}},
        {"name": "Phases", "value": 'cycles_by_phase["*"]', "select": zigbee},
        {"name": "Unmeasured", "value": "area_kge", "select": zigbee},
        {"name": "Ambiguous", "value": "cycles"},
    ]
    columns = [{"name": "Zbkb", "select": {"extensions": "zbkb"}}]
    table = {"name": "T", "title": "t", "why": "w", "columns": columns, "rows": rows}
    comparison = compare(Paper(citation="c", tables=[table]), reports)
    cycles, speed_up, phases, unmeasured, ambiguous = (row.figures[0] for row in comparison.tables[0].rows)
    assert (cycles.ours, cycles.ratio) == (zbkb.metrics["cycles"], zbkb.metrics["cycles"] / 1000)
    assert speed_up.ours == plain.metrics["cycles"] / zbkb.metrics["cycles"]
    assert phases.ours == zbkb.metrics["cycles"]
    assert (unmeasured.ours, unmeasured.missing) == (None, zbkb.missing["area_kge"])
    assert (ambiguous.ours, "several points" in ambiguous.missing) == (None, True)
    assert f"{zbkb.metrics['cycles']:,}" in to_markdown(comparison)
