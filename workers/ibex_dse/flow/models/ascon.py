"""Reference model of the Ascon family: the v1.2 submission and NIST SP 800-232.

The state is 40 bytes and the mode follows the specifications' words; no code is shared with the firmware.
"""

from dataclasses import dataclass
from typing import Literal

from ibex_dse.domain.inputs import Inputs

ByteOrder = Literal["big", "little"]

STATE_BYTES = 40
TAG_BYTES = 16
_LANE_MASK = (1 << 64) - 1
_ROTATIONS = ((19, 28), (61, 39), (1, 6), (10, 17), (7, 41))


@dataclass(frozen=True)
class _Variant:
    order: ByteOrder
    iv: bytes
    rate: int
    rounds_b: int
    digest_bytes: int | None = None


_VARIANTS = {
    "ascon-128": _Variant("big", bytes.fromhex("80400c0600000000"), 8, 6),
    "ascon-128a": _Variant("big", bytes.fromhex("80800c0800000000"), 16, 8),
    "ascon-80pq": _Variant("big", bytes.fromhex("a0400c06"), 8, 6),
    "ascon-hash": _Variant("big", bytes.fromhex("00400c0000000100"), 8, 12, 32),
    "ascon-hasha": _Variant("big", bytes.fromhex("00400c0400000100"), 8, 8, 32),
    "ascon-xof": _Variant("big", bytes.fromhex("00400c0000000000"), 8, 12),
    "ascon-aead128": _Variant("little", bytes.fromhex("01008c8000100000"), 16, 8),
    "ascon-hash256": _Variant("little", bytes.fromhex("0200cc0001080000"), 8, 12, 32),
    "ascon-xof128": _Variant("little", bytes.fromhex("0300cc0000080000"), 8, 12),
}


def permute(state: bytes, rounds: int, order: ByteOrder = "big") -> bytes:
    """The last `rounds` of Ascon-p's twelve rounds, on five lanes of eight bytes each."""
    x = [int.from_bytes(state[i : i + 8], order) for i in range(0, STATE_BYTES, 8)]
    for index in range(12 - rounds, 12):
        x[2] ^= (15 - index) << 4 | index
        x[0] ^= x[4]
        x[4] ^= x[3]
        x[2] ^= x[1]
        x = [x[i] ^ (~x[(i + 1) % 5] & x[(i + 2) % 5]) for i in range(5)]
        x[1] ^= x[0]
        x[0] ^= x[4]
        x[3] ^= x[2]
        x[2] ^= _LANE_MASK
        for i, (first, second) in enumerate(_ROTATIONS):
            twice = x[i] << 64 | x[i]
            x[i] = (twice ^ twice >> first ^ twice >> second) & _LANE_MASK
    return b"".join(lane.to_bytes(8, order) for lane in x)


def xor_at(state: bytes, data: bytes, offset: int = 0) -> bytes:
    """`state` with `data` added to the bytes from `offset`."""
    end = offset + len(data)
    return state[:offset] + bytes(a ^ b for a, b in zip(state[offset:end], data, strict=True)) + state[end:]


def split(data: bytes, rate: int) -> list[bytes]:
    """The whole blocks of `data`, then a shorter and perhaps empty one."""
    return [data[i : i + rate] for i in range(0, len(data) + 1, rate)]


def _absorb(variant: _Variant, state: bytes, block: bytes) -> bytes:
    """Add one block to the rate: a whole one is followed by p^b, the last one is padded."""
    if len(block) == variant.rate:
        return permute(xor_at(state, block), variant.rounds_b, variant.order)
    return xor_at(state, block + (b"\x80" if variant.order == "big" else b"\x01"))


def _duplex(variant: _Variant, inputs: Inputs, text: bytes, *, decrypting: bool) -> tuple[bytes, bytes]:
    """The other text and the tag."""
    key = inputs.key
    state = permute(variant.iv + key + inputs.nonce, 12, variant.order)
    state = xor_at(state, key, STATE_BYTES - len(key))
    if inputs.ad:
        for block in split(inputs.ad, variant.rate):
            state = _absorb(variant, state, block)
        state = permute(state, variant.rounds_b, variant.order)
    state = xor_at(state, b"\x01" if variant.order == "big" else b"\x80", STATE_BYTES - 1)
    result = bytearray()
    for block in split(text, variant.rate):
        other = xor_at(block, state[: len(block)])
        result += other
        state = _absorb(variant, state, other if decrypting else block)
    state = permute(xor_at(state, key, variant.rate), 12, variant.order)
    return bytes(result), xor_at(state[-TAG_BYTES:], key[-TAG_BYTES:])


def encrypt(algorithm: str, inputs: Inputs) -> bytes:
    """The ciphertext, then the tag."""
    ciphertext, tag = _duplex(_VARIANTS[algorithm], inputs, inputs.message, decrypting=False)
    return ciphertext + tag


def decrypt(algorithm: str, inputs: Inputs) -> bytes | None:
    """The plaintext of a ciphertext and its tag, or None if the tag is forged."""
    plaintext, tag = _duplex(_VARIANTS[algorithm], inputs, inputs.message[:-TAG_BYTES], decrypting=True)
    return plaintext if tag == inputs.message[-TAG_BYTES:] else None


def round_trip(algorithm: str, inputs: Inputs) -> bytes:
    """The ciphertext, the tag, then the plaintext again."""
    return encrypt(algorithm, inputs) + inputs.message


def digest(algorithm: str, inputs: Inputs) -> bytes:
    """A hash function's 32 bytes, or `output_bytes` of an extendable-output function."""
    variant = _VARIANTS[algorithm]
    wanted = variant.digest_bytes or inputs.output_bytes
    state = permute(variant.iv.ljust(STATE_BYTES, b"\0"), 12, variant.order)
    for block in split(inputs.message, variant.rate):
        state = _absorb(variant, state, block)
    state = permute(state, 12, variant.order)
    result = bytearray(state[: variant.rate])
    while len(result) < wanted:
        state = permute(state, variant.rounds_b, variant.order)
        result += state[: variant.rate]
    return bytes(result[:wanted])


def permutation(algorithm: str, inputs: Inputs) -> bytes:
    """Ascon-p on the message, read as a state in the algorithm's byte order."""
    return permute(inputs.message, inputs.rounds, _VARIANTS[algorithm].order)
