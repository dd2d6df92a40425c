"""A normal form, in which the usual ways of writing one computation are equal.

Shifts and rotations by constants, masks, and the joining of bits that do not overlap need no gates. They all
become `Wiring`. So `x << 7 | x >> 25` is the same term with `+` or `^` in the middle. What does need gates is
a `Node`, whose operands are wirings again.

Two equal terms compute the same, though two that compute the same need not be equal.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from typing import NamedTuple
from zlib import crc32

from ibex_dse.formulas.formula import INPUTS, WORD, Formula, Operand, compute, rotate_left

SIGN = "sign"
"""A node with 32 copies of its operand's top bit."""
JOINING = ("xor", "or", "add", "and")
"""These take any number of operands, in any order."""
COMMUTING = (*JOINING, "mul", "mulh", "mulhu")

TOP_BIT = 1 << 31
_NEUTRAL = {"xor": 0, "or": 0, "add": 0, "and": WORD}


@dataclass(frozen=True, eq=False)
class Node:
    """There is one object for each, so `is` compares them."""

    operation: str
    """Or the name of an input."""
    operands: tuple["Wiring", ...]
    support: int
    """The bits of its value that can be 1."""
    order: int
    """A hash that is the same in every process, to sort by."""
    inputs: frozenset[str]


class Piece(NamedTuple):
    """A node's value, rotated left and then masked."""

    rotation: int
    order: int
    mask: int
    node: Node


class Wiring(NamedTuple):
    """Pieces and constant ones, of which no two have a bit in common."""

    pieces: tuple[Piece, ...]
    ones: int = 0

    @property
    def support(self) -> int:
        return self.ones + sum(piece.mask for piece in self.pieces)

    @property
    def inputs(self) -> frozenset[str]:
        return frozenset().union(*(piece.node.inputs for piece in self.pieces))

    @property
    def whole_node(self) -> Node | None:
        """The node, if this is its value and nothing else."""
        if len(self.pieces) != 1 or self.ones:
            return None
        (piece,) = self.pieces
        return piece.node if piece.rotation == 0 and piece.mask == piece.node.support else None


def constant(value: int) -> Wiring:
    return Wiring((), value)


@cache
def _node(operation: str, operands: tuple[Wiring, ...], support: int = WORD) -> Wiring:
    content = tuple((each.ones, *(piece[:3] for piece in each.pieces)) for each in operands)
    inputs = frozenset().union(*(each.inputs for each in operands)) or frozenset([operation])
    node = Node(operation, operands, support, hash((crc32(operation.encode()), content)), inputs)
    return _wiring([Piece(0, node.order, support, node)], 0)


def _wiring(pieces: Iterable[Piece], ones: int) -> Wiring:
    masks: dict[tuple[int, Node], int] = defaultdict(int)
    for piece in pieces:
        masks[0 if piece.node.operation == SIGN else piece.rotation, piece.node] |= piece.mask
    joined = (Piece(rotation, node.order, mask, node) for (rotation, node), mask in masks.items() if mask)
    return Wiring(tuple(sorted(joined)), ones)


RS1, RS2 = (_node(name, ()) for name in INPUTS)


def term_of(formula: Formula, first: Wiring = RS1, second: Wiring = RS2) -> Wiring:
    values = dict(zip(INPUTS, (first, second), strict=True))

    def value(operand: Operand) -> Wiring:
        return constant(operand) if isinstance(operand, int) else values[operand]

    for step in formula.steps:
        values[step.name] = apply(step.operation, value(step.left), value(step.right))
    return value(formula.result)


@cache
def apply(operation: str, left: Wiring, right: Wiring) -> Wiring:
    if not left.pieces and not right.pieces:
        return constant(compute(operation, left.ones, right.ones))
    if operation in JOINING:
        return _join(operation, [left, right])
    if operation in COMMUTING:
        left, right = sorted((left, right), reverse=True)
    if not right.pieces and (simpler := _with_constant(operation, left, right.ones)):
        return simpler
    return _node(operation, (left, right), 1 if operation in ("slt", "sltu") else WORD)


