"""Reference models of SHA-256 and SHA-512 (FIPS 180-4). No library offers the bare compression function."""

import hashlib
from dataclasses import dataclass
from math import isqrt

from ibex_dse.domain.inputs import Inputs

_PRIMES = [n for n in range(2, 410) if all(n % divisor for divisor in range(2, isqrt(n) + 1))]

Amounts = tuple[int, int, int]


@dataclass(frozen=True)
class _Variant:
    bits: int
    rounds: int
    big_sigmas: tuple[Amounts, Amounts]
    small_sigmas: tuple[Amounts, Amounts]
    """Two rotations, then a shift."""

    def rotated(self, word: int, amount: int) -> int:
        return (word >> amount | word << self.bits - amount) % (1 << self.bits)

    def big_sigma(self, index: int, word: int) -> int:
        first, second, third = self.big_sigmas[index]
        return self.rotated(word, first) ^ self.rotated(word, second) ^ self.rotated(word, third)

    def small_sigma(self, index: int, word: int) -> int:
        first, second, shift = self.small_sigmas[index]
        return self.rotated(word, first) ^ self.rotated(word, second) ^ word >> shift


_VARIANTS = {
    "sha-256": _Variant(32, 64, ((2, 13, 22), (6, 11, 25)), ((7, 18, 3), (17, 19, 10))),
    "sha-512": _Variant(64, 80, ((28, 34, 39), (14, 18, 41)), ((1, 8, 7), (19, 61, 6))),
}


def digest(algorithm: str, inputs: Inputs) -> bytes:
    return hashlib.new(algorithm.replace("-", ""), inputs.message).digest()


def compression(algorithm: str, inputs: Inputs) -> bytes:
    """The state after the message's blocks, from the initial state and with no padding."""
    variant = _VARIANTS[algorithm]
    size = variant.bits // 8
    constants = [_root_fraction(prime, 3, variant.bits) for prime in _PRIMES[: variant.rounds]]
    state = [_root_fraction(prime, 2, variant.bits) for prime in _PRIMES[:8]]
    words = [int.from_bytes(inputs.message[at : at + size]) for at in range(0, len(inputs.message), size)]
    for at in range(0, len(words), 16):
        state = _compress(variant, constants, state, words[at : at + 16])
    return b"".join(word.to_bytes(size) for word in state)


def _root_fraction(number: int, degree: int, bits: int) -> int:
    """The first bits after the point of a root, which is below 8."""
    root = 0
    for place in reversed(range(bits + 3)):
        if (root | 1 << place) ** degree <= number << degree * bits:
            root |= 1 << place
    return root & (1 << bits) - 1


def _compress(variant: _Variant, constants: list[int], state: list[int], block: list[int]) -> list[int]:
    modulus = 1 << variant.bits
    w = list(block)
    while len(w) < variant.rounds:
        w.append((variant.small_sigma(1, w[-2]) + w[-7] + variant.small_sigma(0, w[-15]) + w[-16]) % modulus)
    a, b, c, d, e, f, g, h = state
    for constant, word in zip(constants, w, strict=True):
        t1 = h + variant.big_sigma(1, e) + (e & f ^ ~e & g) + constant + word
        t2 = variant.big_sigma(0, a) + (a & b ^ a & c ^ b & c)
        a, b, c, d, e, f, g, h = (t1 + t2) % modulus, a, b, c, (d + t1) % modulus, e, f, g
    return [(old + new) % modulus for old, new in zip(state, (a, b, c, d, e, f, g, h), strict=True)]
