"""The host's models against the designers' known answers."""

import pytest

from ibex_dse.domain.inputs import Inputs
from ibex_dse.flow.models import ascon
from tests.ascon.family import (
    CIPHERS,
    HASHES,
    forgeries,
    implementations,
    known_answers,
    model,
    reversed_answers,
)

COUNTING = bytes(range(32))


# The second record of the designers' files (Dobraunig, Eichlseder, Mendel, Schläffer and others; CC0).
@pytest.mark.parametrize(
    ("algorithm", "key_bytes", "nonce", "ad", "tag"),
    [
        ("ascon-128", 16, COUNTING[:16], b"\0", "944df887cd4901614c5dedbc42fc0da0"),
        ("ascon-128a", 16, COUNTING[:16], b"\0", "af3031b07b129ec84153373ddcaba528"),
        ("ascon-80pq", 20, COUNTING[:16], b"\0", "a259d760e87b0ca73002c3a01e69b567"),
        ("ascon-aead128", 16, COUNTING[16:], b"0", "cccb674fe18a09a285d6ab11b35675c0"),
        ("isap-a-128a", 16, COUNTING[:16], b"\0", "40fead6fdf1c2d6d6eae40deddff9f55"),
        ("isap-a-128", 16, COUNTING[:16], b"\0", "1c08e1c57809657ae74ab46a0c788990"),
    ],
)
def test_a_published_tag(algorithm, key_bytes, nonce, ad, tag):
    assert model(algorithm).encrypt(algorithm, Inputs(COUNTING[:key_bytes], nonce, ad=ad)).hex() == tag


@pytest.mark.parametrize("algorithm", CIPHERS)
def test_ciphers_give_the_known_answers(shared, exhaustive, algorithm):
    answers = known_answers(shared, algorithm)[:: 1 if exhaustive else 34 * 3 + 2]
    for inputs, expected in answers:
        assert model(algorithm).encrypt(algorithm, inputs) == expected
    for inputs, expected in reversed_answers(answers):
        assert model(algorithm).decrypt(algorithm, inputs) == expected


@pytest.mark.parametrize("algorithm", HASHES)
def test_hashes_give_the_known_answers(shared, exhaustive, algorithm):
    answers = known_answers(shared, algorithm)
    for inputs, expected in answers if exhaustive else answers[:18] + answers[-1:]:
        assert ascon.digest(algorithm, inputs) == expected


@pytest.mark.parametrize("algorithm", ["ascon-128", "ascon-aead128", "isap-a-128a"])
def test_forgeries_are_refused(algorithm):
    assert all(model(algorithm).decrypt(algorithm, inputs) is None for inputs in forgeries(algorithm))


@pytest.mark.parametrize("algorithm", CIPHERS | HASHES)
def test_these_tests_know_every_implementation(catalog, algorithm):
    assert set(catalog.algorithms[algorithm].implementations) == set(implementations(algorithm))
