import io
import json

import pandas as pd
import pytest

from ibex_dse.catalog.exports.methods import methods_text
from ibex_dse.catalog.exports.table import COLUMNS, csv_lines, json_lines
from ibex_dse.domain.metrics import METRICS
from ibex_dse.domain.report import PointReport

pytestmark = pytest.mark.slow

HOSTILE = '=1+1 <b>é_&% "x",;\n'


@pytest.fixture(scope="module")
def reports(evaluate):
    return [
        each.report for each in evaluate(algorithm="ascon-128", extensions=[[], ["zbkb"]], workload="zigbee")
    ]


@pytest.mark.parametrize(
    ("flavour", "reading"),
    [("rfc4180", {}), ("spreadsheet", {"sep": ";", "decimal": ",", "encoding": "utf-8-sig"})],
)
def test_the_csv_opens_with_the_very_numbers_and_no_formula(reports, flavour, reading):
    text = "".join(csv_lines(((HOSTILE, report) for report in reports), flavour))
    table = pd.read_csv(io.BytesIO(text.encode()), **reading)
    assert tuple(table.columns) == COLUMNS
    assert list(table["study"]) == [f"'{HOSTILE}"] * 2
    assert list(table["label"]) == ["small", "small+zbkb"]
    for row, report in zip(table.to_dict("records"), reports, strict=True):
        assert {name: None if pd.isna(row[name]) else row[name] for name in METRICS} == report.metrics
        assert row["gcc_version"] == report.tools["gcc"]


def test_the_json_holds_each_report_and_its_standard_names(reports):
    points = json.loads("".join(json_lines((HOSTILE, report) for report in reports)))
    standard = points[0].pop("metrics21")
    assert points[0].pop("study") == HOSTILE
    assert PointReport.model_validate(points[0]) == reports[0]
    assert standard["synth__design__instance__area__stdcell"] == reports[0].metrics["area_um2"]
    assert standard["synth__power__total"] == pytest.approx(reports[0].metrics["power_mw"] / 1000)


def test_the_methods_state_what_lies_behind_these_points_alone(reports, evaluate):
    text = methods_text(reports)
    for fact in (*(reports[0].tools[tool] for tool in ("gcc", "verilator", "yosys")), "osu018", "glitches"):
        assert fact in text
    (cycles_only,) = evaluate(algorithm="ascon-128", workload="zigbee", measure="cycles")
    assert "Yosys" not in methods_text([cycles_only.report])
