"""Turns the testbench's counts by address into a profile."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from ibex_dse.domain.extension import ExtensionUse
from ibex_dse.domain.steps.simulate import Profile, Share
from ibex_dse.flow.simulation.outcome import Run
from ibex_dse.flow.simulation.program import Program
from ibex_dse.flow.simulation.testbench import phase_names

NO_PHASE = "(no phase)"
_NO_FUNCTION = "(unnamed code)"

_CLASSES = {
    0x03: "load", 0x23: "store", 0x63: "branch", 0x6F: "jump", 0x67: "jump", 0x73: "system", 0x0F: "system",
}  # fmt: skip
_EXPANDED = {
    "c.addi16sp": "addi", "c.addi4spn": "addi", "c.li": "addi", "c.nop": "addi", "c.mv": "add",
    "c.lwsp": "lw", "c.swsp": "sw", "c.beqz": "beq", "c.bnez": "bne", "c.j": "jal", "c.jr": "jalr",
}  # fmt: skip


def make_profile(
    run: Run, program: Program, listing: Mapping[int, str], extensions: Sequence[ExtensionUse]
) -> Profile:
    classes: Counter[str] = Counter()
    mnemonics: Counter[str] = Counter()
    for address, word, _, retired in run.places:
        if found := extension_instruction(word, extensions):
            kind, mnemonic = found
        else:
            written = listing.get(address, "unknown").split()[0]
            kind, mnemonic = _class(word), _EXPANDED.get(written, written.removeprefix("c."))
        classes[kind] += retired
        mnemonics[mnemonic] += retired
    stalls = Counter({cause: cycles for cause, cycles in run.activity.items() if cause != "retire"})
    return Profile(
        functions=_largest_first(_functions(run, program)),
        phases=_largest_first(_phases(run, program)),
        classes=dict((+classes).most_common()),
        mnemonics=dict((+mnemonics).most_common()),
        stalls=dict((+stalls).most_common()),
    )


def extension_instruction(word: int, extensions: Iterable[ExtensionUse]) -> tuple[str, str] | None:
    """The extension that has this instruction, and its mnemonic."""
    for extension in extensions:
        for instruction in extension.instructions:
            if word & instruction.mask == instruction.match:
                return extension.name, instruction.mnemonic
    return None


def _class(word: int) -> str:
    opcode = word & 0x7F
    if opcode == 0x33 and word >> 25 == 1:
        return "divide" if word >> 14 & 1 else "multiply"
    return _CLASSES.get(opcode, "alu")


def _functions(run: Run, program: Program) -> Iterable[Share]:
    def name_at(address: int) -> str:
        symbol = program.symbol_at(address)
        return symbol.name if symbol else _NO_FUNCTION

    cycles: Counter[str] = Counter()
    instructions: Counter[str] = Counter()
    for address, _, spent, retired in run.places:
        cycles[name_at(address)] += spent
        instructions[name_at(address)] += retired

    words = {address: word for address, word, _, _ in run.places}
    calls: Counter[str] = Counter()
    for source, target, taken in run.jumps:
        links = words.get(source, 0) >> 7 & 31
        # A jump without a link is a call if it enters another function at its start: a tail call.
        symbol = program.symbol_at(target)
        tail = symbol and symbol.span.start == target and symbol != program.symbol_at(source)
        if tail or (links and symbol and (symbol.span.start == target or not symbol.span.holds(source))):
            calls[name_at(target)] += taken
    # The measured call itself is made just before the window opens.
    if (first := program.symbol_at(run.first_pc)) and first.span.start == run.first_pc:
        calls[first.name] += 1
    return (Share(name=n, cycles=cycles[n], instructions=instructions[n], calls=calls[n]) for n in cycles)


def _phases(run: Run, program: Program) -> Iterable[Share]:
    names = [NO_PHASE, *phase_names(program)]
    for outer, inner, cycles, instructions, entries in run.phases:
        name = names[inner] if outer == inner else f"{names[outer]}/{names[inner]}"
        yield Share(name=name, cycles=cycles, instructions=instructions, calls=entries)


def _largest_first(shares: Iterable[Share]) -> tuple[Share, ...]:
    return tuple(sorted(shares, key=lambda share: (-share.cycles, share.name)))
