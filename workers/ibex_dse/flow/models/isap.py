"""Reference model of ISAP v2.0 on the Ascon permutation."""

from typing import NamedTuple

from ibex_dse.domain.inputs import Inputs
from ibex_dse.flow.models.ascon import STATE_BYTES, permute, split, xor_at

_RATE = 8
_KEY_BYTES = 16
_TAG_BYTES = 16
_AUTHENTICATION, _MAC_KEY, _ENCRYPTION_KEY = 1, 2, 3


class _Rounds(NamedTuple):
    hashing: int
    bit: int
    encryption: int
    keying: int


_ROUNDS = {"isap-a-128a": _Rounds(12, 1, 6, 12), "isap-a-128": _Rounds(12, 12, 12, 12)}


def _start(value: bytes, purpose: int, rounds: _Rounds) -> bytes:
    return (value + bytes([purpose, 8 * _KEY_BYTES, 8 * _RATE, 1, *rounds])).ljust(STATE_BYTES, b"\0")


def _rekey(key: bytes, purpose: int, value: bytes, rounds: _Rounds) -> bytes:
    state = permute(_start(key, purpose, rounds), rounds.keying)
    *bits, last = (bytes([byte << shift & 0x80]) for byte in value for shift in range(8))
    for bit in bits:
        state = permute(xor_at(state, bit), rounds.bit)
    return permute(xor_at(state, last), rounds.keying)


def _stream(inputs: Inputs, text: bytes, rounds: _Rounds) -> bytes:
    state = _rekey(inputs.key, _ENCRYPTION_KEY, inputs.nonce, rounds)[: -len(inputs.nonce)] + inputs.nonce
    result = bytearray()
    for block in split(text, _RATE):
        state = permute(state, rounds.encryption)
        result += xor_at(block, state[: len(block)])
    return bytes(result)


def _absorb(state: bytes, data: bytes, rounds: _Rounds) -> bytes:
    for block in split(data, _RATE):
        state = permute(xor_at(state, (block + b"\x80")[:_RATE]), rounds.hashing)
    return state


def _tag(inputs: Inputs, ciphertext: bytes, rounds: _Rounds) -> bytes:
    state = _absorb(permute(_start(inputs.nonce, _AUTHENTICATION, rounds), rounds.hashing), inputs.ad, rounds)
    state = _absorb(xor_at(state, b"\x01", STATE_BYTES - 1), ciphertext, rounds)
    session_key = _rekey(inputs.key, _MAC_KEY, state[:_KEY_BYTES], rounds)[:_KEY_BYTES]
    return permute(session_key + state[_KEY_BYTES:], rounds.hashing)[:_TAG_BYTES]


def encrypt(algorithm: str, inputs: Inputs) -> bytes:
    """The ciphertext, then the tag."""
    rounds = _ROUNDS[algorithm]
    ciphertext = _stream(inputs, inputs.message, rounds)
    return ciphertext + _tag(inputs, ciphertext, rounds)


def decrypt(algorithm: str, inputs: Inputs) -> bytes | None:
    """The plaintext of a ciphertext and its tag, or None if the tag is forged."""
    rounds = _ROUNDS[algorithm]
    ciphertext, tag = inputs.message[:-_TAG_BYTES], inputs.message[-_TAG_BYTES:]
    return _stream(inputs, ciphertext, rounds) if tag == _tag(inputs, ciphertext, rounds) else None
