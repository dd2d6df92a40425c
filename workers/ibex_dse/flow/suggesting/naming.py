"""Names and encodings for chosen instructions, apart from those that the core has."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, groupby

from ibex_dse.flow.rewriting.job import Encoding
from ibex_dse.flow.suggesting.datapath import Datapath, Feed, datapath_of
from ibex_dse.formulas.formula import WORD
from ibex_dse.formulas.printing import text_of
from ibex_dse.formulas.terms import SIGN, Wiring

PREFIX = "sug."
VARIANT, VARIANT_LSB = "variant", 25

_CUSTOM_2, _CUSTOM_3 = 0x5B, 0x7B
_OPCODE_AND_FUNCT3, _RS2_FIELD, _FUNCT7 = 0x707F, 0x1F << 20, 0x7F << 25
_MOST_WORDS = 4


@dataclass(frozen=True)
class NewInstruction:
    name: str
    match: int
    variants: tuple[Wiring, ...]

    @property
    def mnemonic(self) -> str:
        return PREFIX + self.name

    @property
    def datapath(self) -> Datapath:
        return datapath_of(self.variants)

    @property
    def formulas(self) -> list[str]:
        return [text_of(each) for each in self.variants]

    @property
    def variant_bits(self) -> int:
        return (len(self.variants) - 1).bit_length()

    @property
    def sources(self) -> list[str]:
        """The operands after rd."""
        return [*sorted(self.variants[0].inputs), *([VARIANT] if self.variant_bits else [])]

    @property
    def format(self) -> str:
        return ", ".join(["rd", *self.sources])

    @property
    def mask(self) -> int:
        fixed = _OPCODE_AND_FUNCT3 | _FUNCT7 | (0 if "rs2" in self.sources else _RS2_FIELD)
        return fixed & ~((1 << self.variant_bits) - 1 << VARIANT_LSB)


def free_encodings(taken: Sequence[Encoding]) -> list[int]:
    """Each value of funct3 on the two opcodes that are left to users."""
    words = (opcode | funct3 << 12 for opcode in (_CUSTOM_2, _CUSTOM_3) for funct3 in range(8))
    return [w for w in words if all((w ^ each.match) & each.mask & _OPCODE_AND_FUNCT3 for each in taken)]


def named(chosen: Sequence[tuple[Wiring, ...]], taken: Sequence[Encoding]) -> list[NewInstruction]:
    mnemonics = {each.mnemonic.replace("_", ".") for each in taken}
    instructions = []
    for variants, match in zip(chosen, free_encodings(taken), strict=False):
        stem = _stem(datapath_of(variants))
        names = (f"{stem}{number}" if number > 1 else stem for number in count(1))
        name = next(each for each in names if PREFIX + each not in mnemonics)
        mnemonics.add(PREFIX + name)
        instructions.append(NewInstruction(name, match, tuple(sorted(variants, key=_as_people_count))))
    return instructions


def _as_people_count(term: Wiring) -> tuple[int, str]:
    text = text_of(term)
    return len(text), text


def _stem(datapath: Datapath) -> str:
    """What it does, in order, such as `xorrot`."""
    words = [word for word, _ in groupby(_words(datapath))]
    return "".join(words if len(words) <= _MOST_WORDS else list(dict.fromkeys(words))[:_MOST_WORDS]) or "move"


def _words(datapath: Datapath) -> Iterator[str]:
    for gate in datapath.gates:
        if gate.operation != SIGN:
            yield from _wiring_word([feed for operand in gate.operands for feed in operand])
            inverts = gate.operation == "xor" and set(gate.operands[1]) == {Feed((), WORD)}
            yield "not" if inverts else gate.operation
    yield from _wiring_word(datapath.result)


def _wiring_word(feeds: Sequence[Feed]) -> Iterator[str]:
    moving = [feed for feed in feeds if any(each.rotation for each in feed.wires)]
    if any(len(feed.wires) > 2 for feed in moving):
        yield "shuffle"
    elif any(feed.support == WORD and len({each.rotation for each in feed.wires}) == 1 for feed in moving):
        yield "rot"
    elif moving:
        yield "shift"
