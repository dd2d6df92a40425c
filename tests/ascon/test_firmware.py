"""Every implementation gives the right answers on the RTL."""

import random

import pytest

from ibex_dse.domain.inputs import Inputs
from tests.ascon.family import (
    CIPHERS,
    FOR_ALL_ASCON,
    HASHES,
    KERNELS,
    PAPERS,
    forgeries,
    implementations,
    known_answers,
    reversed_answers,
    seeded_answers,
    target,
)
from tests.support.rtl import check_calls

pytestmark = pytest.mark.slow

ALGORITHMS = list(CIPHERS | HASHES)
PAIRS = [(algorithm, name) for algorithm in ALGORITHMS for name in implementations(algorithm)]


def is_routine(algorithm, implementation):
    """Kernels and modes are separate code, so a quarter of their pairs reaches all of both."""
    if algorithm == "ascon-128" or algorithm.startswith("isap") or implementation == "coproc":
        return True
    return (ALGORITHMS.index(algorithm) + FOR_ALL_ASCON.index(implementation)) % 4 == 0


def pytest_generate_tests(metafunc):
    if "pair" in metafunc.fixturenames:
        pairs = [pair for pair in PAIRS if metafunc.config.getoption("--exhaustive") or is_routine(*pair)]
        metafunc.parametrize("pair", pairs, ids="/".join)


def stride(pair):
    """ISAP in software takes up to half a million cycles a call. Ascon-p runs all cases of the same mode."""
    return {("isap-a-128a", "portable"): 5, ("isap-a-128", "portable"): 19}.get(pair, 1)


def check_both_ways(settings, answers, **sweep):
    check_calls(settings, answers, **sweep)
    if sweep["algorithm"] in CIPHERS:
        check_calls(settings, reversed_answers(answers), operation="decrypt", **sweep)


def test_known_answers(settings, shared, exhaustive, pair):
    algorithm, implementation = pair
    answers = known_answers(shared, algorithm)
    sample = answers[:25] + answers[25 :: 101 if algorithm in HASHES else 35]
    sample = sample[:: stride(pair)]
    is_quick = implementation in {"portable", *KERNELS, "xasconp", "coproc"}
    whole = exhaustive or (algorithm == "ascon-128" and is_quick)
    check_calls(settings, answers if whole else sample, **target(*pair))
    if algorithm in CIPHERS:
        check_calls(
            settings, reversed_answers(answers if whole else sample), operation="decrypt", **target(*pair)
        )


def test_every_length_off_word_boundaries_and_forged_tags(settings, exhaustive, pair):
    algorithm, implementation = pair
    step = 1 if exhaustive else stride(pair)
    answers = seeded_answers(algorithm)[::step]
    for alignment in range(4) if exhaustive else [1 + len(implementation) % 3]:
        check_both_ways(settings, answers, alignment=alignment, **target(*pair))
    if algorithm in CIPHERS:
        refused = [(inputs, None) for inputs in forgeries(algorithm)[::step]]
        calls = check_calls(settings, refused, operation="decrypt", **target(*pair))
        assert calls[0].output == bytes(21)
        assert not any(any(call.output) for call in calls), "forged plaintext was left in the output"


@pytest.mark.parametrize(
    ("algorithm", "implementation"),
    [
        *(
            ("ascon-128", name)
            for name in ("portable", "rv32i", "zbkb", "xasconp", "xascon-size", *PAPERS[-3:])
        ),
        *(("ascon-hash256", name) for name in ("zbkb-size", "xasconp")),
    ],
)
def test_the_permutation_takes_any_round_count(settings, algorithm, implementation):
    cases = [Inputs(message=random.Random(rounds).randbytes(40), rounds=rounds) for rounds in range(1, 13)]
    check_calls(settings, cases, operation="permutation", **target(algorithm, implementation))


@pytest.mark.parametrize("implementation", ["zbkb-xascon", "coproc"])
def test_a_round_trip(settings, implementation):
    cases = [inputs for inputs, _ in seeded_answers("ascon-128")[:10]]
    check_calls(settings, cases, operation="encrypt-decrypt", **target("ascon-128", implementation))


@pytest.mark.parametrize(
    ("algorithm", "implementation"),
    [
        ("ascon-128", "zbkb"),
        ("ascon-80pq", "rv32i-size"),
        ("ascon-xof", "xasconp"),
        ("isap-a-128a", "xasconp"),
    ],
)
def test_the_register_conventions_hold_at_every_level(settings, exhaustive, algorithm, implementation):
    for level in ["O0", "O1", "O2", "O3", "Os"] if exhaustive else ["O0"]:
        sweep = target(algorithm, implementation)
        check_calls(settings, seeded_answers(algorithm), optimisation=level, compressed=False, **sweep)


@pytest.mark.parametrize("implementation", ["xasconp", "coproc"])
def test_loops_may_stay_rolled(settings, implementation):
    sweep = target("ascon-aead128", implementation)
    check_calls(settings, seeded_answers("ascon-aead128"), options={"unroll": 1}, **sweep)


@pytest.mark.parametrize(
    ("core", "implementation"), [("micro", "portable"), ("maxperf", "zbkb-xascon"), ("opentitan", "zbkb")]
)
def test_other_cores(settings, core, implementation):
    check_calls(
        settings,
        seeded_answers("ascon-128"),
        algorithm="ascon-128",
        implementation=implementation,
        core=core,
        extensions=[["zbkb", "zbkc", "zbkx", "zkne", "zknd", "zknh", "xascon"]],
    )


def test_the_co_processor_under_wait_states(settings):
    check_both_ways(
        settings, seeded_answers("ascon-128"), set={"WaitStates": 2}, **target("ascon-128", "coproc")
    )


def test_the_co_processor_on_a_three_stage_core(settings, exhaustive):
    for core in ["maxperf", "micro", "opentitan"] if exhaustive else ["maxperf"]:
        sweep = {
            "algorithm": "ascon-128",
            "implementation": "coproc",
            "extensions": [["xasconp", "ascon-coproc"]],
        }
        if core != "maxperf":
            sweep["extensions"] = [["ascon-coproc"]]
        check_both_ways(settings, seeded_answers("ascon-128"), core=core, **sweep)
