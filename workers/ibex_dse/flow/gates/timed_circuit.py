"""Lowers a netlist with its delays to the cells that hw/gatesim/timed_circuit.cpp reads."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ibex_dse.cells.liberty import Cell, Expression, Storage
from ibex_dse.domain.errors import StepError
from ibex_dse.flow.gates.circuit import ALWAYS
from ibex_dse.flow.gates.netlist import Netlist, Nets

MAX_TIMED_INPUTS = 8

_OWN_OUTPUT, _CLOCK_CHANGED = "own output", "clock changed"
_CELL = np.dtype(
    [
        (name, np.uint32)
        for name in ("output", "pins", "table", "state", "clock_pins", "data_pins", "first_pin")
    ]
    + [("price", np.float32)]
)


@dataclass(frozen=True)
class Delays:
    """In ticks of any length, so long as no path takes 2**26 of them. What is left out takes no time."""

    cells: Mapping[tuple[str, str, str], NDArray[np.float64]]
    """By cell, input and output, as `[instance, the input's new value, the output's new value]`."""
    wires: Mapping[tuple[str, str], NDArray[np.float64]]
    """By cell and input, for each instance: from the net's driver to that pin."""
    inputs: int
    """From the clock's edge at its port until the other ports change."""
    inertial: bool = False
    """Plain inertial delays, as a Verilog simulator has them, in place of our model of short pulses."""


@dataclass(frozen=True)
class _Function:
    """How one net of a cell follows from others, by their names in the cell."""

    output: str
    inputs: tuple[str, ...]
    table: int
    """As timed_circuit.h describes it."""
    storage: Storage | None = None


def write_timed_circuit(
    netlist: Netlist,
    scopes: Sequence[Mapping[str, Nets]],
    delays: Delays,
    prices: NDArray[np.float64],
    path: Path,
) -> None:
    """`scopes` are those of `write_circuit`, and `prices` what a swing of each net costs."""
    cells, pins, arcs = [], [], []
    tables: list[NDArray[np.uint32]] = []
    pin_count = 0
    for group, scope in zip(netlist.instances, scopes, strict=True):
        kind, count = group.cell.name, len(group.names)
        for function in _functions(group.cell):
            width = len(function.inputs)
            if width > MAX_TIMED_INPUTS:
                raise StepError(f"cell {kind} cannot be timed: it has over {MAX_TIMED_INPUTS} inputs")
            rows = np.zeros(count, _CELL)
            rows["output"], rows["pins"], rows["state"] = scope[function.output], width, ALWAYS
            rows["table"], rows["first_pin"] = sum(map(len, tables)), pin_count + width * np.arange(count)
            if function.output in group.nets:
                rows["price"] = prices[group.nets[function.output]]
            if element := function.storage:
                rows["state"] = scope[element.state]
                rows["clock_pins"] = clock_pins = _mask(function.inputs, element.clock)
                others = clock_pins | _mask(function.inputs, element.clear, element.preset)
                rows["data_pins"] = _mask(function.inputs, element.data) & ~others
            own_pins, own_arcs = np.zeros((count, width, 2), np.int32), np.zeros((count, width, 2, 2))
            for index, name in enumerate(function.inputs):
                own_pins[:, index, 0] = scope[name]
                own_pins[:, index, 1] = np.rint(delays.wires.get((kind, name), 0))
                own_arcs[:, index] = delays.cells.get((kind, name, function.output), 0)
            cells.append(rows)
            pins.append(own_pins)
            # The engine divides by a delay, so none may be quite zero.
            arcs.append(np.maximum(own_arcs, 0.01).astype(np.float32))
            tables.append(_words(function.table, width + 2 if element else width))
            pin_count += count * width
    sizes = [delays.inertial, delays.inputs, sum(map(len, cells)), pin_count, sum(map(len, tables))]
    parts = (np.array(sizes, np.uint32), *cells, *pins, *arcs, *tables)
    path.write_bytes(b"".join(part.tobytes() for part in parts))


def _functions(cell: Cell) -> Iterator[_Function]:
    """A plain flip-flop or latch drives its outputs itself, since their delay depends on what moved it."""
    inner = [pin for pin in cell.pins.values() if pin.direction == "internal" and pin.function]
    if len(cell.storage) == 1 and not inner:
        (element,) = cell.storage
        shown = {pin.name: element.shows_inverse(pin.function) for pin in cell.outputs}
        if None not in shown.values():
            yield from (_stored(name, element, bool(inverse)) for name, inverse in shown.items())
            return
    for element in cell.storage:
        yield _stored(element.state, element, inverse=False)
        if element.inverted_state:
            yield _Function(element.inverted_state, (element.state,), 0b01)
    states = {element.state for element in cell.storage}
    for pin in (*inner, *cell.outputs):
        if pin.function and pin.function.names and pin.name not in states:
            yield _Function(pin.name, pin.function.names, pin.function.truth_table())


def _stored(output: str, element: Storage, inverse: bool) -> _Function:
    expressions = (element.clock, element.data, element.clear, element.preset)
    read = {name for each in expressions if each for name in each.names}
    inputs = tuple(sorted(read - {element.state, element.inverted_state}))
    row = (*inputs, _OWN_OUTPUT, _CLOCK_CHANGED)
    ones = (1 << (1 << len(row))) - 1
    columns = {name: Expression("name", name=name).truth_table(row) for name in row}
    flip = ones if inverse else 0
    state = columns[element.state] = columns[_OWN_OUTPUT] ^ flip
    if element.inverted_state:
        columns[element.inverted_state] = state ^ ones
    loads, data, clear, preset = (each.evaluate(columns, ones) if each else 0 for each in expressions)
    if element.kind == "ff":
        loads &= columns[_CLOCK_CHANGED]
    loaded = (loads & data) | (~loads & state)
    table = (loaded & ~clear) | preset if element.both[0] == "H" else (loaded | preset) & ~clear
    return _Function(output, inputs, table ^ flip, element)


def _mask(inputs: Sequence[str], *expressions: Expression | None) -> int:
    read = {name for each in expressions if each for name in each.names}
    return sum(1 << index for index, name in enumerate(inputs) if name in read)


def _words(table: int, row_bits: int) -> NDArray[np.uint32]:
    return np.frombuffer(table.to_bytes(max(4, (1 << row_bits) // 8), "little"), np.uint32)
