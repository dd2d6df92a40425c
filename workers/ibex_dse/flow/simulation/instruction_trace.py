"""Turns the testbench's events into one readable line for each instruction."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ibex_dse.domain.extension import REGISTERS, ExtensionUse
from ibex_dse.flow.simulation.program import Program
from ibex_dse.flow.simulation.registers import REGISTER_NAMES

_TRANSFERS = {"L": "load", "S": "store"}


@dataclass(frozen=True)
class _Retired:
    cycle: int
    pc: int
    word: int
    effects: list[str]


def write_instruction_trace(
    events: Path,
    target: Path,
    program: Program,
    listing: Mapping[int, str],
    extensions: Sequence[ExtensionUse],
) -> int:
    """The number of instructions."""
    count = 0
    described: dict[int, str] = {}
    with events.open() as lines, target.open("w") as out:
        out.write(f"{'cycle':>9}  {'pc':<44}  {'instruction':<40}  effects\n")
        for retired in _retirements(lines):
            if retired.pc not in described:
                text = instruction_text(retired.pc, retired.word, listing, extensions)
                described[retired.pc] = f"{program.locate(retired.pc):<44}  {text:<40}"
            out.write(
                f"{retired.cycle:>9}  {described[retired.pc]}  {' '.join(retired.effects)}".rstrip() + "\n"
            )
            count += 1
    return count


def instruction_text(
    pc: int, word: int, listing: Mapping[int, str], extensions: Sequence[ExtensionUse]
) -> str:
    return _custom(word, extensions) or listing.get(pc, "").partition(" #")[0]


def _retirements(lines: Iterable[str]) -> Iterator[_Retired]:
    """A register write comes after its instruction's line, and a transfer before it."""
    current = None
    transfers: list[str] = []
    for line in lines:
        kind, *words = line.split()
        numbers = list(map(int, words))
        if kind == "I":
            if current:
                yield current
            current, transfers = _Retired(numbers[0], numbers[1], numbers[2], transfers), []
        elif kind != "W":
            transfers.append(f"{_TRANSFERS[kind]}:{numbers[0]:#010x}")
        elif current:
            current.effects.append(f"{REGISTER_NAMES[numbers[0]]}={numbers[1]:#010x}")
    if current:
        yield current


def _custom(word: int, extensions: Iterable[ExtensionUse]) -> str | None:
    """objdump shows a custom instruction only as a number."""
    for instruction in (each for extension in extensions for each in extension.instructions):
        if word & instruction.mask == instruction.match:
            values = {name: (word & field.mask) >> field.lsb for name, field in instruction.operands.items()}
            shown = (
                REGISTER_NAMES[value] if name in REGISTERS else str(value) for name, value in values.items()
            )
            return f"{instruction.mnemonic} {','.join(shown)}"
    return None