def moved(value: Wiring, rotation: int, mask: int = WORD) -> Wiring:
    """Rotated left, and then masked."""
    pieces = (
        Piece((each.rotation + rotation) % 32, each.order, rotate_left(each.mask, rotation) & mask, each.node)
        for each in value.pieces
    )
    return _wiring(pieces, rotate_left(value.ones, rotation) & mask)


def _with_constant(operation: str, value: Wiring, number: int) -> Wiring | None:
    bits = number & 31
    match operation:
        case "rotl":
            return moved(value, bits)
        case "rotr":
            return moved(value, -bits)
        case "sll":
            return moved(value, bits, WORD << bits & WORD)
        case "srl":
            return moved(value, -bits, WORD >> bits)
        case "sra":
            kept = WORD >> bits >> 1
            return _side_by_side([moved(value, -bits, kept), moved(_sign(value), 0, WORD ^ kept)])
        case "sub":
            return _join("add", [value, constant(-number & WORD)])
        case "mul" if number.bit_count() == 1:
            return _with_constant("sll", value, number.bit_length() - 1)
    return None


def _sign(value: Wiring) -> Wiring:
    top = moved(value, 0, TOP_BIT)
    if not top.pieces:
        return constant(WORD if top.ones else 0)
    node = top.pieces[0].node
    return _node(SIGN, node.operands if node.operation == SIGN else (top,))


def _side_by_side(parts: Sequence[Wiring]) -> Wiring:
    return _wiring((piece for part in parts for piece in part.pieces), sum(part.ones for part in parts))


def _join(operation: str, given: Sequence[Wiring]) -> Wiring:
    operands = list(_flattened(operation, given))
    numbers = (each.ones for each in operands if not each.pieces)
    number = reduce(lambda a, b: compute(operation, a, b), numbers, _NEUTRAL[operation])
    operands = sorted(each for each in operands if each.pieces)
    if operation == "and":
        support = reduce(int.__and__, (each.support for each in operands))
        return moved(_node_of(operation, operands, support), 0, number)
    operands = _packed(operands)
    support = reduce(int.__or__, (each.support for each in operands))
    if operation == "add" and len(operands) > 1:
        support = WORD
    if operation == "or" or not support & number:
        rest = moved(_node_of(operation, operands, support), 0, WORD ^ number)
        return _side_by_side([rest, constant(number)])
    return _node_of(
        operation, [*operands, constant(number)], WORD if operation == "add" else support | number
    )


def _node_of(operation: str, operands: Sequence[Wiring], support: int) -> Wiring:
    return operands[0] if len(operands) == 1 else _node(operation, tuple(operands), support)


def _flattened(operation: str, operands: Iterable[Wiring]) -> Iterator[Wiring]:
    for operand in operands:
        node = operand.whole_node
        yield from node.operands if node and node.operation == operation else (operand,)


def _packed(operands: Sequence[Wiring]) -> list[Wiring]:
    """Joins those that have no bit in common, since no gate is needed between them."""
    packed: list[Wiring] = []
    for operand in operands:
        fitting = [each for each in packed if not each.support & operand.support]
        if fitting:
            partner = max(fitting, key=lambda each: each.support.bit_count())
            packed[packed.index(partner)] = _side_by_side([partner, operand])
        else:
            packed.append(operand)
    return sorted(packed)


def nodes_of(term: Wiring) -> list[Node]:
    """Each once, after those that it reads, and without the inputs."""
    found: dict[Node, None] = {}

    def visit(value: Wiring) -> None:
        for piece in value.pieces:
            if piece.node.operands and piece.node not in found:
                for operand in piece.node.operands:
                    visit(operand)
                found[piece.node] = None

    visit(term)
    return list(found)
