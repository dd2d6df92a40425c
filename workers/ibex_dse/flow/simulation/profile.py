"""Turns the testbench's counts by address into a profile."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ibex_dse.domain.extension import ExtensionUse
from ibex_dse.domain.steps.simulate import Profile, Share
from ibex_dse.flow.simulation.call_tree import NO_FUNCTION, read_calls
from ibex_dse.flow.simulation.firmware import Firmware
from ibex_dse.flow.simulation.outcome import Run
from ibex_dse.flow.simulation.program import Program
from ibex_dse.flow.simulation.testbench import phase_names

NO_PHASE = "(no phase)"

_CLASSES = {
    0x03: "load", 0x23: "store", 0x63: "branch", 0x6F: "jump", 0x67: "jump", 0x73: "system", 0x0F: "system",
}  # fmt: skip
_EXPANDED = {
    "c.addi16sp": "addi", "c.addi4spn": "addi", "c.li": "addi", "c.nop": "addi", "c.mv": "add",
    "c.lwsp": "lw", "c.swsp": "sw", "c.beqz": "beq", "c.bnez": "bne", "c.j": "jal", "c.jr": "jalr",
}  # fmt: skip


class _Meaning(NamedTuple):
    function: str
    kind: str
    mnemonic: str


# An extension's name, and the mnemonic, mask and match of one of its instructions.
_Encoding = tuple[str, str, int, int]

# For as long as the firmware itself is kept: what each address and word that it has run means on a core
# with these encodings. Working that out takes longer than a short simulation.
_KNOWN: WeakKeyDictionary[Firmware, dict[tuple[_Encoding, ...], dict[tuple[int, int], _Meaning]]]
_KNOWN = WeakKeyDictionary()


def make_profile(run: Run, firmware: Firmware, extensions: Sequence[ExtensionUse]) -> Profile:
    program = firmware.program
    cycles: Counter[str] = Counter()
    instructions: Counter[str] = Counter()
    classes: Counter[str] = Counter()
    mnemonics: Counter[str] = Counter()
    for meaning, (spent, retired) in _totals(run, firmware, extensions).items():
        cycles[meaning.function] += spent
        instructions[meaning.function] += retired
        classes[meaning.kind] += retired
        mnemonics[meaning.mnemonic] += retired
    calls = read_calls(run, program)
    functions = (
        Share(name=n, cycles=cycles[n], instructions=instructions[n], calls=calls.counts.get(n, 0))
        for n in cycles
    )
    stalls = Counter({cause: cycles for cause, cycles in run.activity.items() if cause != "retire"})
    return Profile(
        functions=_largest_first(functions),
        phases=_largest_first(_phases(run, program)),
        classes=dict((+classes).most_common()),
        mnemonics=dict((+mnemonics).most_common()),
        stalls=dict((+stalls).most_common()),
        inclusive=calls.inclusive,
        call_tree=calls.tree,
    )


def extension_instruction(word: int, extensions: Iterable[ExtensionUse]) -> tuple[str, str] | None:
    """The extension that has this instruction, and its mnemonic."""
    for extension in extensions:
        for instruction in extension.instructions:
            if word & instruction.mask == instruction.match:
                return extension.name, instruction.mnemonic
    return None


def _totals(run: Run, firmware: Firmware, extensions: Sequence[ExtensionUse]) -> dict[_Meaning, list[int]]:
    """The cycles spent, and the instructions retired."""
    encodings = tuple((e.name, i.mnemonic, i.mask, i.match) for e in extensions for i in e.instructions)
    known = _KNOWN.setdefault(firmware, {}).setdefault(encodings, {})
    totals: dict[_Meaning, list[int]] = defaultdict(lambda: [0, 0])
    for address, word, spent, retired in run.places:
        meaning = known.get((address, word))
        if meaning is None:
            meaning = known[address, word] = _meaning(address, word, firmware, extensions)
        total = totals[meaning]
        total[0] += spent
        total[1] += retired
    return totals


def _meaning(address: int, word: int, firmware: Firmware, extensions: Sequence[ExtensionUse]) -> _Meaning:
    symbol = firmware.program.symbol_at(address)
    function = symbol.name if symbol else NO_FUNCTION
    if found := extension_instruction(word, extensions):
        return _Meaning(function, *found)
    written = firmware.listing.get(address, "unknown").split()[0]
    return _Meaning(function, _class(word), _EXPANDED.get(written, written.removeprefix("c.")))


def _class(word: int) -> str:
    opcode = word & 0x7F
    if opcode == 0x33 and word >> 25 == 1:
        return "divide" if word >> 14 & 1 else "multiply"
    return _CLASSES.get(opcode, "alu")


def _phases(run: Run, program: Program) -> Iterable[Share]:
    names = [NO_PHASE, *phase_names(program)]
    for outer, inner, cycles, instructions, entries in run.phases:
        name = names[inner] if outer == inner else f"{names[outer]}/{names[inner]}"
        yield Share(name=name, cycles=cycles, instructions=instructions, calls=entries)


def _largest_first(shares: Iterable[Share]) -> tuple[Share, ...]:
    return tuple(sorted(shares, key=lambda share: (-share.cycles, share.name)))
