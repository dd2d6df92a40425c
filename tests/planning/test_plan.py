import pytest

from ibex_dse.assets import asset
from ibex_dse.domain.metrics import METRICS
from ibex_dse.domain.step import Outcome
from ibex_dse.domain.study_file import validate_study
from ibex_dse.flow.toolchain import detect
from ibex_dse.planning.expand import expand
from ibex_dse.planning.plan.point import plan, report


@pytest.fixture
def planned(catalog):
    def run(toolchain=None, **sweep):
        (point,) = expand(catalog, validate_study({"sweep": {"algorithm": "ascon-128", **sweep}})).points
        return point, plan(catalog, point, toolchain or detect())

    return run


def changed(before, after):
    return {role for role, step in after.items() if step.key != before[role].key}


@pytest.mark.parametrize(
    ("change", "roles"),
    [
        ({}, set()),
        ({"workload": "ipv6"}, {"simulate", "activity", "energy"}),
        ({"set": {"WaitStates": 1}}, {"simulate", "activity", "energy"}),
        ({"optimisation": "O1"}, {"compile", "simulate", "activity", "energy"}),
        ({"strategy": "speed"}, {"synthesise", "timing", "activity", "energy"}),
        ({"set": {"RegFile": "latch"}}, {"synthesise", "timing", "activity", "energy"}),
        ({"memory_energy": {"read_fj_per_bit": 1, "write_fj_per_bit": 2}}, set()),
    ],
)
def test_a_change_rebuilds_only_the_steps_that_read_it(planned, change, roles):
    assert changed(planned()[1], planned(**change)[1]) == roles


def test_another_clock_on_the_same_netlist_is_priced_again_but_not_replayed(planned):
    before, after = (planned(strategy="speed", clock_mhz=mhz)[1] for mhz in (20, 40))
    assert changed(before, after) == {"energy"}


def test_another_tool_version_never_shares_a_key(planned):
    newer = {**detect(), "compile": {**detect()["compile"], "gcc": "99.1"}}
    assert changed(planned()[1], planned(newer)[1]) == {"compile", "simulate", "activity", "energy"}


def test_a_queued_point_explains_every_metric(planned):
    queued = report(*planned(), {})
    assert queued.status == "queued"
    assert set(queued.metrics.values()) == {None}
    assert set(queued.missing) == set(METRICS)


@pytest.mark.slow
def test_cycles_appear_first_and_nothing_appears_before_the_output_is_checked(evaluate):
    (done,) = evaluate(algorithm="ascon-128", workload="zigbee")
    by_key = {done.plan[role].key: outcome for role, outcome in done.outcomes.items()}

    def with_step(role, outcome):
        return report(done.point, done.plan, by_key | {done.plan[role].key: outcome})

    early = with_step("energy", Outcome(status="running"))
    assert early.status == "running"
    assert early.metrics["cycles"] == done.report.metrics["cycles"]
    assert early.metrics["area_kge"] == done.report.metrics["area_kge"]
    assert (early.metrics["energy_nj"], early.missing["energy_nj"]) == (None, "not measured yet")

    wrong = with_step("simulate", Outcome(status="failed", error="wrong output"))
    assert (wrong.status, wrong.error) == ("failed", "wrong output")
    assert set(wrong.metrics.values()) == {None}


@pytest.mark.slow
def test_derived_metrics_follow_from_the_measured_ones(evaluate):
    (done,) = evaluate(algorithm="ascon-128", workload="zigbee")
    m, clock = done.report.metrics, done.report.clock_mhz
    seconds = m["cycles"] / (clock * 1e6)
    assert m["time_us"] == pytest.approx(seconds * 1e6)
    assert m["cycles_per_byte"] == pytest.approx(m["cycles"] / 86)
    assert m["throughput_mbps"] == pytest.approx(86 * 8 / seconds / 1e6)
    assert m["power_mw"] == pytest.approx(m["energy_core_nj"] * 1e-9 / seconds * 1e3)
    assert m["memory_bytes"] == m["code_bytes"] + m["data_bytes"] + m["stack_bytes"]
    parts = ("core", "imem", "dmem", "memory_leakage")
    assert m["energy_nj"] == pytest.approx(sum(m[f"energy_{part}_nj"] for part in parts))
    assert set(done.report.missing) == {name for name, value in m.items() if value is None}


@pytest.mark.slow
def test_an_empty_message_has_no_cycles_per_byte(evaluate):
    (done,) = evaluate(algorithm="ascon-128", workload={"message_bytes": 0}, measure="cycles")
    assert done.report.metrics["cycles_per_byte"] is None
    assert done.report.missing["cycles_per_byte"] == "the message is empty"


def test_the_docs_list_every_metric():
    page = asset("docs/metrics.md").read_text()
    assert [name for name, each in METRICS.items() if f"`{name}` | {each.unit} |" not in page] == []
