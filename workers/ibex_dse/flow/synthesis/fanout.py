"""Drives what ABC never sees: resets, register enables and constants."""

from collections import defaultdict
from math import ceil

from ibex_dse.cells.roles import BUFFER_FANOUT, Roles
from ibex_dse.flow.synthesis.clocks import place
from ibex_dse.flow.synthesis.netlist import CONSTANTS, Cell, Netlist

Load = tuple[Cell, str]

TIE_FANOUT = 64


def buffer_wide_nets(netlist: Netlist, roles: Roles) -> None:
    """Put a tree of buffers on every net with too many loads, but for clocks. Leaves keep to one block."""
    drivers = netlist.drivers()
    for net, loads in netlist.loads().items():
        # ABC leaves a net up to one full fan-out; the margin spares it a tree for one register more.
        if net in netlist.clocks or net in CONSTANTS or len(loads) <= BUFFER_FANOUT * 3 // 2:
            continue
        buffers = [
            _drive(netlist, roles, net, block, group)
            for block, own in _by_block(loads).items()
            for group in _split(own, BUFFER_FANOUT)
        ]
        while len(buffers) > BUFFER_FANOUT // 2:
            buffers = [
                _drive(netlist, roles, net, (drivers.get(net) or group[0][0]).block, group)
                for group in _split(buffers, BUFFER_FANOUT // 2)
            ]


def tie_constants(netlist: Netlist, roles: Roles) -> None:
    """Where the library has no tie cells, constant pins stay on the supplies."""
    loads = netlist.loads()
    for constant, tie in zip(CONSTANTS, (roles.tie_low, roles.tie_high), strict=True):
        if tie is None:
            continue
        for block, own in _by_block(loads[constant]).items():
            for group in _split(own, TIE_FANOUT):
                netlist.cells.append(place(tie, block, (), _move(netlist, group)))


def _drive(netlist: Netlist, roles: Roles, net: int, block: str, loads: list[Load]) -> Load:
    buffer = place(roles.buffer, block, (net,), _move(netlist, loads))
    netlist.cells.append(buffer)
    return buffer, roles.buffer.inputs[0]


def _move(netlist: Netlist, loads: list[Load]) -> int:
    net = netlist.new_net()
    for cell, pin in loads:
        cell.inputs[pin] = net
    return net


def _by_block(loads: list[Load]) -> dict[str, list[Load]]:
    found: dict[str, list[Load]] = defaultdict(list)
    for load in loads:
        found[load[0].block].append(load)
    return found


def _split(loads: list[Load], most: int) -> list[list[Load]]:
    count = ceil(len(loads) / most)
    return [loads[len(loads) * part // count : len(loads) * (part + 1) // count] for part in range(count)]
