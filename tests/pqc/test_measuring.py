"""The targets for cycles, area and stack, the phases, and the timing check."""

from collections import Counter

import pytest

from ibex_dse.catalog.technologies.install import install
from tests.support.pqc import BOTH_UNITS, core_for

pytestmark = pytest.mark.slow

# In thousands of cycles: plain, and with Zbkb and both units.
TARGETS = {
    ("ml-kem-768", "keygen"): (1120, 260),
    ("ml-kem-768", "encaps"): (1250, 289),
    ("ml-kem-768", "decaps"): (1380, 426),
    ("ml-dsa-44", "keygen"): (2450, 458),
    ("ml-dsa-44", "verify"): (2550, 592),
}
SIGNING = (7000, 1537)


@pytest.fixture
def report(evaluate):
    def run(algorithm, operation, **sweep):
        (point,) = evaluate(algorithm=algorithm, operation=operation, **{"measure": "cycles"} | sweep)
        assert point.report.verification == "model"
        return point.report

    return run


@pytest.mark.parametrize(("algorithm", "operation"), TARGETS)
def test_the_default_firmware_meets_its_target_and_shows_its_phases(report, algorithm, operation):
    for extensions, target in zip(([], BOTH_UNITS), TARGETS[algorithm, operation], strict=True):
        found = report(algorithm, operation, extensions=[extensions])
        assert found.metrics["cycles"] <= 1000 * target
        phases = Counter()
        for name, cycles in found.breakdowns["cycles_by_phase"].items():
            phases[name.partition("/")[0]] += cycles
        named = [phases[name] for name in ("keccak", "ntt", "sampling", "packing", "arithmetic")]
        assert all(named) and sum(named) > 0.96 * found.metrics["cycles"]


def test_signing_meets_its_target_over_the_usual_seeds(report, exhaustive):
    if not exhaustive:
        pytest.skip("only with --exhaustive")
    for extensions, target in zip(([], BOTH_UNITS), SIGNING, strict=True):
        found = report("ml-dsa-44", "sign", extensions=[extensions])
        assert found.over_seeds.runs == 100
        assert found.metrics["cycles"] <= 1000 * target


def test_a_signature_of_five_attempts_is_within_the_target_for_the_mean(report):
    """The usual seeds take fewer on average, so this holds the target at a hundredth of the cost."""
    for extensions, target in zip(([], BOTH_UNITS), SIGNING, strict=True):
        found = report("ml-dsa-44", "sign", extensions=[extensions], workload={"seed": 1})
        assert found.breakdowns["calls_by_function"]["commit"] == 5
        assert found.metrics["cycles"] <= 1000 * target


def test_the_units_add_less_than_26_kge(report, settings, shared, exhaustive, tmp_path):
    if not exhaustive:
        pytest.skip("only with --exhaustive")
    home = settings.model_copy(update={"home": tmp_path})
    install(home, "nangate45", shared / "pdk/nangate45")
    on_nangate = {"settings": home, "technology": "nangate45", "measure": "area"}
    plain, whole = (
        report("ml-kem-768", "keygen", extensions=[each], **on_nangate) for each in ([], BOTH_UNITS)
    )
    assert whole.metrics["area_kge"] - plain.metrics["area_kge"] < 26


def test_each_operation_has_its_own_code_and_the_stack_firmware_takes_little(report):
    fast = [report("ml-kem-768", name, extensions=BOTH_UNITS) for name in ("keygen", "encaps", "decaps")]
    assert fast[0].metrics["code_bytes"] < fast[1].metrics["code_bytes"] < fast[2].metrics["code_bytes"]
    little = {"implementation": "xkeccak-xlattice-stack", "extensions": BOTH_UNITS}
    assert report("ml-kem-1024", "decaps", **little).metrics["stack_bytes"] < 2048
    assert (
        report("ml-dsa-65", "sign-internal", workload={"seed": 0}, **little).metrics["stack_bytes"] < 7 * 1024
    )


@pytest.mark.parametrize("implementation", ["rv32i", "xkeccak-xlattice"])
def test_decapsulation_has_no_secret_branch_and_no_division(report, implementation):
    point = {"implementation": implementation, "extensions": core_for(implementation)}
    found = report("ml-kem-768", "decaps", timing_check=1, **point)
    evidence = found.timing_evidence
    assert (evidence.verdict, evidence.secrets) == ("no-dependence-found", ("key",))
    assert evidence.cycles.runs > 5 and not evidence.cycles.varies
    assert not [
        name for name in found.breakdowns["instructions_by_mnemonic"] if name.startswith(("div", "rem"))
    ]


@pytest.mark.parametrize(("algorithm", "operation"), [("ml-kem-768", "keygen"), ("ml-dsa-44", "keygen")])
def test_what_a_key_makes_public_may_steer_the_code(report, algorithm, operation):
    found = report(algorithm, operation, extensions=BOTH_UNITS, timing_check=1)
    assert found.timing_evidence.verdict == "no-dependence-found"


def test_operations_at_one_seed_fit_together_and_a_wrong_signature_is_refused(report):
    point = {"extensions": BOTH_UNITS}
    keys, sent, received = (
        report("ml-kem-768", name, **point).output_hex for name in ("keygen", "encaps", "decaps")
    )
    assert (len(keys), sent[-64:]) == (2 * (1184 + 2400), received)
    given = {"secret_key": keys[2 * 1184 :], "seed": 5}
    again = report("ml-kem-768", "encaps", workload={"public_key": keys[: 2 * 1184], "seed": 5}, **point)
    assert report("ml-kem-768", "decaps", workload=given, **point).output_hex == again.output_hex[-64:]

    signature = report("ml-dsa-44", "sign", workload={"seed": 1}, **point).output_hex
    right, wrong = (
        report("ml-dsa-44", "verify", workload={"signature": signature, "seed": seed}, **point)
        for seed in (1, 2)
    )
    assert (right.output_hex, wrong.output_hex) == ("", None)
    assert [flag.message for flag in wrong.flags if flag.code == "tag-refused"] == [
        "The firmware refused the signature, so there is no output"
    ]
