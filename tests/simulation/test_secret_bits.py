"""No rule of hw/sim/secret_bits.h calls a bit public that the secret bits of its operands can change."""

import ctypes
import random
import subprocess

import pytest

from ibex_dse import assets

pytestmark = pytest.mark.slow

WORD = 2**32 - 1
WRAPPER = """#include "secret_bits.h"
extern "C" uint32_t of_result(uint32_t word, uint32_t a, uint32_t a_bits, uint32_t b, uint32_t b_bits) {
  return secret_bits::of_result(word, {a, {a_bits, 1}}, {b, {b_bits, 1}});
}"""


def signed(value):
    return value - (value >> 31 << 32)


# By funct7 and funct3, from the ISA manual.
OPERATIONS = {
    (0x00, 0): lambda a, b: a + b,
    (0x20, 0): lambda a, b: a - b,
    (0x00, 1): lambda a, b: a << b % 32,
    (0x00, 2): lambda a, b: signed(a) < signed(b),
    (0x00, 3): lambda a, b: a < b,
    (0x00, 4): lambda a, b: a ^ b,
    (0x20, 4): lambda a, b: ~(a ^ b),
    (0x00, 5): lambda a, b: a >> b % 32,
    (0x20, 5): lambda a, b: signed(a) >> b % 32,
    (0x00, 6): lambda a, b: a | b,
    (0x20, 6): lambda a, b: a | ~b,
    (0x00, 7): lambda a, b: a & b,
    (0x20, 7): lambda a, b: a & ~b,
    (0x30, 1): lambda a, b: a << b % 32 | a >> -b % 32,
    (0x30, 5): lambda a, b: a >> b % 32 | a << -b % 32,
    (0x04, 4): lambda a, b: a & 0xFFFF | b << 16,
    (0x04, 7): lambda a, b: a & 0xFF | (b & 0xFF) << 8,
    (0x01, 0): lambda a, b: a * b,
}


def test_every_bit_that_can_change_is_secret(tmp_path):
    library = tmp_path / "rules.so"
    command = ["g++", "-std=c++17", "-shared", "-fPIC", f"-I{assets.asset('hw/sim')}", "-xc++", "-"]
    subprocess.run([*command, "-o", library], input=WRAPPER, text=True, check=True)
    of_result = ctypes.CDLL(str(library)).of_result
    of_result.argtypes, of_result.restype = [ctypes.c_uint32] * 5, ctypes.c_uint32
    rng = random.Random(1)

    def some_bits():
        return rng.choice(
            [0, WORD, 1 << rng.randrange(32), 0xFF << 8 * rng.randrange(4), rng.getrandbits(32)]
        )

    for (funct7, funct3), compute in OPERATIONS.items():
        word = funct7 << 25 | 2 << 20 | 1 << 15 | funct3 << 12 | 0x33
        for _ in range(500):
            a, a_bits, b, b_bits = (some_bits() for _ in range(4))
            public = WORD & ~of_result(word, a, a_bits, b, b_bits)
            others = [(a ^ a_bits & some_bits(), b ^ b_bits & some_bits()) for _ in range(8)]
            assert {compute(*pair) & public for pair in others} == {compute(a, b) & public}, hex(word)
            assert a_bits or b_bits or public == WORD
