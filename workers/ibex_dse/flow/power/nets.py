"""The electrical view of a netlist: each net's load and slews."""

import numpy as np
from numpy.typing import NDArray

from ibex_dse.cells.liberty import Pin, Table
from ibex_dse.flow.gates.clocks import Mask
from ibex_dse.flow.gates.netlist import Netlist
from ibex_dse.flow.power.tables import Floats, look_up

RISE, FALL = 0, 1

_SLEW_TOLERANCE = 1e-3
_MAX_SLEW_ROUNDS = 30


def net_loads(netlist: Netlist) -> tuple[NDArray[np.int64], Floats]:
    """By net: its sinks, output ports among them, and the picofarads of its pins."""
    count = netlist.net_count
    sinks, pins_pf = np.zeros(count, np.int64), np.zeros(count)
    for group in netlist.instances:
        for pin in group.cell.inputs:
            uses = np.bincount(group.nets[pin.name], minlength=count)
            sinks += uses
            pins_pf += uses * pin.capacitance_pf
    for nets in netlist.outputs.values():
        np.add.at(sinks, nets, 1)
    return sinks, pins_pf


def propagate_slews(netlist: Netlist, load_pf: Floats, given: Mask, given_ns: Floats) -> Floats:
    """The slowest rise and fall of each net, as `[edge, net]`. Input ports are ideal.

    A cell passes on only a fraction of a change in its input's slew, so a few rounds over all cells settle.
    """
    slews = np.where(given, given_ns, 0.0)
    drivers = [
        (group, group.nets[pin.name], _slew_tables(pin, set(group.nets)))
        for group in netlist.instances
        for pin in group.cell.outputs
    ]
    moved: Mask = np.ones(netlist.net_count, np.bool_)
    for _ in range(_MAX_SLEW_ROUNDS):
        before = slews.copy()
        for group, outputs, tables in drivers:
            stale = np.any([moved[nets] for nets in group.nets.values()], axis=0) & ~given[outputs]
            if not stale.any():
                continue
            loads = load_pf[outputs[stale]]
            worst = np.zeros((2, len(loads)))
            for source, edges, edge, table in tables:
                input_slew = slews[edges, group.nets[source][stale]].reshape(-1, len(loads)).max(axis=0)
                np.maximum(worst[edge], look_up(table, input_slew, loads), out=worst[edge])
            slews[:, outputs[stale]] = worst
        moved = (abs(slews - before) - _SLEW_TOLERANCE * slews).max(axis=0) > 0
        if not moved.any():
            break
    return slews


def input_edges(pin: Pin, source: str, edge: int) -> slice:
    """The edges of `source` that can cause that edge of an output."""
    found = set()
    for arc in pin.timing:
        if arc.related_pin == source:
            found |= set(causes(arc.kind, arc.sense, edge))
    return slice(min(found, default=RISE), max(found, default=FALL) + 1)


def causes(kind: str, sense: str, edge: int) -> tuple[int, ...]:
    if kind in ("rising_edge", "falling_edge"):
        return (RISE if kind == "rising_edge" else FALL,)
    return {"positive_unate": (edge,), "negative_unate": (1 - edge,)}.get(sense, (RISE, FALL))


def _slew_tables(pin: Pin, sources: set[str]) -> list[tuple[str, slice, int, Table]]:
    """One table for each source and edge: the worst of the arcs that differ only in `when`."""
    worst: dict[tuple[str, tuple[int, ...], int, tuple[float, ...], tuple[float, ...]], Table] = {}
    for arc in pin.timing:
        for edge, table in enumerate((arc.rise_slew, arc.fall_slew)):
            if table is None or arc.related_pin not in sources:
                continue
            key = (arc.related_pin, causes(arc.kind, arc.sense, edge), edge, table.slews_ns, table.loads_pf)
            values = tuple(map(max, table.values, worst.get(key, table).values))
            worst[key] = Table(table.slews_ns, table.loads_pf, values)
    return [(key[0], slice(key[1][0], key[1][-1] + 1), key[2], table) for key, table in worst.items()]
