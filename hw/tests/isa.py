"""What each instruction computes, written from the specifications and sharing nothing with the RTL."""

import random
from collections.abc import Callable
from dataclasses import dataclass

WORD = 2**32 - 1
CORNERS = (0, 1, 31, 32, 0x80, 0xFFFF, 0x7FFFFFFF, 0x80000000, 0xAAAAAAAA, 0x01234567, 0x00010203, WORD)


def ror(x, n, width=32):
    n %= width
    return (x >> n | x << width - n) & (2**width - 1)


def permute(x, source):
    return sum((x >> source(i) & 1) << i for i in range(32))


def swap_bytes(x):
    return int.from_bytes(x.to_bytes(4, "big"), "little")


def gf_multiply(a, b):
    product = 0
    for i in range(8):
        product ^= a * (b >> i & 1)
        a = a << 1 ^ (0x11B if a & 0x80 else 0)
    return product


def _aes_sbox(x):
    inverse = next((y for y in range(256) if gf_multiply(x, y) == 1), 0)
    for shift in (0, 4, 5, 6, 7):
        x = (x if shift else 0x63) ^ ror(inverse, shift, 8)
    return x


SBOX = [_aes_sbox(x) for x in range(256)]
INVERSE_SBOX = [SBOX.index(x) for x in range(256)]


def aes32(box, factors):
    def compute(a, b, bs):
        byte = box[b >> 8 * bs & 0xFF]
        return a ^ ror(int.from_bytes(bytes(gf_multiply(byte, f) for f in factors), "little"), -8 * bs)

    return compute


def carry_less_product(a, b):
    product = 0
    for i in range(32):
        product ^= (a << i) * (b >> i & 1)
    return product


def crossbar(bits):
    def compute(table, indices):
        entry = 2**bits - 1
        return sum((table >> bits * (indices >> at & entry) & entry) << at for at in range(0, 32, bits))

    return compute


def sha2_sigma(width, first, second, third, *, shifts=False):
    """A function of FIPS 180-4, whose last term is a shift or a rotation."""
    return lambda x: (
        ror(x, first, width) ^ ror(x, second, width) ^ (x >> third if shifts else ror(x, third, width))
    )


def low_half(function):
    return lambda low, high: function(high << 32 | low)


def high_half(function):
    return lambda high, low: function(high << 32 | low) >> 32


ASCON_SBOX = bytes.fromhex("040b1f141a1509021b0508121d03061c1e13070e000d1118100c0119160a0f17")
ASCON_ROTATIONS = ((19, 28), (61, 39), (1, 6), (10, 17), (7, 41))
ASCON_REGISTERS = (12, 13, 14, 15, 16, 17, 28, 29, 30, 31)


def sigma(x, lane):
    first, second = ASCON_ROTATIONS[lane]
    return x ^ ror(x, first, 64) ^ ror(x, second, 64)


def ascon_round(lanes, constant):
    lanes = [lane ^ (constant if i == 2 else 0) for i, lane in enumerate(lanes)]
    columns = [ASCON_SBOX[sum((lanes[i] >> bit & 1) << 4 - i for i in range(5))] for bit in range(64)]
    return [sigma(sum((c >> 4 - i & 1) << bit for bit, c in enumerate(columns)), i) for i in range(5)]


def ascon_p(words, constant, rounds, swap):
    order = swap_bytes if swap else int
    lanes = [order(words[2 * i]) << 32 | order(words[2 * i + 1]) for i in range(5)]
    for step in range(rounds):
        lanes = ascon_round(lanes, ((constant >> 4) - step) % 16 << 4 | (constant + step) % 16)
    return [order(word) for lane in lanes for word in divmod(lane, 2**32)]


@dataclass(frozen=True)
class Op:
    """Standard instructions are encoded by the assembler, and ours from the documented fields."""

    template: str
    compute: Callable[[int, int, int], int]
    immediates: range = range(1)

    def text(self, rd, rs1, rs2, immediate):
        return self.template.format(rd=f"x{rd}", rs1=f"x{rs1}", rs2=f"x{rs2}", imm=immediate)


