"""The cases that the dashboard's copy of these rules is held to as well."""

import json
from pathlib import Path

import pytest

from ibex_dse.domain.compared import Question
from ibex_dse.domain.metrics import METRICS
from ibex_dse.reporting.baselines import Choice
from ibex_dse.reporting.best import find_best
from ibex_dse.reporting.fronts import find_fronts
from ibex_dse.reporting.quantities import QUANTITIES
from ibex_dse.reporting.ratios import baseline_text, compare_all
from ibex_dse.reporting.subjects import subject_of_row

SHARED = json.loads(Path(__file__).with_name("cases.json").read_text(encoding="utf-8"))
EMPTY = {"extensions": [], "parameters": {}, "options": {}, "flags": [], "spread": {}, "method": None}


def subject(number, point):
    inputs = SHARED["usual"] | point["inputs"]
    row = EMPTY | point
    row["inputs"] = {name: value for name, value in inputs.items() if name not in point.get("lacks", ())}
    row["missing"] = {name: "not measured" for name in METRICS if name not in point["metrics"]}
    return subject_of_row(number, point.get("status", "done"), row)


@pytest.mark.parametrize("case", SHARED["cases"], ids=lambda case: case["name"])
def test_case(case):
    subjects = [subject(number, point) for number, point in enumerate(case["points"], start=1)]
    choice = Choice(**case.get("choice", {}))
    compared = {str(each.point): each for each in compare_all(subjects, choice)}

    assert [each.baseline for each in compared.values()] == case["baselines"]
    for point, text in case.get("texts", {}).items():
        assert baseline_text(compared[point]) == text
    for point, differs in case.get("differs", {}).items():
        assert compared[point].baseline_differs == differs
    for point, ratios in case.get("ratios", {}).items():
        assert {name: getattr(compared[point], name) for name in ratios} == pytest.approx(ratios)
    for point, reasons in case.get("reasons", {}).items():
        assert {name: compared[point].missing_ratios[name] for name in reasons} == reasons
    for point, spreads in case.get("spreads", {}).items():
        found = compared[point].model_dump(mode="json")["ratio_spread"]
        assert {name: found.get(name) for name in spreads} == spreads
    for asked in case.get("fronts", ()):
        objectives = [QUANTITIES[name] for name in asked["over"]]
        fronts = find_fronts(subjects, objectives, asked.get("across", ()), choice)
        assert [each.model_dump(mode="json") for each in fronts] == asked["fronts"]
    for asked in case.get("best", ()):
        question = Question(goal=asked["goal"], limits=asked["limits"], understood="")
        answers = find_best(subjects, question, asked.get("across", ()), choice)
        assert [each.model_dump() for each in answers] == asked["answers"]
