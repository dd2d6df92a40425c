import io
import json
import re
import subprocess

import pandas as pd
import pytest

from ibex_dse.assets import asset
from ibex_dse.domain.compared import ComparedPoint
from ibex_dse.reporting.exports.latex import latex_table
from ibex_dse.reporting.exports.methods import methods_text
from ibex_dse.reporting.exports.table import breakdown_lines, csv_lines, json_lines
from ibex_dse.reporting.ratios import compare_reports

pytestmark = pytest.mark.slow

HOSTILE = '=1+1 <b>é_&% "x",;\n'


@pytest.fixture(scope="module")
def reports(evaluate):
    measured = evaluate(algorithm="ascon-128", extensions=[[], ["zbkb"]], workload="zigbee")
    return compare_reports([each.report for each in measured])


def documented(heading):
    """The names in the first column of the table under a heading of docs/metrics.md."""
    section = asset("docs/metrics.md").read_text().partition(f"## {heading}\n")[2].partition("\n## ")[0]
    return [
        name for cell in re.findall(r"^\| (`.*?) \|", section, re.M) for name in re.findall(r"`(\w+)`", cell)
    ]


def test_the_csv_has_the_columns_that_the_docs_name(reports):
    header = next(csv_lines([])).strip().split(",")
    metrics = documented("The metrics")
    estimates = [
        name for name in header if name.removeprefix("estimated_") in metrics and name not in metrics
    ]
    assert sorted(header) == sorted({*documented("CSV"), *metrics, *estimates})
    assert {"estimated_area_um2", "estimated_energy_nj"} <= set(estimates)


@pytest.mark.parametrize(
    ("flavour", "reading"),
    [("rfc4180", {}), ("spreadsheet", {"sep": ";", "decimal": ",", "encoding": "utf-8-sig"})],
)
def test_the_csv_opens_with_the_very_numbers_and_no_formula(reports, flavour, reading):
    text = "".join(csv_lines(((HOSTILE, report) for report in reports), flavour))
    table = pd.read_csv(io.BytesIO(text.encode()), **reading)
    assert list(table["study"]) == [f"'{HOSTILE}"] * 2
    assert list(table["label"]) == ["small", "small+zbkb"]
    assert (list(table["point"]), list(table["baseline"])) == ([1, 2], [1, 1])
    assert table["baseline_differs"][1] == "extensions=none | implementation=rv32i"
    assert table["speed_up"][1] == pytest.approx(table["cycles"][0] / table["cycles"][1])
    assert table["energy_saved"][1] == pytest.approx(1 - table["energy_nj"][1] / table["energy_nj"][0])
    for row, report in zip(table.to_dict("records"), reports, strict=True):
        assert {name: None if pd.isna(row[name]) else row[name] for name in report.metrics} == report.metrics
        assert row["gcc_version"] == report.tools["gcc"]


def test_the_json_holds_each_report_and_its_standard_names(reports):
    points = json.loads("".join(json_lines((HOSTILE, report) for report in reports)))
    standard = points[0].pop("metrics21")
    assert points[0].pop("study") == HOSTILE
    assert ComparedPoint.model_validate(points[0]).model_dump() == reports[0].model_dump()
    assert standard["synth__design__instance__area__stdcell"] == reports[0].metrics["area_um2"]
    assert standard["synth__power__total"] == pytest.approx(reports[0].metrics["power_mw"] / 1000)


def test_the_methods_state_what_lies_behind_these_points_alone(reports, evaluate):
    text = methods_text(reports)
    for fact in (*(reports[0].tools[tool] for tool in ("gcc", "verilator", "yosys")), "osu018", "glitches"):
        assert fact in text
    (cycles_only,) = evaluate(algorithm="ascon-128", workload="zigbee", measure="cycles")
    assert "Yosys" not in methods_text([cycles_only.report])


def test_the_parts_of_the_tidy_breakdowns_add_up_to_their_metrics(reports):
    table = pd.read_csv(io.StringIO("".join(breakdown_lines(("A study", report) for report in reports))))
    totals = table.groupby(["point", "metric", "by"])["value"].sum()
    for report in reports:
        for metric, by in (("area_kge", "block"), ("energy_nj", "kind"), ("cycles", "function")):
            assert totals[report.point, metric, by] == pytest.approx(report.metrics[metric])


@pytest.mark.parametrize("copies", [1, 30], ids=["float", "longtable"])
def test_the_latex_table_compiles_names_its_baseline_and_runs_no_text(reports, copies, tmp_path):
    title = r"\input{x} 50% & é_ß 日 [*]"
    table = latex_table(
        title, [("", report) for report in reports] * copies, ["extensions", "speed_up", "luts"]
    )
    packages = r"\usepackage{booktabs,graphicx,longtable}"
    (tmp_path / "t.tex").write_bytes(
        rf"\documentclass{{article}}{packages}\begin{{document}}{table}\end{{document}}".encode("ascii")
    )
    subprocess.run(["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, check=True, capture_output=True)
    shown = subprocess.run(
        ["pdftotext", "-layout", "t.pdf", "-"], cwd=tmp_path, capture_output=True, text=True
    )
    text = " ".join(shown.stdout.split())
    for words in (
        "input{x} 50% &",
        "(U+65E5)",
        "zigbee",
        "osu018",
        "1.60",
        "#1",
        "differs only in this: no extension",
        "not an FPGA",
    ):
        assert words in text