def _binary(name, compute):
    return {name: Op(name + " {rd}, {rs1}, {rs2}", lambda a, b, _: compute(a, b) & WORD)}


def _unary(name, compute):
    return {name: Op(name + " {rd}, {rs1}", lambda a, _, __: compute(a))}


def _aes(name, box, factors):
    return {name: Op(name + " {rd}, {rs1}, {rs2}, {imm}", aes32(box, factors), range(4))}


def _sigma(name, half):
    template = f".insn r 0x2b, 7, {32 * half} + {{imm}}, {{rd}}, {{rs1}}, {{rs2}}"
    return {name: Op(template, lambda a, b, lane: sigma(b << 32 | a, lane) >> 32 * half & WORD, range(5))}


EXTENSIONS = {
    "zbkb": {
        **_binary("ror", ror),
        **_binary("rol", lambda a, b: ror(a, -b)),
        "rori": Op("rori {rd}, {rs1}, {imm}", lambda a, _, n: ror(a, n), range(32)),
        **_binary("andn", lambda a, b: a & ~b),
        **_binary("orn", lambda a, b: a | ~b),
        **_binary("xnor", lambda a, b: ~(a ^ b)),
        **_binary("pack", lambda a, b: b << 16 | a & 0xFFFF),
        **_binary("packh", lambda a, b: (b & 0xFF) << 8 | a & 0xFF),
        **_unary("rev8", swap_bytes),
        **_unary("brev8", lambda a: permute(a, lambda i: i // 8 * 8 + 7 - i % 8)),
        **_unary("zip", lambda a: permute(a, lambda i: i // 2 + i % 2 * 16)),
        **_unary("unzip", lambda a: permute(a, lambda i: i % 16 * 2 + i // 16)),
    },
    "zbkc": {
        **_binary("clmul", carry_less_product),
        **_binary("clmulh", lambda a, b: carry_less_product(a, b) >> 32),
    },
    "zbkx": _binary("xperm4", crossbar(4)) | _binary("xperm8", crossbar(8)),
    "zknh": {
        **_unary("sha256sum0", sha2_sigma(32, 2, 13, 22)),
        **_unary("sha256sum1", sha2_sigma(32, 6, 11, 25)),
        **_unary("sha256sig0", sha2_sigma(32, 7, 18, 3, shifts=True)),
        **_unary("sha256sig1", sha2_sigma(32, 17, 19, 10, shifts=True)),
        **_binary("sha512sum0r", low_half(sha2_sigma(64, 28, 34, 39))),
        **_binary("sha512sum1r", low_half(sha2_sigma(64, 14, 18, 41))),
        **_binary("sha512sig0l", low_half(sha2_sigma(64, 1, 8, 7, shifts=True))),
        **_binary("sha512sig0h", high_half(sha2_sigma(64, 1, 8, 7, shifts=True))),
        **_binary("sha512sig1l", low_half(sha2_sigma(64, 19, 61, 6, shifts=True))),
        **_binary("sha512sig1h", high_half(sha2_sigma(64, 19, 61, 6, shifts=True))),
    },
    "xascon": _sigma("ascon.sigma.lo", 0) | _sigma("ascon.sigma.hi", 1),
    "zkne": _aes("aes32esi", SBOX, (1, 0, 0, 0)) | _aes("aes32esmi", SBOX, (2, 1, 1, 3)),
    "zknd": _aes("aes32dsi", INVERSE_SBOX, (1, 0, 0, 0)) | _aes("aes32dsmi", INVERSE_SBOX, (14, 9, 13, 11)),
}
BASE = _binary("add", lambda a, b: a + b) | _binary("xor", lambda a, b: a ^ b)
MULTIPLY = _binary("mul", lambda a, b: a * b) | _binary("mulhu", lambda a, b: a * b >> 32)


def ops_of(extensions):
    return [op for name in extensions for op in EXTENSIONS[name].values()]


def operand(rng: random.Random):
    return rng.choice(CORNERS) if rng.random() < 0.15 else rng.getrandbits(32)
