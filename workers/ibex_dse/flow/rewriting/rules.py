"""The terms that an extension's instructions can stand for."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ibex_dse.flow.rewriting.dataflow import Pattern, entering
from ibex_dse.flow.rewriting.job import Encoding
from ibex_dse.formulas.formula import Formula, Operand, Step, append
from ibex_dse.formulas.terms import Wiring, term_of

Arguments = tuple[Operand, Operand]
"""What an instruction gets as its rs1 and rs2: a pattern's own, or zero."""

_AS_THEY_ARE: Arguments = ("rs1", "rs2")
# An instruction with two sources also serves a pattern with one.
_FROM_ONE: tuple[Arguments, ...] = (("rs1", 0), (0, "rs1"), ("rs1", "rs1"))


class Rule(NamedTuple):
    encoding: Encoding
    arguments: Arguments
    formula: Formula
    """The instruction's, with those arguments."""

    def values(self, pattern: Pattern) -> tuple[int, ...]:
        """What the instruction must read."""
        sources: dict[Operand, int] = dict(zip(_AS_THEY_ARE, pattern.sources, strict=False))
        return tuple(sources.get(each, entering(0)) for each in self.arguments)


Rules = dict[Wiring, Rule]


def uses_of(formula: Formula) -> Iterator[tuple[Arguments, Formula]]:
    for arguments in (_AS_THEY_ARE, *(_FROM_ONE if "rs2" in formula.inputs else ())):
        steps: list[Step] = []
        result = append(steps, formula, arguments)
        yield arguments, Formula(tuple(steps), result)


def rules_of(encodings: Iterable[Encoding]) -> Rules:
    """Of two that compute the same, the one that takes its sources as they are is used, or else the first."""
    found = [Rule(each, *use) for each in encodings if each.formula for use in uses_of(each.formula)]
    rules: Rules = {}
    for rule in sorted(found, key=lambda each: each.arguments != _AS_THEY_ARE):
        rules.setdefault(term_of(rule.formula), rule)
    return rules
