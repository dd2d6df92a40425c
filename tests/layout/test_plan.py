"""Which steps a layout needs, and how their recorded results become a report. No tool runs."""

import csv
import json
from collections import Counter
from pathlib import Path

import pytest

from ibex_dse.domain.errors import InputError
from ibex_dse.domain.metrics import METRICS, REPLACED_BY_LAYOUT
from ibex_dse.domain.stages import LAYOUT_KINDS, STAGES, flow_order
from ibex_dse.domain.step import Outcome
from ibex_dse.domain.study_file import validate_study
from ibex_dse.flow.toolchain import kinds
from ibex_dse.planning.expand import expand
from ibex_dse.planning.plan.point import plan, report
from ibex_dse.reporting.exports.command import repeat_command
from ibex_dse.reporting.exports.methods import methods_text
from ibex_dse.reporting.exports.table import csv_lines, json_lines
from ibex_dse.reporting.ratios import compare_reports

TOOLS = {kind: {"openroad": "4f93607760"} if kind in LAYOUT_KINDS else {kind: "1"} for kind in kinds()}
RESULTS = json.loads((Path(__file__).with_name("recorded") / "results.json").read_text())


@pytest.fixture(scope="module")
def catalog(catalog):
    """With nangate45 as if installed; planning reads none of its files."""
    shipped, osu = catalog.technologies["nangate45"], catalog.technologies["osu018"]
    files = {"library": osu.library, "power_liberty": osu.power_liberty, "extraction": osu.library.lef[0]}
    ready = {"nangate45": shipped.model_copy(update=files | {"installed": True})}
    return catalog.model_copy(update={"technologies": catalog.technologies | ready})


@pytest.fixture
def points(catalog):
    usual = {"algorithm": "ascon-128", "workload": "zigbee", "technology": "nangate45", "measure": "layout"}
    return lambda **sweep: expand(catalog, validate_study({"sweep": usual | sweep})).points


@pytest.fixture
def reported(catalog, points):
    """The recorded point, with the outcomes of some roles changed."""

    def read(**changes):
        (point,) = points(effort="detailed")
        steps = plan(catalog, point, TOOLS)
        outcomes = {role: Outcome(status="done", result=RESULTS.get(role, {})) for role in steps} | changes
        return report(point, steps, {steps[role].key: outcome for role, outcome in outcomes.items()})

    return read


@pytest.mark.parametrize(
    ("sweep", "counts"),
    [
        ({"workload": ["zigbee", "ipv6"]}, {"floorplan": 1, "signoff": 1, "activity": 4, "energy": 4}),
        ({"effort": ["global", "detailed"]}, {"global_route": 1, "detailed_route": 1, "signoff": 2}),
        ({"utilisation": [50, 70]}, {"synthesise": 1, "floorplan": 2, "detailed_route": 0}),
        ({"layout_seed": [0, 1, 2]}, {"power_grid": 1, "place": 3, "fmax_search": 0}),
        ({"clock_mhz": [200, 300], "strategy": "speed", "fmax_search": True}, {"place": 2, "fmax_search": 1}),
    ],
)
def test_points_share_the_stages_that_they_do_not_differ_in(catalog, points, sweep, counts):
    steps = {step.key: step.kind for each in points(**sweep) for step in plan(catalog, each, TOOLS).values()}
    assert {kind: Counter(steps.values())[kind] for kind in counts} == counts


@pytest.mark.parametrize(
    ("sweep", "cause"),
    [
        ({"technology": "osu018"}, "osu018 has no physical settings"),
        ({"technology": "xc7"}, "xc7 is an FPGA"),
        ({"technology": "sky130hd"}, "ibex-dse tech install sky130hd"),
        ({"utilisation": 0.6}, "write 60, not 0.6"),
        ({"utilization": 100}, "at most 99"),
        ({"effort": "detail"}, "detailed"),
        ({"measure": "area", "effort": "detailed"}, "name layout among the measurements"),
    ],
)
def test_what_cannot_be_laid_out_is_refused(points, sweep, cause):
    with pytest.raises(InputError, match=cause):
        points(**sweep)


def test_each_step_is_brought_by_the_measure_that_its_stage_declares(catalog, points):
    sweeps = {measure: {"measure": measure} for measure in ("cycles", "area", "energy", "layout")}
    sweeps["layout"] |= {"effort": "detailed", "fmax_search": True}
    before = set()
    for measure, sweep in sweeps.items():
        planned = {step.kind for step in plan(catalog, *points(**sweep), TOOLS).values()}
        assert {STAGES[kind].measure for kind in planned - before} == {measure}
        before = planned
    assert before >= set(LAYOUT_KINDS)


def test_the_flow_order_puts_each_step_after_those_that_it_needs(catalog, points):
    steps = plan(catalog, *points(effort="detailed", fmax_search=True), TOOLS)
    for role, step in steps.items():
        assert all(flow_order(steps[need].kind) < flow_order(step.kind) for need in step.needs), role


