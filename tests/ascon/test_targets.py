"""Cycle counts and sizes are deterministic, so these hold the firmware to its targets and to the papers."""

import pytest

from tests.ascon.family import target

pytestmark = pytest.mark.slow

PACKETS = ["ipv6", "zigbee"]
LONG_AND_SHORT = [{"message_bytes": 1536}, {"message_bytes": 64}]

# Moura's tables 5.2, 5.6 and 5.8: cycles for ipv6, zigbee and six rounds alone, then bytes of memory.
MOURA = {
    "rv32i": (128_471, 14_385, 719, 1694),
    "zbkb": (107_921, 12_097, 603, 1555),
    "xascon": (60_011, 6825, 299, 1406),
    "zbkb-xascon": (50_979, 5881, 275, 1198),
}


@pytest.fixture
def measure(evaluate):
    def run(metric, **sweep):
        return [each.report.metrics[metric] for each in evaluate(measure="cycles", **sweep)]

    return run


def within(values, limits):
    return all(value <= limit for value, limit in zip(values, limits, strict=True))


@pytest.mark.parametrize(
    ("kernel", "limits"),
    [
        ("rv32i", (125_000, 14_000)),
        ("zbkb", (78_000, 8700)),
        ("xascon", (54_000, 6050)),
        ("zbkb-xascon", (45_500, 5100)),
    ],
)
def test_each_cores_default_meets_its_cycle_target(evaluate, kernel, limits):
    sweep = target("ascon-128", kernel) | {"implementation": None}
    reports = [each.report for each in evaluate(measure="cycles", workload=PACKETS, **sweep)]
    assert [report.implementation for report in reports] == [kernel, kernel]
    assert within([report.metrics["cycles"] for report in reports], limits)


@pytest.mark.parametrize("kernel", MOURA)
def test_size_tuned_code_is_smaller_and_no_slower_than_mouras(measure, kernel):
    sweep = target("ascon-128", f"{kernel}-size") | {"workload": PACKETS}
    assert within(measure("cycles", **sweep), MOURA[kernel][:2])
    assert max(measure("memory_bytes", **sweep)) <= MOURA[kernel][3]


@pytest.mark.parametrize("kernel", MOURA)
def test_mouras_style_lands_near_the_thesis(measure, kernel):
    sweep = target("ascon-128", f"{kernel}-moura")
    if kernel == "zbkb":
        sweep["set"] = {"zbkb.rotate_cycles": 2}  # as Ibex's own rotations, which the thesis used
    assert measure("cycles", workload=PACKETS, **sweep) == pytest.approx(MOURA[kernel][:2], rel=0.1)
    assert measure("cycles", operation="permutation-kernel", **sweep) == pytest.approx(
        [MOURA[kernel][2]], rel=0.03
    )


def test_each_step_of_jellemas_ladder_is_faster_and_near_the_thesis(measure):
    steps = ["jellema-reference", "jellema-big-endian", "jellema-assembly"]
    cycles = measure("cycles", algorithm="ascon-128", implementation=steps, workload={"message_bytes": 4096})
    assert cycles[0] > cycles[1] > cycles[2]
    assert cycles == pytest.approx([701_340, 612_095, 552_076], rel=0.15)


@pytest.mark.parametrize(
    ("algorithm", "limits", "steinegger"),
    [
        ("ascon-128", (2.3, 4.65), (2.2, 4.2)),
        ("ascon-hash", (2.5, 4.6), (2.6, 4.6)),
        ("isap-a-128a", (5.7, 30), (5.2, 29.1)),
    ],
)
def test_ascon_p_meets_its_targets_and_beats_the_paper_on_maxperf(measure, algorithm, limits, steinegger):
    sweep = {"algorithm": algorithm, "workload": LONG_AND_SHORT}
    assert within(measure("cycles_per_byte", extensions=[["xasconp"]], **sweep), limits)
    fast = measure("cycles_per_byte", core="maxperf", extensions=[["xasconp", "ascon-coproc"]], **sweep)
    assert all(ours < theirs for ours, theirs in zip(fast, steinegger, strict=True))


def test_the_co_processors_rounds_hide_behind_the_bus(measure):
    """A word costs two loads, a store and a three-cycle AXI write: 2.25 cycles a byte."""
    long, short = measure("cycles", workload=LONG_AND_SHORT, **target("ascon-128", "coproc"))
    assert (long - short) / (1536 - 64) < 2.4


@pytest.mark.parametrize("implementation", ["portable", "zbkb", "xasconp", "coproc"])
def test_time_does_not_depend_on_the_data(evaluate, implementation):
    sweep = target("ascon-128", implementation) | {"operation": ["encrypt", "decrypt"], "workload": "zigbee"}
    for each in evaluate(measure="cycles", timing_check=2, **sweep):
        assert "timing-no-dependence" in {flag.code for flag in each.report.flags}


def test_the_profile_names_the_phases(evaluate):
    (point,) = evaluate(measure="cycles", workload="zigbee", **target("ascon-128", "rv32i"))
    phases = point.report.breakdowns["cycles_by_phase"]
    # Ten whole blocks of six rounds, at 34 and 80 instructions.
    assert phases["message/sbox"] == 60 * 34
    assert phases["message/linear"] == 60 * 80
    assert {"initialisation", "ad", "message", "tag"} <= set(phases)
