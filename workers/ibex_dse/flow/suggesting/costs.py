"""Rough area and depth of a datapath. They only steer the choice: every proposal is then synthesised."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from math import log2

from ibex_dse.flow.suggesting.datapath import Datapath, Feed, Gate
from ibex_dse.formulas.formula import INPUTS, WORD, rotate_left
from ibex_dse.formulas.terms import SIGN

# In gate equivalents, each for one bit.
_BITWISE = {"and": 1.2, "or": 1.2, "xor": 2.3}
_ADDER, _PARTIAL_PRODUCT, _MULTIPLEXER_INPUT, _SHIFTER = 6.0, 7.0, 1.0, 11.5
# The gates that hold an operand still, and those that decode an instruction and pass on its result.
OPERAND_GE, INSTRUCTION_GE = 45, 55

_CARRYING = ("add", "sub", "mul")
_COMPARING = ("slt", "sltu")
_ADDER_LEVELS = 10


def area_ge(datapath: Datapath) -> float:
    """Of only the bits that reach the result."""
    wanted: dict[int, int] = defaultdict(int)

    def feed(feeds: Sequence[Feed], bits: int) -> float:
        for source, rotation, mask in (wires for each in feeds for wires in each.wires):
            wanted[source] |= rotate_left(mask & bits, -rotation)
        return _multiplexer_ge(feeds, bits)

    area = feed(datapath.result, WORD)
    for number, gate in reversed(list(enumerate(datapath.gates, start=len(INPUTS)))):
        bits = WORD
        if gate.operation in _BITWISE:
            bits = wanted[number]
        elif gate.operation in _CARRYING:
            bits = (1 << wanted[number].bit_length()) - 1
        area += _gate_ge(gate, bits) + sum(feed(each, bits) for each in gate.operands)
    return area


def depth(datapath: Datapath) -> float:
    """In delays of a simple gate."""
    arrivals = [0.0] * len(INPUTS)

    def arrival(feeds: Sequence[Feed]) -> float:
        latest = max((arrivals[wires.source] for each in feeds for wires in each.wires), default=0)
        choices = len(set(feeds))
        return latest + (1 + log2(choices) / 2 if choices > 1 else 0)

    for gate in datapath.gates:
        arrivals.append(max(map(arrival, gate.operands)) + _gate_levels(gate))
    return arrival(datapath.result)


def _multiplexer_ge(feeds: Sequence[Feed], bits: int) -> float:
    """A bit that every variant takes from the same wire needs none."""
    masks: dict[tuple[int, int], list[int]] = defaultdict(list)
    for source, rotation, mask in (wires for each in feeds for wires in each.wires):
        masks[source, rotation].append(mask & bits)
    inputs = 0
    for each in masks.values():
        always = reduce(int.__and__, each) if len(each) == len(feeds) else 0
        inputs += (reduce(int.__or__, each) & ~always).bit_count()
    constant_bits = reduce(int.__or__, (each.ones ^ feeds[0].ones for each in feeds)) & bits
    return _MULTIPLEXER_INPUT * (inputs + constant_bits.bit_count() * log2(len(feeds)) / 4)


def _is_fixed(feeds: Sequence[Feed]) -> bool:
    return len(set(feeds)) == 1 and not feeds[0].wires


def _support(feeds: Sequence[Feed]) -> int:
    return reduce(int.__or__, (each.support for each in feeds))


def _gate_ge(gate: Gate, bits: int) -> float:
    varying = [_support(each) & bits for each in gate.operands if not _is_fixed(each)]
    if gate.operation in _BITWISE:
        joins = sum(each.bit_count() for each in varying) - reduce(int.__or__, varying).bit_count()
        return _BITWISE[gate.operation] * joins
    if gate.operation in ("add", "sub", *_COMPARING):
        fixed = len(gate.operands) - len(varying)
        return _ADDER * bits.bit_count() * (len(varying) - 1 + fixed / 2)
    if gate.operation.startswith("mul"):
        columns = max(each.bit_count() for each in varying)
        # The low half of a product needs only a triangle of the partial products.
        return _PARTIAL_PRODUCT * _rows(gate, bits) * columns * (0.6 if gate.operation == "mul" else 1)
    return 0 if gate.operation == SIGN else _SHIFTER * 32


def _rows(gate: Gate, bits: int = WORD) -> int:
    """Of a multiplication. A constant needs one for each end of a run of ones."""
    numbers = (
        each[0].ones ^ each[0].ones * 3 if _is_fixed(each) else _support(each) for each in gate.operands
    )
    return max(1, min((each & bits).bit_count() for each in numbers))


def _gate_levels(gate: Gate) -> float:
    count = sum(not _is_fixed(each) for each in gate.operands)
    if gate.operation in _BITWISE:
        return log2(count) * (2 if gate.operation == "xor" else 1)
    if gate.operation in ("add", "sub", *_COMPARING):
        return _ADDER_LEVELS + 4 * log2(max(count - 1, 1))
    if gate.operation.startswith("mul"):
        return _ADDER_LEVELS + 5 * log2(_rows(gate))
    return 0 if gate.operation == SIGN else 8
