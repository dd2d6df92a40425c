"""NIST's vectors, and random inputs against kyber-py and dilithium-py, on the RTL."""

import gzip
import json
import random
from dataclasses import replace
from functools import cache
from unittest import mock

import pytest
from dilithium_py.ml_dsa.ml_dsa import ML_DSA

from ibex_dse.domain.inputs import Inputs
from ibex_dse.flow.models import ml_dsa, ml_kem
from tests.support.aes_chacha import flipped, implementations
from tests.support.pqc import BOTH_UNITS, core_for
from tests.support.rtl import check_calls

pytestmark = pytest.mark.slow

LEVELS = {"ml-kem": (512, 768, 1024), "ml-dsa": (44, 65, 87)}
# Without --exhaustive an implementation runs one parameter set. The quick ones take the large sets.
USUAL = {
    "rv32i": (768, 44),
    "xkeccak-xlattice": (768, 44),
    "xkeccak": (1024, 87),
    "xkeccak-xlattice-stack": (1024, 65),
}
SMALLEST = (512, 44)


def each_implementation(family):
    return pytest.mark.parametrize("implementation", implementations(family))


def algorithms(family, implementation, exhaustive):
    usual = [level for level in USUAL.get(implementation, SMALLEST) if level in LEVELS[family]]
    return [f"{family}-{level}" for level in (LEVELS[family] if exhaustive else usual)]


@cache
def vectors(shared, algorithm, file):
    """Each test with the fields of its group, and its hex as bytes."""
    groups = json.loads(gzip.decompress((shared / f"vectors/{algorithm[:6]}/{file}.json.gz").read_bytes()))
    tests = [group | test for group in groups["testGroups"] for test in group["tests"]]
    return [
        {
            key: bytes.fromhex(value) if len(str(value)) >= 64 and key != "tests" else value
            for key, value in test.items()
        }
        for test in tests
        if test["parameterSet"] == algorithm.upper()
    ]


@pytest.fixture
def run(settings, implementation, exhaustive):
    # The long run gains by a simulator with no idle unit.
    extensions = (
        [name for name in BOTH_UNITS if name in implementation] if exhaustive else core_for(implementation)
    )

    def check(algorithm, operation, cases):
        point = {"algorithm": algorithm, "implementation": implementation, "operation": operation}
        check_calls(settings, cases, extensions=[extensions], workload={"seed": 0}, **point)

    return check


@pytest.fixture
def some(implementation, exhaustive):
    rng = random.Random(implementation)
    return lambda tests: tests if exhaustive else [rng.choice(tests)]


@each_implementation("ml-kem")
def test_ml_kem_gives_nists_answers(shared, run, some, implementation, exhaustive):
    for name in algorithms("ml-kem", implementation, exhaustive):
        keys, tests = some(vectors(shared, name, "keyGen")), vectors(shared, name, "encapDecap")
        run(name, "keygen", [(Inputs(key_seed=t["d"] + t["z"]), t["ek"] + t["dk"]) for t in keys])
        sent = some([t for t in tests if t["function"] == "encapsulation"])
        run(name, "encaps", [(Inputs(public_key=t["ek"], randomness=t["m"]), t["c"] + t["k"]) for t in sent])
        received = sent + some([t for t in tests if t["reason"] == "modify ciphertext"])
        if exhaustive:
            received = tests
        run(name, "decaps", [(Inputs(secret_key=t["dk"], ciphertext=t["c"]), t["k"]) for t in received])


def signing(test):
    return Inputs(secret_key=test["sk"], message=test["message"], randomness=test.get("rnd", bytes(32)))


@cache
def with_one_rejection(shared, algorithm):
    """Other vectors take up to ten times as long."""

    def attempts(test):
        with mock.patch.object(
            ML_DSA, "_expand_mask_vector", autospec=True, side_effect=ML_DSA._expand_mask_vector
        ) as masks:
            ml_dsa.sign_internal(algorithm, signing(test))
        return masks.call_count

    return [test for test in vectors(shared, algorithm, "sigGen") if attempts(test) == 2]


