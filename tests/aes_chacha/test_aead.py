"""AES-128-CCM and ChaCha20-Poly1305 on the RTL, against `cryptography`."""

from dataclasses import replace
from itertools import product

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms

from ibex_dse.flow.models import aes_ccm, chacha20_poly1305
from tests.support.aes_chacha import EXTENSIONS, flipped, implementations, seeded
from tests.support.rtl import check_calls

pytestmark = pytest.mark.slow

CCM, CHACHA = "aes-128-ccm", "chacha20-poly1305"
MODELS = {CCM: aes_ccm, CHACHA: chacha20_poly1305}
FIRMWARE = [(CCM, name) for name in implementations("aes-ccm")]
FIRMWARE += [(CHACHA, name) for name in implementations(CHACHA)]
PRIME = 2**130 - 5


def case(algorithm, message_bytes, ad_bytes):
    if algorithm == CCM:
        return seeded(16, 13, message_bytes, ad_bytes, 16)
    return seeded(32, 12, message_bytes, ad_bytes, 16)


def every_length(algorithm):
    """Each length of message and of associated data across two of its blocks, and both empty."""
    longest = 34 if algorithm == CCM else 130
    return [case(algorithm, 0, 0), *(case(algorithm, n, (34 - n) % 35) for n in range(longest + 1))]


def sealed(algorithm, inputs):
    return replace(inputs, message=MODELS[algorithm].encrypt(algorithm, inputs))


def check(settings, algorithm, implementation, cases, operations=("encrypt", "decrypt"), **sweep):
    sweep |= {"algorithm": algorithm, "implementation": implementation, "extensions": EXTENSIONS}
    for operation in operations:
        given = cases if operation == "encrypt" else [sealed(algorithm, each) for each in cases]
        check_calls(settings, given, operation=operation, **sweep)


@pytest.mark.parametrize(("algorithm", "implementation"), FIRMWARE)
def test_every_length_and_alignment(settings, exhaustive, algorithm, implementation):
    cases = every_length(algorithm)
    is_slow = implementation in ("rv32i-moura", "rv32i-size") and algorithm == "aes-128-ccm"
    check(settings, algorithm, implementation, cases[:: 5 if is_slow and not exhaustive else 1])
    for alignment in (1, 2, 3) if exhaustive else (1,):
        check(settings, algorithm, implementation, cases[:: 3 if exhaustive else 11], alignment=alignment)


@pytest.mark.parametrize(("algorithm", "implementation"), FIRMWARE)
def test_forgery_is_refused_and_wiped(settings, algorithm, implementation):
    genuine = sealed(algorithm, case(algorithm, 18, 3))
    forged = [flipped(genuine, "message", index) for index in (0, *range(17, 34))]
    forged += [flipped(genuine, "ad", 2), flipped(genuine, "nonce", 11), flipped(genuine, "key", 15)]
    forged += [flipped(sealed(algorithm, case(algorithm, 0, 0)), "message", 0)]
    forged += [replace(genuine, message=genuine.message[:15])]
    calls = check_calls(
        settings,
        [(each, None) for each in forged],
        algorithm=algorithm,
        implementation=implementation,
        extensions=EXTENSIONS,
        operation="decrypt",
    )
    assert [call.output for call in calls] == [bytes(18)] * 21 + [b""] * 2


@pytest.mark.parametrize("implementation", implementations("aes-ccm"))
def test_ccm_nonce_and_tag_sizes(settings, exhaustive, implementation):
    nonces, tags = range(7, 14), range(4, 17, 2)
    sizes = product(nonces, tags) if exhaustive else zip(nonces, reversed(tags), strict=True)
    check(settings, CCM, implementation, [seeded(16, nonce, 17, nonce % 2, tag) for nonce, tag in sizes])


