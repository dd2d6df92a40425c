"""Reference models of SHA-3 and SHAKE (FIPS 202). No library offers the bare permutation."""

import hashlib
import struct
from collections.abc import Iterator
from functools import reduce
from itertools import product
from operator import xor

from ibex_dse.domain.inputs import Inputs

_PLACES = [(x, y) for y, x in product(range(5), repeat=2)]


def digest(algorithm: str, inputs: Inputs) -> bytes:
    if algorithm == "shake128":
        return hashlib.shake_128(inputs.message).digest(inputs.output_bytes)
    if algorithm == "shake256":
        return hashlib.shake_256(inputs.message).digest(inputs.output_bytes)
    return hashlib.new(algorithm.replace("-", "_"), inputs.message).digest()


def permutation(algorithm: str, inputs: Inputs) -> bytes:
    """Keccak-f[1600] on the message."""
    lanes = dict(zip(_PLACES, struct.unpack("<25Q", inputs.message), strict=True))
    for constant in _round_constants():
        parities = [reduce(xor, (lanes[x, y] for y in range(5))) for x in range(5)]
        for x, y in _PLACES:
            lanes[x, y] ^= parities[x - 1] ^ _rotated(parities[(x + 1) % 5], 1)
        x, y = 1, 0
        for t in range(24):
            lanes[x, y] = _rotated(lanes[x, y], (t + 1) * (t + 2) // 2 % 64)
            x, y = y, (2 * x + 3 * y) % 5
        moved = {(x, y): lanes[(x + 3 * y) % 5, x] for x, y in _PLACES}
        lanes = {(x, y): moved[x, y] ^ ~moved[(x + 1) % 5, y] & moved[(x + 2) % 5, y] for x, y in _PLACES}
        lanes[0, 0] ^= constant
    return struct.pack("<25Q", *(lanes[place] for place in _PLACES))


def _rotated(lane: int, bits: int) -> int:
    return (lane << bits | lane >> 64 - bits) % 2**64


def _round_constants() -> Iterator[int]:
    lfsr = 1
    for _ in range(24):
        constant = 0
        for j in range(7):
            constant |= (lfsr & 1) << 2**j - 1
            lfsr = lfsr << 1 ^ (0x171 if lfsr & 0x80 else 0)
        yield constant
