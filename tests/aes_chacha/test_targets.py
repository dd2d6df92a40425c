"""Cycle counts on `small` are deterministic, so the figures that the firmware is tuned to are held here."""

import pytest

from tests.support.aes_chacha import EXTENSIONS

pytestmark = pytest.mark.slow

CCM, CHACHA = "aes-128-ccm", "chacha20-poly1305"


@pytest.fixture
def measure(evaluate):
    def run(algorithm, implementation, metric="cycles", **sweep):
        sweep |= {"algorithm": algorithm, "implementation": implementation, "extensions": EXTENSIONS}
        return [each.report.metrics[metric] for each in evaluate(**sweep, measure="cycles")]

    return run


@pytest.mark.parametrize(
    ("algorithm", "implementation", "ipv6", "zigbee"),
    [
        (CCM, "ttable", 162_000, 18_100),
        (CCM, "zkne", 37_500, 4_900),
        (CHACHA, "rv32i", 59_500, 8_700),
        (CHACHA, "zbkb", 45_500, 6_700),
    ],
)
def test_tuned_aead(measure, algorithm, implementation, ipv6, zigbee):
    long, short = measure(algorithm, implementation, workload=["ipv6", "zigbee"])
    assert long <= ipv6
    assert short <= zigbee


@pytest.mark.parametrize(
    ("implementation", "memory", "ipv6", "zigbee"),
    [("rv32i-size", 2_437, 2_171_290, 218_582), ("zkne-size", 1_563, 107_176, 11_119)],
)
def test_size_tuned_ccm_beats_mouras_memory_and_cycles(measure, implementation, memory, ipv6, zigbee):
    long, short = measure(CCM, implementation, workload=["ipv6", "zigbee"])
    assert long <= ipv6
    assert short <= zigbee
    assert max(measure(CCM, implementation, "memory_bytes", workload=["ipv6", "zigbee"])) <= memory


@pytest.mark.parametrize(
    ("algorithm", "implementation", "published"),
    [
        (CCM, "rv32i-moura", 2_171_290),
        (CCM, "zkne-moura", 107_176),
        (CHACHA, "rv32i-moura", 129_660),
        (CHACHA, "zbkb-moura", 122_940),
    ],
)
def test_mouras_style_lands_near_the_thesis(measure, algorithm, implementation, published):
    assert measure(algorithm, implementation, workload="ipv6") == [pytest.approx(published, rel=0.07)]


@pytest.mark.parametrize(("implementation", "block"), [("ooijen-opt2", 1_149), ("ttable", 1_121)])
def test_t_tables_meet_van_ooijens_figures(measure, implementation, block):
    limits = {"encrypt-keyed": block, "decrypt-keyed": 1_142, "key-schedule": 424}
    for operation, limit in (limits | {"decrypt-key-schedule": 2_051}).items():
        assert measure("aes-128", implementation, operation=operation)[0] <= limit, operation
    long = {"workload": {"message_bytes": 256 * 16}, "operation": "encrypt-keyed"}
    assert measure("aes-128-cbc", implementation, **long)[0] <= 256 * 1_092
    assert measure("aes-128-ctr", implementation, **long)[0] <= 256 * 990


def test_van_ooijens_versions_land_near_the_thesis(measure):
    cycles = measure("aes-128", ["ooijen-opt0", "ooijen-opt1", "ooijen-opt2"], operation="encrypt-keyed")
    assert cycles == pytest.approx([1_384, 1_189, 1_149], rel=0.05)


@pytest.mark.parametrize(
    ("algorithm", "implementation", "has_tables"),
    [(CCM, "zkne", False), (CCM, "ttable", True), (CCM, "rv32i-size", True), (CHACHA, "zbkb", False)],
)
def test_only_table_look_ups_depend_on_secrets(evaluate, algorithm, implementation, has_tables):
    sweep = {"algorithm": algorithm, "implementation": implementation, "extensions": EXTENSIONS}
    sweep |= {"operation": ["encrypt", "decrypt"], "workload": "zigbee"}
    for point in evaluate(**sweep, timing_check=2, measure="cycles"):
        evidence = point.report.timing_evidence
        assert evidence.verdict == ("dependence-found" if has_tables else "no-dependence-found")
        assert all(finding.kind == "load" and finding.line for finding in evidence.findings)
        assert not evidence.cycles.varies
