"""Which nets of a netlist carry the clock, and which cells only pass a signal on."""

import numpy as np
from numpy.typing import NDArray

from ibex_dse.cells.liberty import Cell
from ibex_dse.domain.wires import Branch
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


def clock_branches(netlist: Netlist, clock: int) -> dict[int, Branch]:
    """By net, those that have more than one sink, and so get buffers."""
    is_clock = clock_nets(netlist, clock)
    registers, gates = np.zeros((2, netlist.net_count), np.int64)
    for group in netlist.instances:
        passes_it_on = np.zeros(len(group.names), np.bool_)
        for pin in group.cell.outputs:
            passes_it_on |= is_clock[group.nets[pin.name]]
        for pin in group.cell.inputs:
            np.add.at(gates, group.nets[pin.name][passes_it_on], 1)
            np.add.at(registers, group.nets[pin.name][~passes_it_on], 1)
    return {
        net: Branch(registers=int(registers[net]), gates=int(gates[net]), is_root=net == clock)
        for net in np.flatnonzero(is_clock & (registers + gates > 1)).tolist()
    }
