"""QARMA-64, version 1 with S-box 1 (Avanzi, ToSC 2017), on lists of sixteen cells."""

from ibex_dse.domain.inputs import Inputs

Cells = list[int]

_SIGMA = (10, 13, 14, 6, 15, 7, 3, 5, 9, 8, 0, 12, 11, 1, 2, 4)
_TAU = (0, 11, 6, 13, 10, 1, 12, 7, 5, 14, 3, 8, 15, 4, 9, 2)
_H = (6, 5, 14, 15, 0, 1, 2, 3, 7, 12, 13, 4, 8, 9, 10, 11)
_LFSR_CELLS = (0, 1, 3, 4, 8, 11, 13)
_ALPHA = 0xC0AC29B7C97C50DD
_C = (
    *(0x0000000000000000, 0x13198A2E03707344, 0xA4093822299F31D0, 0x082EFA98EC4E6C89),
    *(0x452821E638D01377, 0xBE5466CF34E90C6C, 0x3F84D5B5B5470917),
)


def encrypt(algorithm: str, inputs: Inputs) -> bytes:
    w0, w1, k0 = _keys(inputs.key)
    return _run(inputs, w0, w1, k0, _cells(k0))


def decrypt(algorithm: str, inputs: Inputs) -> bytes:
    w0, w1, k0 = _keys(inputs.key)
    return _run(inputs, w1, w0, k0 ^ _ALPHA, _mix(_cells(k0)))


def encrypt_decrypt(algorithm: str, inputs: Inputs) -> bytes:
    return encrypt(algorithm, inputs) + inputs.message


def _keys(key: bytes) -> tuple[int, int, int]:
    w0 = int.from_bytes(key[:8])
    return w0, (w0 >> 1 | (w0 & 1) << 63) ^ w0 >> 63, int.from_bytes(key[8:])


def _run(inputs: Inputs, w0: int, w1: int, k0: int, k1: Cells) -> bytes:
    r = inputs.rounds
    tweaks = [_cells(int.from_bytes(inputs.tweak))]
    for _ in range(r):
        tweaks.append(_next_tweak(tweaks[-1]))
    x = _cells(int.from_bytes(inputs.message) ^ w0)
    for i, key in enumerate([*(k0 ^ c for c in _C[:r]), w1]):
        x = _add(x, _add(_cells(key), tweaks[i]))
        x = [_SIGMA[cell] for cell in (_mix(_shuffle(x)) if i else x)]
    x = _unshuffle(_add(_mix(_shuffle(x)), k1))
    for i, key in reversed(list(enumerate([*(k0 ^ c ^ _ALPHA for c in _C[:r]), w0]))):
        x = [_SIGMA.index(cell) for cell in x]
        x = _add(_unshuffle(_mix(x)) if i else x, _add(_cells(key), tweaks[i]))
    return bytes.fromhex("".join(f"{cell:x}" for cell in _add(x, _cells(w1))))


def _cells(value: int) -> Cells:
    return [int(digit, 16) for digit in f"{value:016x}"]


def _add(x: Cells, y: Cells) -> Cells:
    return [a ^ b for a, b in zip(x, y, strict=True)]


def _shuffle(x: Cells) -> Cells:
    return [x[source] for source in _TAU]


def _unshuffle(x: Cells) -> Cells:
    return [x[_TAU.index(i)] for i in range(16)]


def _mix(x: Cells) -> Cells:
    def rho(i: int, n: int) -> int:
        return (x[i % 16] << n | x[i % 16] >> 4 - n) & 15

    return [rho(i + 4, 1) ^ rho(i + 8, 2) ^ rho(i + 12, 1) for i in range(16)]


def _next_tweak(tweak: Cells) -> Cells:
    moved = (tweak[source] for source in _H)
    return [((c ^ c >> 1) & 1) << 3 | c >> 1 if i in _LFSR_CELLS else c for i, c in enumerate(moved)]
