"""Named inputs: what a workload may give, what is made for it, and how signing gets its seeds."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from ibex_dse.cli.measuring.axis_flags import sweep_from
from ibex_dse.domain.errors import InputError, StepError
from ibex_dse.domain.inputs import Inputs
from ibex_dse.domain.study_file import validate_study
from ibex_dse.flow.models import ml_dsa
from ibex_dse.flow.simulation import reference
from ibex_dse.flow.simulation.nist_random import NistRandom
from ibex_dse.planning.expand import count_points, expand
from ibex_dse.planning.plan.simulation import simulate_spec
from ibex_dse.planning.restate import as_sweep
from ibex_dse.reporting.exports.command import repeat_command

SIGN = {"algorithm": "ml-dsa-44", "operation": "sign"}


@pytest.fixture
def points(catalog):
    return lambda **sweep: expand(catalog, validate_study({"sweep": sweep})).points


@pytest.fixture
def case(catalog, points):
    def make(algorithm, operation, **workload):
        (point,) = points(algorithm=algorithm, operation=operation, workload={"seed": 0} | workload)
        spec = simulate_spec(catalog, point)
        return reference.make_case(spec, reference.make_inputs(spec, spec.workload))

    return make


@pytest.mark.parametrize(
    ("algorithm", "operation", "workload", "cause"),
    [
        ("ml-kem-768", "encaps", {"public_key": "00" * 800}, "must have 1184 bytes, not 800"),
        (
            "ml-kem-768",
            "decaps",
            {"key_seed": "00" * 64},
            "no key seed: its inputs are secret_key, ciphertext",
        ),
        ("ml-kem-768", "keygen", {"key": "00"}, "takes no key"),
        ("ascon-128", "encrypt", {"signature": "00"}, "its inputs are key, nonce, ad, message"),
        ("ml-dsa-44", "sign", {"context": "00" * 256}, "must be 0 to 255 bytes"),
        ("ml-dsa-44", "sign-internal", {"context": "00"}, "takes no context"),
        ("ml-dsa-44", "verify", {"public_key": "00" * 1312}, "given public key: give `signature` too"),
    ],
)
def test_a_wrong_input_is_refused_with_the_cause(points, algorithm, operation, workload, cause):
    with pytest.raises(InputError, match=cause):
        points(algorithm=algorithm, operation=operation, workload=workload)


def test_every_length_in_the_manifests_is_the_models(catalog, case):
    for algorithm in (each for each in catalog.algorithms.values() if each.kind in ("kem", "signature")):
        for name, operation in algorithm.operations.items():
            made = case(algorithm.name, name)
            assert len(made.expected) == sum(operation.lengths[each] for each in operation.outputs)
            for each, length in operation.lengths.items():
                assert len(getattr(made.inputs, each, b"")) == (length if each in operation.inputs else 0)


def test_a_given_secret_key_gets_a_ciphertext_of_its_own(case):
    keys = case("ml-kem-512", "keygen", seed=9).expected.hex()
    sent = case("ml-kem-512", "encaps", public_key=keys[:1600]).expected
    assert case("ml-kem-512", "decaps", secret_key=keys[1600:]).expected == sent[-32:]


@pytest.mark.parametrize(
    ("algorithm", "operation", "given"),
    [
        ("ml-kem-512", "encaps", {"public_key": "ff" * 800}),
        ("ml-kem-512", "decaps", {"secret_key": "00" * 1632}),
        ("ml-dsa-44", "sign", {"secret_key": "ff" * 2560}),
    ],
)
def test_a_key_that_the_standard_forbids_gives_no_figures(case, algorithm, operation, given):
    with pytest.raises(StepError, match=r"the given (secret )?key .* FIPS 20"):
        case(algorithm, operation, **given)


def test_the_signature_model_is_right_in_several_threads():
    seeds = [Inputs(key_seed=bytes([number]) * 32) for number in range(12)]
    with ThreadPoolExecutor(4) as pool:
        keys = list(pool.map(lambda seed: ml_dsa.keygen("ml-dsa-44", seed), seeds))
    assert keys == [ml_dsa.keygen("ml-dsa-44", seed) for seed in seeds]


def test_nists_generator_gives_the_first_seed_of_every_known_answer_file():
    assert NistRandom(bytes(range(48))).draw(48).hex().startswith("061550234d158c5ec95595fe04ef7a25")


@pytest.mark.parametrize(
    ("workload", "label"),
    [
        ({}, "32 B, seeds 0 to 99"),
        ({"context_bytes": 5}, "32 B, 5 B context, seeds 0 to 99"),
        ({"message": "00"}, "1 B, input ......, seeds 0 to 99"),
        ({"seed": 0}, "32 B, seed 0"),
        ({"fill": "zero"}, "32 B, all zero"),
        ({"secret_key": "00" * 2560, "message": "", "randomness": "00" * 32}, "0 B, input ......"),
    ],
)
def test_signing_is_over_seeds_wherever_they_change_the_call(catalog, points, workload, label):
    (point,) = points(**SIGN, workload=workload)
    assert re.fullmatch(label, point.workload)
    assert points(**as_sweep(catalog, point))[0].model_dump(exclude={"unmeasured"}) == point.model_dump(
        exclude={"unmeasured"}
    )


def test_its_seeds_count_towards_the_limit_and_its_energy_is_asked_for(catalog, points):
    assert count_points(catalog, validate_study({"sweep": SIGN})) == 100
    sign, verify = points(algorithm="ml-dsa-44", operation=["sign", "verify"])
    assert ("energy" in sign.measure, "energy" in verify.measure, verify.seeds) == (False, True, None)


def test_a_stored_study_keeps_its_seeds():
    study = validate_study({"sweep": SIGN | {"workload": [{"message_bytes": 1}, {"seed": 0}]}})
    again = validate_study({"sweep": study.sweeps_to_store()}).as_it_was_stored()
    assert [each.seed for each in again.sweep[0].workload] == [None, (0,)]


def test_inputs_by_name_on_the_command_line(catalog, points, tmp_path):
    (tmp_path / "seed.hex").write_text("ab" * 64 + "\n")
    sweep = sweep_from({"algorithm": "ml-kem-512", "input": [f"key-seed=@{tmp_path}/seed.hex"]})
    (point,) = points(**sweep)
    assert f"--input key_seed={'ab' * 64}" in repeat_command(catalog, point)
    for flags, cause in [
        ({"input": ["00"]}, "expected NAME=HEX"),
        ({"input": ["publickee=00"]}, "Did you mean public_key"),
        ({"input": ["message=00"], "message": "01"}, "message is given twice"),
    ]:
        with pytest.raises(InputError, match=cause):
            sweep_from(flags)
