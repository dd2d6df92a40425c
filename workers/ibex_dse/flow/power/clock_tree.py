"""Estimates, before layout, the buffers and wires that will carry each clock net to its sinks."""

from dataclasses import dataclass
from math import ceil
from statistics import fmean

import numpy as np

from ibex_dse.cells.liberty import Cell, Library, Table
from ibex_dse.domain.errors import StepError
from ibex_dse.flow.gates.clocks import is_repeater
from ibex_dse.flow.power.tables import look_up

FANOUT = 16
"""The most sinks that one buffer or clock gate drives."""

HEADROOM = 4
"""A buffer drives at most this fraction of its `max_capacitance`, which keeps edges sharp."""


@dataclass(frozen=True)
class Tree:
    buffers: int
    root_pins_pf: float
    root_wire_pf: float
    """The load that is left for the net's own driver."""
    pins_pf: float
    wire_pf: float
    """The load of all the buffers."""
    internal_pj: float
    """For one edge through all the buffers."""
    leakage_nw: float
    slews_ns: tuple[float, float]
    """Rise and fall at the sinks."""


def is_buffer(cell: Cell) -> bool:
    if not is_repeater(cell) or cell.dont_use or cell.special or cell.opaque:
        return False
    (output,) = cell.outputs
    return bool(output.function and output.function.truth_table() == 0b10 and output.timing)


def choose_buffer(library: Library, sink_pf: float) -> Cell:
    """The smallest buffer with headroom for a full set of sinks, or else the strongest."""
    needed = HEADROOM * (FANOUT * sink_pf + _wire_pf(library, FANOUT))
    buffers = [cell for cell in library.cells.values() if is_buffer(cell)]
    if not buffers:
        raise StepError("the library has no buffer to estimate a clock tree with")

    def strong_enough_then_small(cell: Cell) -> tuple[float, float, str]:
        useful_drive_pf = min(cell.outputs[0].max_capacitance_pf or needed, needed)
        return -useful_drive_pf, cell.area, cell.name

    return min(buffers, key=strong_enough_then_small)


def estimate_tree(library: Library, buffer: Cell, sinks: int, pins_pf: float) -> Tree:
    """Levels of evenly loaded buffers, until no more than FANOUT are left for the driver."""
    (source,), (output,) = buffer.inputs, buffer.outputs
    levels: list[tuple[int, float, float]] = []
    while sinks > FANOUT:
        count = ceil(sinks / FANOUT)
        levels.append((count, pins_pf, count * _wire_pf(library, sinks / count)))
        sinks, pins_pf = count, count * source.capacitance_pf
    rise = fall = internal_pj = 0.0
    for count, level_pins_pf, level_wire_pf in reversed(levels):
        load = (level_pins_pf + level_wire_pf) / count
        for entry in (*source.internal_power, *output.internal_power):
            internal_pj += count * (_at(entry.rise, rise, load) + _at(entry.fall, fall, load)) / 2
        arc = output.timing[0]
        rise, fall = _at(arc.rise_slew, rise, load), _at(arc.fall_slew, fall, load)
    buffers = sum(level[0] for level in levels)
    return Tree(
        buffers=buffers,
        root_pins_pf=pins_pf,
        root_wire_pf=_wire_pf(library, sinks),
        pins_pf=sum(level[1] for level in levels),
        wire_pf=sum(level[2] for level in levels),
        internal_pj=internal_pj,
        leakage_nw=buffers
        * (buffer.leakage_nw or fmean([each.power_nw for each in buffer.leakage] or [0.0])),
        slews_ns=(rise, fall),
    )


def _wire_pf(library: Library, fanout: float) -> float:
    return library.default_wire_load.capacitance_pf(fanout) if library.default_wire_load else 0.0


def _at(table: Table | None, slew_ns: float, load_pf: float) -> float:
    return float(look_up(table, np.array([slew_ns]), np.array([load_pf]))[0])