@each_implementation("ml-dsa")
def test_ml_dsa_gives_nists_answers(shared, run, some, implementation, exhaustive):
    for name in algorithms("ml-dsa", implementation, exhaustive):
        keys = some(vectors(shared, name, "keyGen"))
        run(name, "keygen", [(Inputs(key_seed=t["seed"]), t["pk"] + t["sk"]) for t in keys])
        signed = vectors(shared, name, "sigGen") if exhaustive else some(with_one_rejection(shared, name))
        run(name, "sign-internal", [(signing(t), t["signature"]) for t in signed])
        tests = vectors(shared, name, "sigVer")
        # Where a run is quick, one for each reason.
        reasons = sorted({t["reason"] for t in tests}) if "xkeccak" in implementation else ["no modification"]
        if not exhaustive:
            wrong = (
                []
                if len(reasons) > 1
                else some([t for t in tests if t["reason"] in ("z too large", "too many hints")])
            )
            tests = [
                t for reason in reasons for t in some([t for t in tests if t["reason"] == reason])
            ] + wrong
        cases = [
            (
                Inputs(public_key=t["pk"], message=t["message"], signature=t["signature"]),
                b"" if t["testPassed"] else None,
            )
            for t in tests
        ]
        run(name, "verify-internal", cases)


def only_the_quick_unless(exhaustive, implementation):
    if not exhaustive and implementation != "xkeccak-xlattice":
        pytest.skip("only with --exhaustive")


@each_implementation("ml-kem")
def test_ml_kem_agrees_with_kyber_py(run, catalog, implementation, exhaustive):
    only_the_quick_unless(exhaustive, implementation)
    draw = random.Random(implementation).randbytes
    for name in algorithms("ml-kem", implementation, exhaustive):
        split = catalog.algorithms[name].operations["keygen"].split
        seeds = [Inputs(key_seed=draw(64)) for _ in range(2)]
        keys = [split(("public_key", "secret_key"), ml_kem.keygen(name, each)) for each in seeds]
        sent = [Inputs(**each, randomness=draw(32)) for each in keys]
        received = [replace(each, ciphertext=ml_kem.encaps(name, each)[:-32]) for each in sent]
        # A change in each polynomial of the ciphertext, and in its last byte.
        places = [*range(0, len(received[0].ciphertext), 352), -1]
        run(name, "keygen", seeds)
        run(name, "encaps", sent)
        run(name, "decaps", [*received, *(flipped(received[0], "ciphertext", place) for place in places)])


@each_implementation("ml-dsa")
def test_ml_dsa_agrees_with_dilithium_py(run, catalog, implementation, exhaustive):
    only_the_quick_unless(exhaustive, implementation)
    draw = random.Random(implementation).randbytes
    for name in algorithms("ml-dsa", implementation, exhaustive):
        seed = Inputs(key_seed=draw(32))
        keys = (
            catalog.algorithms[name]
            .operations["keygen"]
            .split(("public_key", "secret_key"), ml_dsa.keygen(name, seed))
        )
        # With the key's hash and two bytes before them, 70 bytes fill a block.
        sizes = [(0, 0), (69, 1), (137, 255)]
        messages = [Inputs(**keys, message=draw(m), context=draw(c), randomness=draw(32)) for m, c in sizes]
        signed = [replace(each, signature=ml_dsa.sign(name, each)) for each in messages]
        wrong = [flipped(signed[1], field, -1) for field in ("message", "context", "public_key")]
        wrong += [
            replace(signed[0], signature=each) for each in with_malformed_hints(name, signed[0].signature)
        ]
        assert not any(ml_dsa.verify(name, each) == b"" for each in wrong)
        run(name, "keygen", [seed])
        run(name, "sign", messages)
        run(name, "verify", signed + wrong)


def with_malformed_hints(algorithm, signature):
    """Two places out of order, and a place after the last: both leave the set of hints as it was."""
    rows, most = {"44": (4, 80), "65": (6, 55), "87": (8, 75)}[algorithm[-2:]]
    head, places, ends = signature[: -most - rows], signature[-most - rows : -rows], signature[-rows:]
    yield head + places[1::-1] + places[2:] + ends
    if ends[-1] < most:
        yield head + places[:-1] + b"\1" + ends
