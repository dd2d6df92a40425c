"""Writes a term as a formula that people, the parser and a C compiler all read alike."""

from collections import Counter

from ibex_dse.formulas.formula import WORD, rotate_left
from ibex_dse.formulas.parsing import SYMBOLS
from ibex_dse.formulas.terms import (
    COMMUTING,
    SIGN,
    TOP_BIT,
    Node,
    Piece,
    Wiring,
    apply,
    constant,
    moved,
    nodes_of,
)

_LARGEST_DECIMAL = 4095


def text_of(term: Wiring) -> str:
    """A node that is read twice gets a name."""
    wirings = [term, *(operand for node in nodes_of(term) for operand in node.operands)]
    to_the_right = any(piece.rotation > 16 for each in wirings for piece in each.pieces)
    counting = _Printer(to_the_right)
    counting.wiring(term)
    printer = _Printer(to_the_right)
    definitions: list[str] = []
    for node in nodes_of(term):
        if counting.reads[node] > 1:
            name = f"t{len(definitions) + 1}"
            definitions.append(f"{name} = {printer.node(node)}")
            printer.names[node] = name
    return "; ".join([*definitions, printer.wiring(term)])


class _Printer:
    def __init__(self, to_the_right: bool) -> None:
        """All the rotations of one formula go one way, as in a specification."""
        self._to_the_right = to_the_right
        self.names: dict[Node, str] = {}
        self.reads: Counter[Node] = Counter()
        self._written: dict[Node, str] = {}

    def wiring(self, value: Wiring) -> str:
        if shifted := _as_signed_shift(value):
            return f"sra({self.wiring(shifted[0])}, {shifted[1]})"
        parts = [self._piece(each) for each in sorted(value.pieces, key=lambda each: -each.mask)]
        if value.ones or not parts:
            parts.append(hex(value.ones) if parts else _number(value.ones))
        return parts[0] if len(parts) == 1 else " | ".join(map(_bracketed, parts))

    def node(self, node: Node) -> str:
        self.reads[node] += 1
        if node not in self._written:
            self._written[node] = self._operation(node)
        return self.names.get(node) or self._written[node]

    def _operation(self, node: Node) -> str:
        ordered = (
            sorted(node.operands, key=_as_people_write) if node.operation in COMMUTING else node.operands
        )
        operands = [self.wiring(each) for each in ordered]
        if not operands:
            return node.operation
        if node.operation == SIGN:
            return f"sra({operands[0]}, 31)"
        if node.operation not in SYMBOLS:
            return f"{node.operation}({', '.join(operands)})"
        last = ordered[-1]
        symbol = f" {SYMBOLS[node.operation]} "
        if node.operation == "xor" and last == constant(WORD):
            return "~" + _bracketed(symbol.join(map(_bracketed, operands[:-1])))
        if node.operation == "add" and not last.pieces and WORD - last.ones < _LARGEST_DECIMAL:
            return f"{symbol.join(map(_bracketed, operands[:-1]))} - {WORD + 1 - last.ones}"
        if node.operation in ("xor", "and", "or") and not last.pieces:
            operands[-1] = hex(last.ones)
        return symbol.join(map(_bracketed, operands))

    def _piece(self, piece: Piece) -> str:
        source, left, right = self.node(piece.node), piece.rotation, 32 - piece.rotation
        possible = rotate_left(piece.node.support, left)
        upper = WORD << left & WORD
        if left == 0:
            text = source
        elif not piece.mask & ~upper:
            text, possible = f"{_bracketed(source)} << {left}", possible & upper
        elif not piece.mask & upper:
            text, possible = f"{_bracketed(source)} >> {right}", possible & ~upper
        else:
            text = f"rotr({source}, {right})" if self._to_the_right else f"rotl({source}, {left})"
        return text if piece.mask == possible else f"{_bracketed(text)} & {piece.mask:#x}"


def _as_signed_shift(value: Wiring) -> tuple[Wiring, int] | None:
    """What gives the value when it is shifted right with its sign, and by how much."""
    top = next((each for each in value.pieces if each.mask & TOP_BIT), None)
    if top is None or top.node.operation != SIGN:
        return None
    bits = top.mask.bit_count() - 1
    (sign,) = top.node.operands[0].pieces
    below = moved(value, bits, (WORD << bits) & (WORD >> 1))
    exact = apply("or", below, top.node.operands[0])
    # The bits that are shifted out need no mask.
    unmasked = Wiring((sign._replace(mask=rotate_left(sign.node.support, sign.rotation)),))
    shifted_left = moved(unmasked, 0, WORD << sign.rotation & WORD)
    candidates = (shifted_left, unmasked, exact)
    return next(((each, bits) for each in candidates if apply("sra", each, constant(bits)) == value), None)


def _as_people_write(operand: Wiring) -> tuple[bool, list[str], list[int]]:
    """rs1 before rs2, small shifts to the right before large ones, and a constant last."""
    return not operand.pieces, sorted(operand.inputs), [-each.rotation % 32 for each in operand.pieces]


def _number(value: int) -> str:
    return str(value) if value <= _LARGEST_DECIMAL else hex(value)


def _bracketed(text: str) -> str:
    """Unless it is one word or one call."""
    depth = 0
    for character in text:
        depth += {"(": 1, ")": -1}.get(character, 0)
        if character == " " and depth == 0:
            return f"({text})"
    return text
