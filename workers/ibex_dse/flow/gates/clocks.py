"""Which nets of a netlist carry the clock, and which cells only pass a signal on."""

import numpy as np
from numpy.typing import NDArray

from ibex_dse.cells.liberty import Cell
from ibex_dse.flow.gates.netlist import Netlist

CLOCK_PORT = "clk_i"

Mask = NDArray[np.bool_]


def clock_nets(netlist: Netlist, clock: int) -> Mask:
    """The clock, and all that it reaches through buffers, logic and clock gates."""
    paths = [
        (group.nets[name], group.nets[pin.name])
        for group in netlist.instances
        for pin in group.cell.outputs
        for name in (pin.function.names if pin.function else ())
        if name in group.nets
    ]
    found = np.zeros(netlist.net_count, np.bool_)
    found[clock] = True
    known = 0
    while found.sum() > known:
        known = int(found.sum())
        for inputs, outputs in paths:
            found[outputs] |= found[inputs]
    return found


def is_repeater(cell: Cell) -> bool:
    """A buffer or an inverter."""
    return len(cell.inputs) == len(cell.outputs) == 1 and not cell.storage
