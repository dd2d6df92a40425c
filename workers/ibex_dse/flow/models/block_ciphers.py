"""ARIA, Magma, HIGHT, NOEKEON and SIMON from their standards, and SEED and IDEA from `cryptography`."""

from collections.abc import Callable
from functools import cache, reduce
from operator import xor

from cryptography.hazmat.decrepit.ciphers.algorithms import IDEA, SEED
from cryptography.hazmat.primitives.ciphers import Cipher, modes

from ibex_dse.domain.inputs import Inputs

Block = Callable[[bytes, bytes, bool], bytes]


def encrypt(algorithm: str, inputs: Inputs) -> bytes:
    return _ecb(algorithm, inputs, inverse=False)


def decrypt(algorithm: str, inputs: Inputs) -> bytes:
    return _ecb(algorithm, inputs, inverse=True)


def encrypt_decrypt(algorithm: str, inputs: Inputs) -> bytes:
    return encrypt(algorithm, inputs) + inputs.message


def _ecb(algorithm: str, inputs: Inputs, inverse: bool) -> bytes:
    if algorithm in ("idea", "seed"):
        cipher = Cipher((IDEA if algorithm == "idea" else SEED)(inputs.key), modes.ECB())
        context = cipher.decryptor() if inverse else cipher.encryptor()
        return context.update(inputs.message) + context.finalize()
    size, block = _OURS[algorithm]
    starts = range(0, len(inputs.message), size)
    return b"".join(block(inputs.key, inputs.message[at : at + size], inverse) for at in starts)


def _rol(x: int, n: int, bits: int) -> int:
    return (x << n % bits | x >> -n % bits) & (1 << bits) - 1


def _words(data: bytes, size: int) -> list[int]:
    return [int.from_bytes(data[at : at + size]) for at in range(0, len(data), size)]


@cache
def _aria_sboxes() -> list[list[int]]:
    """SB1 and SB2 are affine maps of x^254 and x^247 in AES's field; SB3 and SB4 are their inverses."""
    powers = [1]
    for _ in range(254):
        powers.append(powers[-1] ^ powers[-1] << 1 ^ (0x11B if powers[-1] & 0x80 else 0))

    def box(exponent: int, columns: list[int], constant: int) -> list[int]:
        raised = (powers[powers.index(x) * exponent % 255] if x else 0 for x in range(256))
        return [reduce(xor, (c for bit, c in enumerate(columns) if y >> bit & 1), constant) for y in raised]

    first = box(254, [_rol(0x1F, bit, 8) for bit in range(8)], 0x63)
    second = box(247, [0xAC, 0xC5, 0x12, 0xCF, 0x5B, 0x5F, 0x85, 0xEE], 0xE2)
    return [first, second, *([table.index(y) for y in range(256)] for table in (first, second))]


_ARIA_DIFFUSION = (
    "34689de 25789cf 146abcf 057abde 0258bef 1349aef 0279acd 1368bcd "
    "0147adf 0156bce 23568df 23479ce 12679bc 03678ad 03459be 12458af"
)
_ARIA_CONSTANTS = (
    0x517CC1B727220A94FE13ABE8FA9A6EE0,
    0x6DB14ACC9E21C820FF28B1D5EF5DE2B0,
    0xDB92371D2126E9700324977504E8C90E,
)