@pytest.mark.parametrize("implementation", implementations("aes-ccm"))
def test_ccm_counter_carries(settings, exhaustive, implementation):
    # The messages end just before, on and just after the block whose count has a new high byte.
    if exhaustive or not implementation.startswith("rv32i"):
        check(settings, CCM, implementation, [case(CCM, n, 0) for n in (4079, 4080, 4081, 4096, 4113)])
    else:
        check(settings, CCM, implementation, [case(CCM, 4097, 0)], ["encrypt"])


@pytest.mark.parametrize("implementation", ["zkne", "zkne-size", "zkne-moura"])
def test_ccm_longest_lengths(settings, exhaustive, implementation):
    """One implementation of each mode code; the others differ in the block cipher alone."""
    cases = [case(CCM, 1, 0xFF00)]
    if exhaustive or implementation == "zkne":
        cases += [case(CCM, 1, 0xFEFF), case(CCM, 0xFFFF, 0)]
    check(settings, CCM, implementation, cases, ["encrypt"])


def key_stream(inputs, size):
    return (
        Cipher(algorithms.ChaCha20(inputs.key, bytes(4) + inputs.nonce), None).encryptor().update(bytes(size))
    )


def with_accumulator(target):
    """Associated data of one block, chosen so that Poly1305 ends at `target` before it adds its pad."""
    for attempt in range(1000):
        inputs = replace(case(CHACHA, 0, 16), nonce=attempt.to_bytes(12))
        r = int.from_bytes(key_stream(inputs, 16), "little") & 0x0FFFFFFC_0FFFFFFC_0FFFFFFC_0FFFFFFF
        inverse, lengths = pow(r, -1, PRIME), 2**128 + 16
        block = (target * inverse - lengths) * inverse % PRIME
        if block >> 128 == 1:
            return replace(inputs, ad=(block - 2**128).to_bytes(16, "little"))
    raise AssertionError("a quarter of all nonces should do")


def with_largest_sums():
    """Blocks of all ones, under the largest r among some thousand nonces."""
    candidates = [replace(case(CHACHA, 0, 0), nonce=n.to_bytes(12), ad=b"\xff" * 256) for n in range(4000)]

    def smallest_word_of_r(inputs):
        """Clamping leaves four bits of each word's top byte, and they decide its size."""
        top_bytes = key_stream(inputs, 16)[3::4]
        return min(byte & 15 for byte in top_bytes)

    return max(candidates, key=smallest_word_of_r)


@pytest.mark.parametrize("implementation", implementations(CHACHA))
def test_poly1305_corners(settings, implementation):
    """Random inputs never meet the final subtraction, or a carry through every word."""
    targets = [*range(-7, 8), *(2**bits + n for bits in (32, 64, 96, 128, 129) for n in (-6, -5, -1, 0))]
    cases = [with_accumulator(target) for target in targets] + [with_largest_sums()]
    check(settings, CHACHA, implementation, cases, ["encrypt"])


@pytest.mark.parametrize("implementation", implementations(CHACHA))
def test_chacha_counter_passes_a_byte(settings, exhaustive, implementation):
    operations = ["encrypt", "decrypt"] if exhaustive else ["encrypt"]
    check(settings, CHACHA, implementation, [case(CHACHA, 64 * 256 + 1, 0)], operations)


@pytest.mark.parametrize(("algorithm", "implementation"), FIRMWARE)
def test_other_cores_and_compiler_settings(settings, exhaustive, algorithm, implementation):
    cases = [case(algorithm, 67, 17)]
    if not exhaustive:
        check(settings, algorithm, implementation, cases, ["encrypt"], core="micro")
        return
    for core in ("micro", "maxperf", "opentitan"):
        check(settings, algorithm, implementation, cases, core=core, alignment=3)
    for level in ("O0", "O1", "O3", "Os"):
        check(settings, algorithm, implementation, cases, optimisation=level, compressed=level != "O1")


def test_ccm_with_looped_rounds(settings):
    check(settings, CCM, "zkne", every_length(CCM), ["encrypt"], options={"unroll": False})
