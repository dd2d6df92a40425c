"""The standard encodings that a unit made for another core may take on Ibex, and those that it may not."""

from collections.abc import Iterable, Iterator

from ibex_dse.domain.extension import Instruction

OP, OP_IMM = 0x33, 0x13
_OPCODE, _WITH_FUNCT3, _WITH_FUNCT7, _WITH_BOTH = 0x7F, 0x707F, 0xFE00007F, 0xFE00707F
_M = 0x02000000 | OP
_MULTIPLIES, _DIVIDES = range(4), range(4, 8)

# Mnemonic, then match and mask, of all that RV32I has on OP and OP-IMM.
_BASE = {
    **{
        name: (funct3 << 12 | OP, _WITH_BOTH)
        for funct3, name in enumerate(("add", "sll", "slt", "sltu", "xor", "srl", "or", "and"))
    },
    "sub": (0x40000033, _WITH_BOTH),
    "sra": (0x40005033, _WITH_BOTH),
    **{
        name: (funct3 << 12 | OP_IMM, _WITH_FUNCT3)
        for name, funct3 in {"addi": 0, "slti": 2, "sltiu": 3, "xori": 4, "ori": 6, "andi": 7}.items()
    },
    "slli": (0x00001013, _WITH_BOTH),
    "srli": (0x00005013, _WITH_BOTH),
    "srai": (0x40005013, _WITH_BOTH),
}


def is_arithmetic(instruction: Instruction) -> bool:
    """Whether it lies wholly on OP or on OP-IMM."""
    return instruction.mask & _OPCODE == _OPCODE and instruction.match & _OPCODE in (OP, OP_IMM)


def base_instructions_taken(instruction: Instruction) -> Iterator[str]:
    return (name for name, (match, mask) in _BASE.items() if _overlaps(instruction, match, mask))


def overlaps_m(instruction: Instruction) -> bool:
    return _overlaps(instruction, _M, _WITH_FUNCT7)


def may_overlap_b(instruction: Instruction) -> bool:
    """Ibex's RV32B is spread over all that RV32I and M leave of the two opcodes."""
    inside_m = instruction.mask & _WITH_FUNCT7 == _WITH_FUNCT7 and overlaps_m(instruction)
    return is_arithmetic(instruction) and not inside_m


def has_multiplies(instructions: Iterable[Instruction]) -> bool:
    return _covers(instructions, _MULTIPLIES)


def has_divides(instructions: Iterable[Instruction]) -> bool:
    return _covers(instructions, _DIVIDES)


def _covers(instructions: Iterable[Instruction], functs3: range) -> bool:
    """Whether these execute each of those instructions of M, on any registers."""
    whole = [each for each in instructions if {"rd", "rs1", "rs2"} <= each.operands.keys()]
    return all(any((_M | funct3 << 12) & each.mask == each.match for each in whole) for funct3 in functs3)


def _overlaps(instruction: Instruction, match: int, mask: int) -> bool:
    return not (instruction.match ^ match) & instruction.mask & mask
