"""A netlist with its wires and its clock tree: estimated, or those of a layout."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.wires import WireModel
from ibex_dse.flow.gates.clocks import Mask, clock_branches, clock_nets
from ibex_dse.flow.gates.netlist import Netlist
from ibex_dse.flow.power.clock_tree import Tree, choose_buffer, estimate_tree
from ibex_dse.flow.power.nets import net_loads, propagate_slews
from ibex_dse.flow.power.tables import Floats


@dataclass(frozen=True)
class Electrical:
    """The arrays are by net."""

    clock: int
    is_clock: Mask
    pins_pf: Floats
    wire_pf: Floats
    slews_ns: Floats
    """As `[edge, net]`."""
    trees: Mapping[int, Tree] = field(default_factory=dict)
    """The estimated buffers behind each clock net. The net's own load is then only the first of them."""
    clock_buffer: str | None = None
    clock_latency_ns: float | None = None
    """Of a layout. With None, the clock reaches every flip-flop at once."""
    wire_delays_ns: Mapping[tuple[str, str], float] = field(default_factory=dict)
    """Of a layout, by instance and pin."""

    @property
    def load_pf(self) -> Floats:
        return self.pins_pf + self.wire_pf


def supply_volts(netlist: Netlist) -> float:
    if netlist.library.voltage_v is None:
        raise StepError("the library states no supply voltage")
    return netlist.library.voltage_v


def estimated(netlist: Netlist, clock: int, model: WireModel) -> Electrical:
    sinks, pins_pf = net_loads(netlist)
    wire_pf = np.array([model.signal_pf(count) for count in range(sinks.max() + 1)])[sinks]
    branches = clock_branches(netlist, clock)
    slews, trees, buffer = np.zeros((2, netlist.net_count)), {}, None
    buffered = np.isin(np.arange(netlist.net_count), list(branches))
    if branches:
        buffer = choose_buffer(netlist.library, model.clock, pins_pf[buffered].sum() / sinks[buffered].sum())
        for net, branch in branches.items():
            tree = trees[net] = estimate_tree(model.clock, buffer, branch, float(pins_pf[net]))
            pins_pf[net], wire_pf[net], slews[:, net] = buffer.inputs[0].capacitance_pf, 0, tree.slews_ns
    slews = propagate_slews(netlist, pins_pf + wire_pf, buffered, slews)
    is_clock = clock_nets(netlist, clock)
    return Electrical(clock, is_clock, pins_pf, wire_pf, slews, trees, buffer.name if buffer else None)


def routed(
    netlist: Netlist,
    clock: int,
    wire_pf: Floats,
    wire_delays_ns: Mapping[tuple[str, str], float],
    clock_latency_ns: float,
) -> Electrical:
    _, pins_pf = net_loads(netlist)
    none_given = np.zeros(netlist.net_count, np.bool_)
    slews = propagate_slews(netlist, pins_pf + wire_pf, none_given, np.zeros((2, netlist.net_count)))
    return Electrical(
        clock,
        clock_nets(netlist, clock),
        pins_pf,
        wire_pf,
        slews,
        clock_latency_ns=clock_latency_ns,
        wire_delays_ns=wire_delays_ns,
    )
