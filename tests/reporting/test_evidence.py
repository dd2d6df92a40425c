"""The call tree and the timing findings of a made-up point: on a terminal, in exports and as flags."""

import csv

import pytest

from ibex_dse.cli.measuring.tables import show_points, show_profiles
from ibex_dse.domain.call_tree import CallNode
from ibex_dse.domain.steps.simulate import Profile, SimulateResult, TimingCheck
from ibex_dse.domain.timing_check import CycleRange, Finding, SourcePlace, TimingEvidence
from ibex_dse.planning.plan import timing_check
from ibex_dse.planning.plan.sheet import Sheet
from ibex_dse.reporting.exports.methods import methods_text
from ibex_dse.reporting.exports.table import breakdown_lines, csv_lines
from ibex_dse.reporting.ratios import compare_reports
from tests.support.reports import made_up, points_of

LEAVES = [CallNode(function=f"leaf{n}", depth=2, cycles=n, own_cycles=n, calls=2) for n in range(12, 0, -1)]
TREE = (
    CallNode(function="main", depth=0, cycles=100, own_cycles=2, calls=1),
    CallNode(function="round[0]", depth=1, cycles=98, own_cycles=20, calls=3),
    *LEAVES,
)
FINDING = Finding(
    function="same",
    file="tag.h",
    line=7,
    kind="branch",
    secrets=("key",),
    inlined_into=(SourcePlace(function="verify", file="tag.c", line=20),),
    called_from=(SourcePlace(function="main", file="main.c", line=3),),
    address=0x100400,
    instruction="bne a0,a1,100410",
    instructions=2,
    executions=16,
    observed=True,
)
EVIDENCE = TimingEvidence(
    verdict="dependence-found",
    secrets=("key", "message"),
    inputs=9,
    cycles=CycleRange(runs=5, min=100, max=100),
    refused_cycles=CycleRange(runs=4, min=24, max=219),
    findings=(FINDING,),
)


@pytest.fixture
def points(catalog):
    reports = [made_up(point, cycles=100) for point in points_of(catalog, {"core": ["small", "maxperf"]})]
    shown = {"call_tree": TREE, "timing_evidence": EVIDENCE, "verification": "model"}
    return compare_reports([report.model_copy(update=shown) for report in reports])


def flags_of(**found):
    profile = Profile(functions=(), phases=(), classes={}, mnemonics={}, stalls={})
    sheet = Sheet({})
    timing_check.read(sheet, SimulateResult.model_construct(profile=profile, **found))
    return {flag.code: flag.message for flag in sheet.flags}, sheet.timing


def test_flags_say_what_depends_on_what():
    assert flags_of(timing=EVIDENCE)[0] == {
        "timing-leak": "2 branches depend on the key, the first in same (tag.h:7), "
        "called from main (main.c:3)",
        "timing-varies": "The cycles varied from 24 to 219 over 4 forged messages",
    }


def test_a_stored_check_keeps_its_own_flag_and_gets_no_verdict():
    flags, evidence = flags_of(timing_check=TimingCheck(inputs=9, min_cycles=24, max_cycles=24))
    assert flags == {"timing-constant": "The cycles were the same for 9 inputs of these sizes"}
    assert evidence is None


def test_the_terminal_shows_findings_and_the_costliest_calls(points, capsys):
    show_points(points[:1])
    show_profiles(points[:1], whole=False)
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert {"branch in same (tag.h:7)", "inlined into verify (tag.c:20)"} <= set(lines)
    assert "round[0] 98 98.0% 20 3" in lines
    assert lines[-2:] == ["leaf3 3 3.0% 3 2", "--profile shows 2 more."]


def test_several_points_show_their_trees_only_on_request(points, capsys):
    show_points(points)
    show_profiles(points, whole=False)
    shown = capsys.readouterr().out
    assert (shown.count("branch in same"), shown.count("leaf")) == (2, 0)
    show_profiles(points, whole=True)
    assert capsys.readouterr().out.count("leaf1 ") == 2


def test_exports_hold_the_tree_and_the_findings(points):
    rows = [("study", points[0])]
    (row,) = csv.DictReader(csv_lines(rows))
    assert (row["timing_verdict"], row["timing_findings"]) == ("dependence-found", "branch: same (tag.h:7)")
    parts = {
        (r["metric"], r["by"], r["part"]): int(r["value"]) for r in csv.DictReader(breakdown_lines(rows))
    }
    assert sum(value for key, value in parts.items() if key[:2] == ("cycles", "call_path")) == 100
    assert parts["inclusive_cycles", "call_path", "main;round[0]"] == 98
    assert parts["calls", "call_path", "main;round[0];leaf1"] == 2
    assert parts["executions", "branch_on_secret", FINDING.where] == 16
    assert "followed the secret inputs" in methods_text(points)
