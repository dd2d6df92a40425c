"""Adds up a netlist's energy over a measured window."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.energy import EnergyParts
from ibex_dse.flow.gates.activity import Activity
from ibex_dse.flow.gates.clocks import Mask, clock_nets, is_repeater
from ibex_dse.flow.gates.netlist import Instances, Netlist
from ibex_dse.flow.power.cells import States, inverse_outputs, leakage_nw, toggle_energies_pj
from ibex_dse.flow.power.clock_tree import FANOUT, choose_buffer, estimate_tree
from ibex_dse.flow.power.nets import Loads, net_loads, propagate_slews
from ibex_dse.flow.power.tables import Floats

ClockModel = Literal["estimated", "ideal", "built"]
"""A tree estimated from the sinks; no tree and perfect edges; or the buffers that the netlist holds."""


_INTERNAL, _PINS, _WIRES, _LEAKAGE = range(4)
_COMBINATIONAL, _SEQUENTIAL = range(2)


@dataclass(frozen=True)
class Sums:
    """`blocks` with `clock` is the whole, and so is `sequential` with `combinational` and `clock`."""

    voltage_v: float
    blocks: dict[str, EnergyParts]
    sequential: EnergyParts
    combinational: EnergyParts
    clock: EnergyParts
    """The clock's buffers, and the wires and pins that it charges."""
    clock_buffer: str | None
    clock_buffers: int
    """How many buffers the estimate added."""
    correlation_nj: float
    """What it would add to take each flip-flop's Q and QN as inverses."""
    power_mw: Floats
    """In each of the activity's bins."""


@dataclass
class _Nets:
    """Loads and slews by net, with the estimated clock tree in place."""

    pins_pf: Floats
    wire_pf: Floats
    slews_ns: Floats
    tree_pj: Floats
    """What one toggle costs in the estimated buffers behind the net, as `[net, part]`."""
    tree_leakage_nw: float = 0.0
    buffer: str | None = None
    buffers: int = 0

    @property
    def load_pf(self) -> Floats:
        return self.pins_pf + self.wire_pf


def add_up(
    netlist: Netlist,
    activity: Activity,
    clock: int,
    clock_mhz: float,
    model: ClockModel = "estimated",
    wire_pf: Floats | None = None,
) -> Sums:
    """`wire_pf`, by net, replaces the library's wire-load model once a layout has given real wires."""
    volts = netlist.library.voltage_v
    if volts is None:
        raise StepError("the library states no supply voltage")
    is_clock = clock_nets(netlist, clock)
    nets = _electrical(netlist, net_loads(netlist, wire_pf), is_clock, model, volts)
    toggles, duty = activity.toggles.astype(np.float64), activity.duty
    pj_per_nw = activity.cycles / clock_mhz / 1000

    # Whatever drives an input port pays for charging it, but a clock tree starts at its port.
    charge_pj = np.zeros((netlist.net_count, 4))
    charge_pj[:, _PINS], charge_pj[:, _WIRES] = nets.pins_pf * volts**2 / 2, nets.wire_pf * volts**2 / 2
    outside_cells = nets.tree_pj.copy()
    if model != "ideal":
        outside_cells[clock] += charge_pj[clock]
    per_toggle = outside_cells.sum(axis=1)
    in_clock = (outside_cells * toggles[:, None]).sum(axis=0)
    in_clock[_LEAKAGE] = nets.tree_leakage_nw * pj_per_nw

    def inside(group: Instances, states: States, per_toggle: Floats) -> Floats:
        parts = np.zeros((len(group.names), 4))
        parts[:, _LEAKAGE] = leakage_nw(states) * pj_per_nw
        for name, energy in toggle_energies_pj(group, states, nets.slews_ns, nets.load_pf, toggles):
            np.add.at(per_toggle, group.nets[name], energy)
            parts[:, _INTERNAL] += energy * toggles[group.nets[name]]
        return parts

    by_block, by_kind, correlation_pj = np.zeros((len(netlist.blocks), 4)), np.zeros((2, 4)), 0.0
    for group in netlist.instances:
        parts = inside(group, States(group, duty), per_toggle)
        if inverse_outputs(group.cell):
            correlated = inside(group, States(group, duty, correlated=True), per_toggle.copy())
            correlation_pj += float(correlated.sum() - parts.sum())
        for pin in group.cell.outputs:
            outputs = group.nets[pin.name]
            per_toggle[outputs] += charge_pj[outputs].sum(axis=1)
            switching, drives_clock = charge_pj[outputs] * toggles[outputs, None], is_clock[outputs]
            parts[~drives_clock] += switching[~drives_clock]
            in_clock += switching[drives_clock].sum(axis=0)
            if is_repeater(group.cell):
                in_clock += parts[drives_clock].sum(axis=0)
                parts[drives_clock] = 0
        np.add.at(by_block, group.blocks, parts)
        by_kind[_SEQUENTIAL if group.cell.storage else _COMBINATIONAL] += parts.sum(axis=0)

    bin_cycles = np.diff([*range(0, activity.cycles, activity.bin_cycles), activity.cycles])
    leakage_pj = by_kind[:, _LEAKAGE].sum() + in_clock[_LEAKAGE]
    pj_per_cycle = activity.over_time(per_toggle) / bin_cycles + leakage_pj / activity.cycles
    return Sums(
        voltage_v=volts,
        blocks={name: _parts(row) for name, row in zip(netlist.blocks, by_block, strict=True)},
        combinational=_parts(by_kind[_COMBINATIONAL]),
        sequential=_parts(by_kind[_SEQUENTIAL]),
        clock=_parts(in_clock),
        clock_buffer=nets.buffer,
        clock_buffers=nets.buffers,
        correlation_nj=correlation_pj / 1000,
        power_mw=pj_per_cycle * clock_mhz / 1000,
    )


def _parts(pj: Floats) -> EnergyParts:
    internal, pins, wires, leakage = (pj / 1000).tolist()
    return EnergyParts(internal_nj=internal, pins_nj=pins, wires_nj=wires, leakage_nj=leakage)


def _electrical(netlist: Netlist, loads: Loads, is_clock: Mask, model: ClockModel, volts: float) -> _Nets:
    count, library = netlist.net_count, netlist.library
    nets = _Nets(loads.pins_pf.copy(), loads.wire_pf.copy(), np.zeros((2, count)), np.zeros((count, 4)))
    fixed = is_clock & (model == "ideal")
    heavy = np.flatnonzero(is_clock & (loads.sinks > FANOUT))
    if model == "estimated" and len(heavy):
        buffer = choose_buffer(library, loads.pins_pf[heavy].sum() / loads.sinks[heavy].sum())
        nets.buffer = buffer.name
        for net in heavy:
            tree = estimate_tree(library, buffer, int(loads.sinks[net]), float(loads.pins_pf[net]))
            nets.pins_pf[net], nets.wire_pf[net] = tree.root_pins_pf, tree.root_wire_pf
            nets.tree_pj[net] = tree.internal_pj, tree.pins_pf * volts**2 / 2, tree.wire_pf * volts**2 / 2, 0
            fixed[net], nets.slews_ns[:, net] = True, tree.slews_ns
            nets.tree_leakage_nw += tree.leakage_nw
            nets.buffers += tree.buffers
    nets.slews_ns = propagate_slews(netlist, nets.load_pf, fixed, nets.slews_ns)
    return nets
