"""Cycle counts on `small` are deterministic, so the figures that the firmware is tuned to are held here."""

import pytest

from tests.support.aes_chacha import EXTENSIONS

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("algorithm", "call", "plain", "implementation", "extended"),
    [
        ("sha-256", {"operation": "compression"}, 3_800, "zknh", 1_800),
        ("sha-512", {"operation": "compression"}, 12_500, "zknh", 7_500),
        ("sha3-256", {"operation": "permutation"}, 16_000, "zbkb", 13_000),
        (
            "aes-128-gcm",
            {"workload": "ipv6", "operation": ["encrypt", "decrypt"]},
            260_000,
            "zbkc-zkne",
            36_000,
        ),
    ],
)
def test_cycles_without_and_with_extensions(evaluate, algorithm, call, plain, implementation, extended):
    def most(**sweep):
        points = evaluate(algorithm=algorithm, measure="cycles", **call, **sweep)
        return max(point.report.metrics["cycles"] for point in points)

    assert most() <= plain
    assert most(extensions=EXTENSIONS, implementation=implementation) <= extended
    assert most(extensions=EXTENSIONS) <= extended


@pytest.mark.parametrize("algorithm", ["sha-256", "sha-512", "sha3-256", "aes-128-gcm"])
def test_the_default_is_the_fastest_and_what_is_tuned_for_size_is_the_smallest(evaluate, algorithm):
    sweep = {"algorithm": algorithm, "implementation": "all", "workload": {"message_bytes": 200}}
    metrics = {each.point.implementation: each.report.metrics for each in evaluate(**sweep, measure="cycles")}
    assert min(metrics, key=lambda name: metrics[name]["cycles"]) == next(iter(metrics))
    assert min(metrics, key=lambda name: metrics[name]["memory_bytes"]) == "rv32i-size"


@pytest.mark.parametrize(("algorithm", "implementation"), [("sha-512", "rv32i"), ("sha3-256", "rv32i")])
def test_hashing_does_not_depend_on_the_message(evaluate, algorithm, implementation):
    (point,) = evaluate(algorithm=algorithm, implementation=implementation, timing_check=1, measure="cycles")
    assert point.report.timing_evidence.verdict == "no-dependence-found"