def _aria(key: bytes, block: bytes, inverse: bool) -> bytes:
    def layer(x: int, kind: int) -> int:
        return int.from_bytes(_aria_sboxes()[(i + 2 * kind) % 4][b] for i, b in enumerate(x.to_bytes(16)))

    def diffuse(x: int) -> int:
        rows = _ARIA_DIFFUSION.split()
        return int.from_bytes(reduce(xor, (x.to_bytes(16)[int(j, 16)] for j in row)) for row in rows)

    w = [0, int.from_bytes(key)]
    for n, constant in enumerate(_ARIA_CONSTANTS):
        w.append(diffuse(layer(w[-1] ^ constant, n)) ^ w[-2])
    keys = [w[1 + n % 4] ^ _rol(w[1 + (n + 1) % 4], -(19, 31, 67, 97)[n // 4], 128) for n in range(13)]
    x = int.from_bytes(block)
    if inverse:
        x ^= keys[12]
        for n in reversed(range(12)):
            x = layer(x if n == 11 else diffuse(x), n + 1) ^ keys[n]
        return x.to_bytes(16)
    for n in range(11):
        x = diffuse(layer(x ^ keys[n], n))
    return (layer(x ^ keys[11], 11) ^ keys[12]).to_bytes(16)


_MAGMA_SBOXES = (
    *("c462a5b9e8d703f1", "68239a5c1e47bd0f", "b3582fade174c960", "c821d4f670a53e9b"),
    *("7f5a816d093eb42c", "5df692cab78143e0", "8e25691cf4b0da37", "17ed05834fa69cb2"),
)


def _magma(key: bytes, block: bytes, inverse: bool) -> bytes:
    keys = _words(key, 4) * 3 + _words(key, 4)[::-1]
    high, low = _words(block, 4)
    for k in reversed(keys) if inverse else keys:
        digits = zip(reversed(_MAGMA_SBOXES), f"{(low + k) % 2**32:08x}", strict=True)
        high, low = low, high ^ _rol(int("".join(box[int(d, 16)] for box, d in digits), 16), 11, 32)
    return low.to_bytes(4) + high.to_bytes(4)


def _hight(key: bytes, block: bytes, inverse: bool) -> bytes:
    s = [0, 1, 0, 1, 1, 0, 1]
    while len(s) < 134:
        s.append(s[-4] ^ s[-7])
    subkeys = [
        key[(j - i) % 8 + b] + sum(s[16 * i + j + b + bit] << bit for bit in range(7))
        for i in range(8)
        for b in (0, 8)
        for j in range(8)
    ]
    x, sign = list(block), -1 if inverse else 1

    def whiten(k: bytes) -> None:
        x[0::2] = (x[0] + sign * k[0]) % 256, x[2] ^ k[1], (x[4] + sign * k[2]) % 256, x[6] ^ k[3]

    def f(byte: int, *rotations: int) -> int:
        return reduce(xor, (_rol(byte, n, 8) for n in rotations))

    whiten(key[:4] if inverse else key[12:])
    for count, i in enumerate(reversed(range(32)) if inverse else range(32)):
        if count:
            x[:] = x[-sign:] + x[:-sign]
        for j in (0, 4):
            x[j + 1] = (x[j + 1] + sign * (f(x[j], 3, 4, 6) ^ subkeys[4 * i + j // 2])) % 256
            x[j + 3] ^= (f(x[j + 2], 1, 2, 7) + subkeys[4 * i + j // 2 + 1]) % 256
    whiten(key[12:] if inverse else key[:4])
    return bytes(x)


def _noekeon(key: bytes, block: bytes, inverse: bool) -> bytes:
    a = _words(block, 4)
    constants = [0x80]
    for _ in range(16):
        constants.append(constants[-1] << 1 ^ (0x11B if constants[-1] & 0x80 else 0))

    def add(*words: int) -> None:
        a[:] = map(xor, a, words)

    def spread(source: int) -> None:
        t = a[source] ^ a[source + 2]
        t ^= _rol(t, 8, 32) ^ _rol(t, -8, 32)
        add(*((t, 0, t, 0) if source else (0, t, 0, t)))

    def rotate(sign: int) -> None:
        a[:] = (_rol(word, sign * n, 32) for word, n in zip(a, (0, 1, 5, 2), strict=True))

    def nonlinear() -> None:
        """Pi1, Gamma and Pi2 together are their own inverse, as is every other step."""
        rotate(1)
        for first in (True, False):
            a[1] ^= (a[3] | a[2]) ^ 0xFFFFFFFF
            a[0] ^= a[2] & a[1]
            if first:
                a[:] = a[3], a[1], reduce(xor, a), a[0]
        rotate(-1)

    steps: list[tuple[Callable[..., None], tuple[int, ...]]] = []
    for constant in constants:
        steps += [(add, (constant, 0, 0, 0)), (spread, (0,)), (add, tuple(_words(key, 4))), (spread, (1,))]
        steps.append((nonlinear, ()))
    for step, arguments in reversed(steps[:-1]) if inverse else steps[:-1]:
        step(*arguments)
    return b"".join(word.to_bytes(4) for word in a)


_SIMON_Z2 = "10101111011100000011010010011000101000010001111110010110110011"


def _simon(key: bytes, block: bytes, inverse: bool) -> bytes:
    def f(x: int) -> int:
        return _rol(x, 1, 64) & _rol(x, 8, 64) ^ _rol(x, 2, 64)

    k = _words(key, 8)[::-1]
    for i in range(66):
        k.append(k[i] ^ 2**64 - 4 ^ int(_SIMON_Z2[i % 62]) ^ _rol(k[-1], -3, 64) ^ _rol(k[-1], -4, 64))
    x, y = _words(block, 8)
    for round_key in reversed(k) if inverse else k:
        x, y = (y, x ^ f(y) ^ round_key) if inverse else (y ^ f(x) ^ round_key, x)
    return x.to_bytes(8) + y.to_bytes(8)


_OURS: dict[str, tuple[int, Block]] = {
    "aria-128": (16, _aria),
    "gost": (8, _magma),
    "hight": (8, _hight),
    "noekeon": (16, _noekeon),
    "simon-128": (16, _simon),
}