def test_routed_energy_prices_a_replay_of_the_routed_netlist(catalog, points):
    steps = plan(catalog, *points(), TOOLS)
    assert steps["routed-energy"].needs.keys() == {"signoff", "routed-activity"}
    assert steps["routed-activity"].needs.keys() == {"verilate", "compile", "simulate", "signoff", "gatesim"}


def test_a_machine_without_openroad_says_how_to_name_it(catalog, points):
    plain = {kind: tools for kind, tools in TOOLS.items() if kind not in LAYOUT_KINDS}
    with pytest.raises(InputError, match="layout needs OpenROAD: put it on PATH, or set IBEX_DSE_OPENROAD"):
        plan(catalog, *points(), plain)


def test_a_routed_point_has_the_layouts_figures_and_the_estimates_beside_them(reported):
    routed, waiting = reported(), reported(signoff=Outcome(status="running"))
    assert (routed.status, routed.method, routed.flags) == ("done", "routed", ())
    # The recording has no glitches.
    replaced = {name for name in REPLACED_BY_LAYOUT if not METRICS[name].of_device} - {"energy_glitch_nj"}
    assert routed.estimates == {name: waiting.metrics[name] for name in replaced}
    changed = {name for name, value in routed.metrics.items() if value != waiting.metrics[name]}
    only_in_layouts = {name for name, metric in METRICS.items() if metric.measure == "layout"}
    assert changed == {*replaced, *only_in_layouts} - {"closed_mhz", "energy_error_nj"}
    for name, parts in routed.breakdowns.items():
        if name.startswith(("area", "energy")):
            assert sum(parts.values()) == pytest.approx(routed.metrics[name.partition("_by_")[0]])
            assert not any("estimated" in part for part in parts)


def test_results_that_an_earlier_release_stored_are_not_reported_as_todays(reported):
    assert (reported().method_version, reported().wires) == (1, None)


@pytest.mark.parametrize("role", ["signoff", "routed-energy"])
@pytest.mark.parametrize("status", ["queued", "running", "failed", "cancelled"])
def test_an_estimate_is_never_shown_as_routed(reported, role, status):
    point = reported(**{role: Outcome(status=status)})
    assert (point.method, point.estimates, point.metrics["die_area_um2"]) == ("synthesis-estimate", {}, None)
    assert point.metrics["area_um2"] == pytest.approx(sum(RESULTS["synthesise"]["block_area_um2"].values()))
    assert "OpenROAD" not in methods_text([point])


def test_rule_violations_are_flagged(reported):
    point = reported(signoff=Outcome(status="done", result=RESULTS["signoff"] | {"rule_violations": 3}))
    assert [flag.code for flag in point.flags] == ["rule-violations"]


def test_exports_tell_routed_from_estimated(reported, points, catalog):
    (point,) = compare_reports([reported()])
    (row,) = csv.DictReader(csv_lines([("a study", point)]))
    assert (row["method"], row["effort"], row["openroad_version"]) == ("routed", "detailed", "4f93607760")
    assert (float(row["fmax_mhz"]), float(row["estimated_fmax_mhz"])) == (
        point.metrics["fmax_mhz"],
        point.estimates["fmax_mhz"],
    )
    (standard,) = (each["metrics21"] for each in json.loads("".join(json_lines([("a study", point)]))))
    assert standard["finish__design__instance__area__stdcell"] == point.metrics["area_um2"]
    assert standard["synth__design__instance__area__stdcell"] == point.estimates["area_um2"]
    text = methods_text([point])
    assert "OpenROAD 4f93607760" in text and "extracted after detailed routing" in text
    assert "estimate" not in text
    command = repeat_command(catalog, *points(utilisation=70, fmax_search=True))
    assert "--utilisation 70 --fmax-search --measure cycles,area,energy,layout" in command


def test_a_routed_device_has_only_estimates_until_each_of_its_runs_is_routed(catalog, reported):
    calls = [
        {"algorithm": "ascon-128", "workload": workload, "per_second": 2} for workload in ("zigbee", "ipv6")
    ]
    sweep = {"technology": "nangate45", "measure": "layout", "effort": "detailed"}
    (point,) = expand(catalog, validate_study({"scenario": {"calls": calls}, "sweep": sweep})).points
    steps = plan(catalog, point, TOOLS)
    results = RESULTS | {"symbols": {"hashes": {}, "whole": ""}}
    for role in ("energy", "routed-energy"):
        results[role] = RESULTS[role] | {"trace": {"bin_cycles": 1, "power_mw": [9, 0.5, 0.5, 9]}}
    outcomes = {
        step.key: Outcome(status="done", result=results.get(role.partition(":")[0], {}))
        for role, step in steps.items()
    }
    routed = report(point, steps, outcomes)
    waiting = report(point, steps, outcomes | {steps["routed-energy:idle"].key: Outcome(status="running")})
    assert (routed.method, waiting.method) == ("routed", "synthesis-estimate")
    assert routed.estimates["average_power_uw"] == waiting.metrics["average_power_uw"]
    assert routed.estimates["area_kge"] == waiting.metrics["area_kge"]
    assert routed.device.calls[0].metrics["energy_nj"] == reported().metrics["energy_nj"]
    assert routed.metrics["average_power_uw"] != waiting.metrics["average_power_uw"]
