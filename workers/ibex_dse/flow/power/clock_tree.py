"""Estimates, before layout, the buffers and wires that will carry each clock net to its sinks."""

from dataclasses import dataclass
from statistics import fmean

import numpy as np

from ibex_dse.cells.liberty import Cell, Library, Table
from ibex_dse.domain.errors import StepError
from ibex_dse.domain.wires import Branch, ClockTreeModel
from ibex_dse.flow.gates.clocks import is_repeater
from ibex_dse.flow.power.tables import look_up

CLUSTER = 20
"""The sinks that a layout puts on one buffer."""

HEADROOM = 2
"""A buffer that we choose drives at most this fraction of its `max_capacitance`, to keep edges sharp."""


@dataclass(frozen=True)
class Tree:
    buffers: float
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


def choose_buffer(library: Library, model: ClockTreeModel, sink_pf: float) -> Cell:
    """The model's; or else the smallest with headroom for a full cluster, or else the strongest."""
    if model.buffer:
        return library.cells[model.buffer]
    needed = HEADROOM * CLUSTER * (sink_pf + model.wire_ff.per_register / 1000)
    buffers = [cell for cell in library.cells.values() if is_buffer(cell)]
    if not buffers:
        raise StepError("the library has no buffer to estimate a clock tree with")

    def strong_enough_then_small(cell: Cell) -> tuple[float, float, str]:
        useful_drive_pf = min(cell.outputs[0].max_capacitance_pf or needed, needed)
        return -useful_drive_pf, cell.area, cell.name

    return min(buffers, key=strong_enough_then_small)


def estimate_tree(model: ClockTreeModel, buffer: Cell, branch: Branch, sinks_pf: float) -> Tree:
    """Evenly loaded buffers. The net's driver drives the first, and they drive each other and the sinks."""
    (source,), (output,) = buffer.inputs, buffer.outputs
    count = max(1.0, model.buffers.at(branch))
    pins_pf, wire_pf = sinks_pf + (count - 1) * source.capacitance_pf, model.wire_ff.at(branch) / 1000
    load, arc = (pins_pf + wire_pf) / count, output.timing[0]
    # A buffer's input has about the slew of its output, which in turn hardly depends on that.
    rise, fall = (_at(table, _at(table, 0, load), load) for table in (arc.rise_slew, arc.fall_slew))
    entries = (*source.internal_power, *output.internal_power)
    return Tree(
        buffers=count,
        pins_pf=pins_pf,
        wire_pf=wire_pf,
        internal_pj=count
        * sum(_at(each.rise, rise, load) + _at(each.fall, fall, load) for each in entries)
        / 2,
        leakage_nw=count * (buffer.leakage_nw or fmean([each.power_nw for each in buffer.leakage] or [0.0])),
        slews_ns=(rise, fall),
    )


def _at(table: Table | None, slew_ns: float, load_pf: float) -> float:
    return float(look_up(table, np.array([slew_ns]), np.array([load_pf]))[0])
