"""The values inside one block, and each part of it that computes one value from at most two others."""

from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import NamedTuple

from ibex_dse.flow.rewriting import constants
from ibex_dse.flow.rewriting.blocks import Block
from ibex_dse.formulas.formula import INPUTS, Formula, Operand, Step, append
from ibex_dse.formulas.terms import RS1, RS2, Wiring, constant, term_of

# These keep the work for each instruction bounded.
_MOST_INSTRUCTIONS = 48
_MOST_CUTS = 16


class Cut(NamedTuple):
    """A way to compute a value from its leaves."""

    leaves: tuple[int, ...]
    terms: tuple[Wiring, Wiring]
    """With the leaves as rs1 and rs2, and the other way round."""
    cone: frozenset[int]
    """The instructions in between."""
    folded: frozenset[int] = frozenset()
    """The values that the terms have as constants."""


class Pattern(NamedTuple):
    root: int
    sources: tuple[int, ...]
    """The values that are rs1 and rs2."""
    term: Wiring
    mirrored: Wiring
    """The term with two sources the other way round."""
    cone: frozenset[int]


def entering(register: int) -> int:
    """A value is the index of the instruction that makes it. This is one that the block is given."""
    return register - 32


class Dataflow:
    def __init__(self, block: Block, known: constants.Constants, live_after: int) -> None:
        self.block = block
        self.meanings = [each.meaning for each in block.instructions]
        self.constants = {entering(register): value for register, value in known.items()}
        self.operands: list[tuple[int, ...]] = []
        holds, known = [entering(register) for register in range(32)], dict(known)
        for index, meaning in enumerate(self.meanings):
            self.operands.append(tuple(holds[register] for register in meaning.reads))
            constants.run(meaning, known)
            if meaning.writes:
                holds[meaning.writes] = index
                if meaning.writes in known:
                    self.constants[index] = known[meaning.writes]
        self.results = {register: holds[register] for register in range(32) if live_after >> register & 1}

    def register_of(self, value: int) -> int:
        return value + 32 if value < 0 else self.meanings[value].writes

    @cached_property
    def patterns(self) -> list[Pattern]:
        """One with two sources comes twice, with either as rs1."""
        cuts: dict[int, list[Cut]] = {}
        found = []
        for index, meaning in enumerate(self.meanings):
            if meaning.formula is None or index in self.constants:
                continue
            cuts[index] = self._cuts(index, meaning.formula, cuts)
            for leaves, terms, cone, _ in cuts[index]:
                if len(terms[0].inputs) == len(leaves) == 1:
                    found.append(Pattern(index, leaves, terms[0], terms[0], cone))
                elif len(terms[0].inputs) == len(leaves) == 2:
                    found.append(Pattern(index, leaves, terms[0], terms[1], cone))
                    found.append(Pattern(index, leaves[::-1], terms[1], terms[0], cone))
        return found

    def _cuts(self, index: int, formula: Formula, cuts: dict[int, list[Cut]]) -> list[Cut]:
        found: dict[tuple[int, ...], Cut] = {}
        for parts in product(*(self._ways_to(operand, cuts) for operand in self.operands[index])):
            leaves = tuple(sorted({leaf for part in parts for leaf in part.leaves}))
            if len(leaves) > len(INPUTS) or leaves in found:
                continue
            cone = frozenset([index]).union(*(part.cone for part in parts))
            folded = frozenset().union(*(part.folded for part in parts))
            if len(cone) > _MOST_INSTRUCTIONS or not (cone | folded).isdisjoint(leaves):
                continue
            is_turned = [bool(part.leaves) and part.leaves[0] != leaves[0] for part in parts]
            straight = [part.terms[turned] for part, turned in zip(parts, is_turned, strict=True)]
            swapped = [part.terms[not turned] for part, turned in zip(parts, is_turned, strict=True)]
            found[leaves] = Cut(
                leaves, (term_of(formula, *straight), term_of(formula, *swapped)), cone, folded
            )
        return sorted(found.values(), key=lambda cut: (len(cut.leaves), len(cut.cone)))[:_MOST_CUTS]

    def _ways_to(self, value: int, cuts: dict[int, list[Cut]]) -> Iterator[Cut]:
        """A constant may be folded in, or be passed in its register."""
        if value in self.constants:
            yield Cut((), (constant(self.constants[value]),) * 2, frozenset(), frozenset([value]))
        if value != entering(0):
            yield Cut((value,), (RS1, RS2), frozenset())
        yield from cuts.get(value, ())

    def sequence(self, pattern: Pattern) -> Formula:
        """The pattern's instructions as they are, with nothing simplified."""
        steps: list[Step] = []
        names: dict[int, Operand] = dict(zip(pattern.sources, INPUTS, strict=False))
        for index in sorted(pattern.cone):
            formula = self.meanings[index].formula
            assert formula
            arguments = [
                names[each] if each in names else self.constants[each] for each in self.operands[index]
            ]
            names[index] = append(steps, formula, arguments)
        return Formula(tuple(steps), names[pattern.root])
