"""The models that no library has, against `hashlib` and `cryptography`."""

import hashlib
import random
from dataclasses import replace

import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from ibex_dse.domain.inputs import Inputs
from ibex_dse.flow.models import aes_gcm, sha2, sha3
from tests.support.aes_chacha import flipped, seeded
from tests.support.gcm import nonce_for_counter


@pytest.mark.parametrize(("algorithm", "block"), [("sha-256", 64), ("sha-512", 128)])
@pytest.mark.parametrize("length", [0, 3, 200])
def test_compressing_a_padded_message_gives_its_digest(algorithm, block, length):
    message = random.Random(length).randbytes(length)
    zeros = bytes(-(length + 1 + block // 8) % block)
    padded = message + b"\x80" + zeros + (8 * length).to_bytes(block // 8)
    digest = hashlib.new(algorithm.replace("-", ""), message).digest()
    assert sha2.compression(algorithm, Inputs(message=padded)) == digest


def test_two_permutations_of_a_padded_block_give_shakes_first_two_blocks():
    message = random.Random(1).randbytes(167)
    once = sha3.permutation("shake128", Inputs(message=message + b"\x9f" + bytes(32)))
    twice = sha3.permutation("shake128", Inputs(message=once))
    assert once[:168] + twice[:168] == hashlib.shake_128(message).digest(336)


@pytest.mark.parametrize("nonce_bytes", [8, 12, 16, 17, 60, 128])
def test_gcm_is_the_librarys_wherever_that_takes_the_nonce(nonce_bytes):
    for length in range(0, 50, 7):
        inputs = seeded(16, nonce_bytes, length, 49 - length, 16)
        sealed = AESGCM(inputs.key).encrypt(inputs.nonce, inputs.message, inputs.ad)
        assert aes_gcm.encrypt("aes-128-gcm", inputs) == sealed
        assert aes_gcm.decrypt("aes-128-gcm", replace(inputs, message=sealed)) == inputs.message
        assert aes_gcm.decrypt("aes-128-gcm", flipped(replace(inputs, message=sealed), "message", -1)) is None


def test_gcm_counts_in_32_bits_as_the_library_does():
    inputs = seeded(16, 16, 64, 0, 16)
    inputs = replace(inputs, nonce=nonce_for_counter(inputs.key, b"\x17" * 12 + b"\xff\xff\xff\xfe"))
    assert aes_gcm._first_counter(inputs).endswith(b"\xff\xff\xff\xfe")
    assert aes_gcm.encrypt("aes-128-gcm", inputs) == AESGCM(inputs.key).encrypt(
        inputs.nonce, inputs.message, b""
    )
