"""The delay of every instance, from its Liberty tables at its own input slews and load."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

import numpy as np

from ibex_dse.cells.liberty import Pin, Table
from ibex_dse.flow.gates.netlist import Instances, Netlist
from ibex_dse.flow.gates.timed_circuit import Delays
from ibex_dse.flow.power.electrical import Electrical
from ibex_dse.flow.power.nets import FALL, RISE, causes
from ibex_dse.flow.power.tables import Floats, look_up

_TICKS_IN_LONGEST_DELAY = 2**14
_NEW_VALUE = {RISE: 1, FALL: 0}


def delays_of(netlist: Netlist, electrical: Electrical) -> Delays:
    cells, wires = {}, {}
    load_pf = electrical.load_pf
    for group in netlist.instances:
        for source in group.cell.inputs if electrical.wire_delays_ns else ():
            found = [electrical.wire_delays_ns.get((name, source.name), 0.0) for name in group.names]
            wires[group.cell.name, source.name] = np.array(found)
        for source, pin in product(group.cell.inputs, group.cell.outputs):
            delays = _arc_delays(group, source.name, pin, electrical.slews_ns, load_pf)
            if electrical.clock_latency_ns is None:
                delays[electrical.is_clock[group.nets[pin.name]]] = 0
            cells[group.cell.name, source.name, pin.name] = delays
    tick_ns = (max((each.max() for each in cells.values()), default=0) or 1) / _TICKS_IN_LONGEST_DELAY
    return Delays(
        cells={key: ns / tick_ns for key, ns in cells.items()},
        wires={key: ns / tick_ns for key, ns in wires.items()},
        # As in timing, the registers outside get their clock when ours do; what they drive comes after it.
        inputs=1 + round((electrical.clock_latency_ns or 0) / tick_ns),
    )


def _arc_delays(group: Instances, source: str, pin: Pin, slews_ns: Floats, load_pf: Floats) -> Floats:
    """As `Delays.cells` has them. Arcs that differ only in `when` give their mean."""
    loads, slews = load_pf[group.nets[pin.name]], slews_ns[:, group.nets[source]]
    totals, counts = np.zeros((len(loads), 2, 2)), np.zeros((2, 2))
    for (cause, edge), table, arcs in _mean_tables(pin, source):
        totals[:, _NEW_VALUE[cause], _NEW_VALUE[edge]] += arcs * look_up(table, slews[cause], loads)
        counts[_NEW_VALUE[cause], _NEW_VALUE[edge]] += arcs
    # A pair of edges that the library leaves out takes the mean of the others.
    otherwise = totals.sum(axis=(1, 2), keepdims=True) / max(counts.sum(), 1)
    return np.where(counts > 0, totals / np.maximum(counts, 1), otherwise)


def _mean_tables(pin: Pin, source: str) -> Iterator[tuple[tuple[int, int], Table, int]]:
    """The input's and the output's edge, the mean of their tables on one grid, and how many those are."""
    alike = defaultdict(list)
    for arc in pin.timing:
        for edge, table in ((RISE, arc.rise_delay), (FALL, arc.fall_delay)):
            if table and arc.related_pin == source:
                for cause in causes(arc.kind, arc.sense, edge):
                    alike[cause, edge, table.slews_ns, table.loads_pf].append(table.values)
    for (cause, edge, slews, loads), values in alike.items():
        yield (cause, edge), Table(slews, loads, tuple(np.mean(values, axis=0))), len(values)
