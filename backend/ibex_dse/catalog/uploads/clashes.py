"""What two extensions cannot share, and what none can take from Ibex."""

from collections.abc import Iterator
from itertools import combinations, product

from ibex_dse.domain import encodings
from ibex_dse.domain.extension import Extension, Instruction

_FREE_OPCODES = "custom-2 (0x5b) and custom-3 (0x7b) are yours"
_IBEX_OPCODES = {
    0x03: "LOAD", 0x0F: "MISC-MEM", 0x13: "OP-IMM", 0x17: "AUIPC", 0x23: "STORE", 0x33: "OP", 0x37: "LUI",
    0x63: "BRANCH", 0x67: "JALR", 0x6F: "JAL", 0x73: "SYSTEM",
}  # fmt: skip
_SIMPLE_SYSTEM = {
    "the simulator's control registers": (0x20000, 0x400),
    "the timer": (0x30000, 0x400),
    "the RAM": (0x100000, 0x100000),
}


def own_clashes(extension: Extension) -> Iterator[str]:
    """With Ibex, with Simple System's memory map, and among its own instructions."""
    for each in extension.instructions:
        opcode = each.match & 0x7F
        start = f"{each.mnemonic} has the opcode {opcode:#04x}"
        if extension.interface != "native" and encodings.is_arithmetic(each):
            for taken in encodings.base_instructions_taken(each):
                yield f"{each.mnemonic} has an encoding of RV32I's {taken}, which Ibex executes itself"
        elif opcode in _IBEX_OPCODES:
            yield f"{start}, which is Ibex's own {_IBEX_OPCODES[opcode]}: {_FREE_OPCODES}"
        elif opcode & 3 != 3:
            yield f"{start}, which lies among Ibex's compressed instructions: {_FREE_OPCODES}"
        elif opcode & 0x1F == 0x1F:
            yield f"{start}, which marks an instruction of more than 32 bits: {_FREE_OPCODES}"
    for first, second in combinations(extension.instructions, 2):
        yield from _instruction_clashes(first, second, extension.name)
    for name, (base, size) in _SIMPLE_SYSTEM.items():
        yield from _window_clashes(extension, name, base, size)


def clashes_between(first: Extension, second: Extension) -> Iterator[str]:
    for ours, theirs in product(first.instructions, second.instructions):
        yield from _instruction_clashes(ours, theirs, second.name)
    yield from _window_clashes(first, second.name, second.base, second.size)


def _instruction_clashes(first: Instruction, second: Instruction, owner: str) -> Iterator[str]:
    # Intrinsics have underscores for dots.
    if first.mnemonic.replace(".", "_") == second.mnemonic.replace(".", "_"):
        yield f"the mnemonic {first.mnemonic} is taken by {second.mnemonic} of {owner}"
    if not (first.match ^ second.match) & first.mask & second.mask:
        word = first.match | second.match
        yield f"{first.mnemonic} clashes with {second.mnemonic} of {owner}: both match {word:#010x}"


def _window_clashes(extension: Extension, owner: str, base: int, size: int) -> Iterator[str]:
    if max(extension.base, base) < min(extension.base + extension.size, base + size):
        yield f"the window at {extension.base:#x} overlaps {owner}, at {base:#x} to {base + size - 1:#x}"
