"""The gates of one instruction, which all its variants share.

Terms that differ only in their wirings and constants have the same `Shape`. One circuit serves them all, with
a multiplexer wherever they differ.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from ibex_dse.formulas.formula import INPUTS
from ibex_dse.formulas.terms import COMMUTING, Node, Wiring


class Wires(NamedTuple):
    source: int
    """0 and 1 are the inputs, and the gates follow."""
    rotation: int
    mask: int


class Feed(NamedTuple):
    """What one variant gives to one operand, or to the result."""

    wires: tuple[Wires, ...]
    ones: int

    @property
    def support(self) -> int:
        return self.ones + sum(each.mask for each in self.wires)


class Shape(NamedTuple):
    inputs: int
    gates: tuple[tuple[str, int], ...]
    """The operation of each, and how many operands it has."""
    sources: tuple[tuple[int, ...] | None, ...]
    """For each of those operands and then the result, the gates that it reads. None for a constant."""


class Layout(NamedTuple):
    shape: Shape
    feeds: tuple[Feed, ...]
    """In the order of the shape's `sources`."""


class Gate(NamedTuple):
    operation: str
    operands: list[tuple[Feed, ...]]
    """Each with a feed for each variant."""


class Datapath(NamedTuple):
    inputs: int
    gates: list[Gate]
    result: tuple[Feed, ...]


def datapath_of(variants: Sequence[Wiring]) -> Datapath:
    layouts = [lay_out(each) for each in variants]
    feeds = zip(*(each.feeds for each in layouts), strict=True)
    shape = layouts[0].shape
    gates = [Gate(operation, [next(feeds) for _ in range(count)]) for operation, count in shape.gates]
    return Datapath(shape.inputs, gates, next(feeds))


@cache
def lay_out(term: Wiring) -> Layout:
    numbers: dict[Node, int] = {}
    gates: list[tuple[str, int]] = []
    feeds: list[Feed] = []

    def number(node: Node) -> int:
        if not node.operands:
            return INPUTS.index(node.operation)
        if node not in numbers:
            operands = sorted(node.operands, key=_rank) if node.operation in COMMUTING else node.operands
            own = [feed(each) for each in operands]
            numbers[node] = len(INPUTS) + len(gates)
            gates.append((node.operation, len(own)))
            feeds.extend(own)
        return numbers[node]

    def feed(value: Wiring) -> Feed:
        pieces = sorted(value.pieces, key=lambda each: (_form(each.node), each.rotation))
        return Feed(tuple(sorted(Wires(number(p.node), p.rotation, p.mask) for p in pieces)), value.ones)

    result = feed(term)
    feeds.append(result)
    return Layout(Shape(len(term.inputs), tuple(gates), tuple(map(_gates_read, feeds))), tuple(feeds))


def _gates_read(feed: Feed) -> tuple[int, ...] | None:
    return (
        tuple(sorted({each.source for each in feed.wires if each.source >= len(INPUTS)}))
        if feed.wires
        else None
    )


def _rank(value: Wiring) -> tuple[Any, ...]:
    """Puts the operands that correspond in the same place for every variant."""
    return not value.pieces, _forms(value), sorted(value.inputs), [each.rotation for each in value.pieces]


def _forms(value: Wiring) -> tuple[str, ...]:
    return tuple(sorted({_form(each.node) for each in value.pieces}))


@cache
def _form(node: Node) -> str:
    """The operations alone, as text."""
    if not node.operands:
        return ""
    operands = [" ".join(_forms(each)) for each in node.operands]
    return f"{node.operation}({','.join(sorted(operands) if node.operation in COMMUTING else operands)})"[
        :200
    ]
