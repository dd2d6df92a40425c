"""SHA-2, SHA-3 and SHAKE on the RTL, against `hashlib`."""

import hashlib
import random

import pytest

from ibex_dse.domain.inputs import Inputs
from tests.support.aes_chacha import EXTENSIONS, implementations
from tests.support.pqc import BOTH_UNITS
from tests.support.rtl import check_calls

pytestmark = pytest.mark.slow

SHA2 = {"sha-256": hashlib.sha256, "sha-512": hashlib.sha512}
SHA3 = {
    "sha3-256": hashlib.sha3_256,
    "sha3-512": hashlib.sha3_512,
    "shake128": hashlib.shake_128,
    "shake256": hashlib.shake_256,
}
HASHES = SHA2 | SHA3
FIRMWARE = [(algorithm, name) for algorithm in SHA2 for name in implementations("sha2")]
FIRMWARE += [(algorithm, name) for algorithm in SHA3 for name in implementations("sha3")]

# A family shares its padding, and the algorithms of SHA-3 differ in two constants. So these run at every
# length, and the others the lengths at the edges, except in the exhaustive run.
AT_EVERY_LENGTH = {
    *(("sha-256", name) for name in ("zbkb-zknh", "zknh", "rv32i", "portable")),
    ("sha-512", "zbkb-zknh"),
    *(("sha3-512", name) for name in ("zbkb", "rv32i", "portable")),
}


def case(algorithm, length, output_bytes=33):
    message = random.Random(length).randbytes(length)
    made = HASHES[algorithm](message)
    digest = made.digest() if made.digest_size else made.digest(output_bytes)
    return Inputs(message=message, output_bytes=len(digest)), digest


def check(settings, algorithm, implementation, cases, **sweep):
    extensions = BOTH_UNITS if implementation == "xkeccak" else EXTENSIONS
    point = {"algorithm": algorithm, "implementation": implementation, "extensions": extensions}
    check_calls(settings, cases, **point | sweep)


@pytest.mark.parametrize(("algorithm", "implementation"), FIRMWARE)
def test_every_length_across_two_block_boundaries(settings, exhaustive, algorithm, implementation):
    block = HASHES[algorithm]().block_size
    edges = [0, 1, block - 17, block - 16, block - 1, block, 2 * block + 1]
    is_whole = exhaustive or (algorithm, implementation) in AT_EVERY_LENGTH
    lengths = range(2 * block + 2) if is_whole else edges
    check(settings, algorithm, implementation, [case(algorithm, length) for length in lengths])
    for alignment in (1, 2, 3) if exhaustive else (3,):
        check(settings, algorithm, implementation, [case(algorithm, block + 9)], alignment=alignment)


@pytest.mark.parametrize("implementation", implementations("sha3"))
def test_every_length_of_output(settings, exhaustive, implementation):
    edges = [*range(1, 10), 167, 168, 169, 337]
    lengths = range(1, 338) if exhaustive else edges[::4] if implementation == "rv32i-size" else edges
    check(settings, "shake128", implementation, [case("shake128", 5, length) for length in lengths])


@pytest.mark.parametrize(
    ("algorithm", "implementation"),
    [each for each in FIRMWARE if each[0] in ("sha-256", "sha-512", "sha3-256")],
)
def test_the_bare_function_agrees_with_the_model(settings, algorithm, implementation):
    operation, size = ("compression", 256) if algorithm in SHA2 else ("permutation", 200)
    messages = [bytes(size), b"\xff" * size, random.Random(2).randbytes(size)]
    check(
        settings, algorithm, implementation, [Inputs(message=each) for each in messages], operation=operation
    )


@pytest.mark.parametrize("algorithm", ["sha-512", "shake256"])
def test_the_smallest_core_has_firmware(settings, algorithm):
    check_calls(settings, [case(algorithm, 150)], algorithm=algorithm, core="micro", extensions=EXTENSIONS)
