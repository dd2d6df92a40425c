"""What one RV32 instruction reads, writes and computes."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ibex_dse.flow.rewriting.compressed import widened
from ibex_dse.flow.rewriting.job import Encoding
from ibex_dse.formulas.formula import WORD, Formula, one_step

Kind = Literal["plain", "fence", "branch", "jal", "jalr", "auipc", "unknown"]
"""No work may cross a `fence`. What is `unknown` may read and write any register."""

RA, SP = 1, 2

_LOAD, _MISC_MEM, _OP_IMM, _AUIPC, _STORE, _OP, _LUI = 0x03, 0x0F, 0x13, 0x17, 0x23, 0x33, 0x37
_BRANCH, _JALR, _JAL, _SYSTEM = 0x63, 0x67, 0x6F, 0x73
# By funct7 and funct3.
_ARITHMETIC = {
    **{(0, n): name for n, name in enumerate(("add", "sll", "slt", "sltu", "xor", "srl", "or", "and"))},
    **{(1, n): name for n, name in enumerate(("mul", "mulh", "mulhsu", "mulhu"))},
    (0x20, 0): "sub",
    (0x20, 5): "sra",
}
_CYCLES = {"mul": 3, "mulh": 4, "mulhsu": 4, "mulhu": 4}
_HAS_THIRD_SOURCE = 1 << 26


class Meaning(NamedTuple):
    kind: Kind
    reads: tuple[int, ...] = ()
    """A formula's inputs are these, in order."""
    writes: int = 0
    formula: Formula | None = None
    """Only if it does nothing but compute this."""
    cycles: int = 1
    """With Ibex's usual multiplier."""
    displacement: int = 0
    """Of a `jalr`."""


UNKNOWN = Meaning("unknown")


def size_of(first_byte: int) -> int:
    return 4 if first_byte & 3 == 3 else 2


def skips_one_word(code: bytes) -> bool:
    """Whether it is a branch to just behind the four bytes that follow it."""
    word = int.from_bytes(code, "little")
    return word & 0xFE000FFF == 0x463 if len(code) == 4 else word & 0xDC7F == 0xC019


class Decoder:
    def __init__(self, encodings: Sequence[Encoding]) -> None:
        self._encodings = encodings
        self._known: dict[int, Meaning] = {}

    def meaning(self, word: int) -> Meaning:
        if word not in self._known:
            found = _compressed(word) if size_of(word) == 2 else self._of_extension(word) or _base(word)
            # What writes to x0 is a marker or padding, and an interrupt may use sp at any time. Those stay.
            self._known[word] = found._replace(formula=None) if found.writes in (0, SP) else found
        return self._known[word]

    def _of_extension(self, word: int) -> Meaning | None:
        encoding = next((each for each in self._encodings if word & each.mask == each.match), None)
        if encoding is None:
            return None
        if encoding.is_wide:
            return UNKNOWN
        fields = {"rd": _bits(word, 7, 5), "rs1": _bits(word, 15, 5), "rs2": _bits(word, 20, 5)}
        rd, rs1, rs2 = (fields[name] if name in encoding.registers else 0 for name in fields)
        if formula := encoding.formula:
            return Meaning("plain", (rs1, rs2), rd, formula)
        # A PCPI unit may leave rd as it was.
        return Meaning("plain", (rs1, rs2, rd), rd)


def _bits(word: int, lowest: int, count: int) -> int:
    return word >> lowest & (1 << count) - 1


def _extended(value: int, bits: int) -> int:
    return (value - (value >> (bits - 1) << bits)) & WORD


def _on_registers(operation: str, rd: int, rs1: int, rs2: int) -> Meaning:
    return Meaning("plain", (rs1, rs2), rd, one_step(operation, "rs1", "rs2"), _CYCLES.get(operation, 1))


def _with_immediate(operation: str, rd: int, rs1: int, immediate: int) -> Meaning:
    return Meaning("plain", (rs1,), rd, one_step(operation, "rs1", immediate))


def _base(word: int) -> Meaning:
    opcode, funct3, funct7 = word & 0x7F, _bits(word, 12, 3), word >> 25
    rd, rs1, rs2 = _bits(word, 7, 5), _bits(word, 15, 5), _bits(word, 20, 5)
    immediate = _extended(word >> 20, 12)
    if opcode == _OP_IMM and funct3 not in (1, 5):
        return _with_immediate(_ARITHMETIC[0, funct3], rd, rs1, immediate)
    if opcode == _OP_IMM and funct7 != 1 and (funct7, funct3) in _ARITHMETIC:
        return _with_immediate(_ARITHMETIC[funct7, funct3], rd, rs1, rs2)
    if opcode == _OP and (funct7, funct3) in _ARITHMETIC:
        return _on_registers(_ARITHMETIC[funct7, funct3], rd, rs1, rs2)
    if opcode in (_OP, _OP_IMM):
        # A division, or Ibex's own bit manipulation.
        third = (word >> 27,) if word & _HAS_THIRD_SOURCE else ()
        return Meaning("plain", (rs1, rs2, *third) if opcode == _OP else (rs1, *third), rd)
    if opcode == _SYSTEM and funct3:
        return Meaning("fence", (rs1,) if funct3 < 4 else (), rd)
    return {
        _LUI: _with_immediate("add", rd, 0, word & 0xFFFFF000),
        _LOAD: Meaning("plain", (rs1,), rd),
        _STORE: Meaning("plain", (rs1, rs2)),
        _MISC_MEM: Meaning("fence"),
        _AUIPC: Meaning("auipc", (), rd),
        _BRANCH: Meaning("branch", (rs1, rs2)),
        _JAL: Meaning("jal", (), rd),
        _JALR: Meaning("jalr", (rs1,), rd, displacement=immediate),
    }.get(opcode, UNKNOWN)


def _compressed(half: int) -> Meaning:
    if word := widened(half):
        return _base(word)
    source, links = _bits(half, 7, 5), _bits(half, 12, 1)
    match half & 3, half >> 13:
        case 1, 1:
            return Meaning("jal", (), RA)
        case 1, 5:
            return Meaning("jal")
        case 1, 6 | 7:
            return Meaning("branch", (8 + (source & 7),))
        case 2, 4 if source:
            return Meaning("jalr", (source,), RA if links else 0)
    return UNKNOWN
