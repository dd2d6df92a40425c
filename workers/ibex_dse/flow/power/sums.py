"""Adds up a netlist's energy over a measured window."""

from dataclasses import dataclass

import numpy as np

from ibex_dse.domain.steps.energy import EnergyParts
from ibex_dse.flow.gates.activity import Activity
from ibex_dse.flow.gates.netlist import Netlist
from ibex_dse.flow.power.prices import Prices
from ibex_dse.flow.power.tables import Floats


@dataclass(frozen=True)
class Sums:
    """`blocks` with `clock` is the whole, and so is `sequential` with `combinational` and `clock`."""

    blocks: dict[str, EnergyParts]
    sequential: EnergyParts
    combinational: EnergyParts
    clock: EnergyParts
    """The clock's buffers, and the wires and pins that it charges."""
    power_mw: Floats
    glitch_mw: Floats
    """In each of the activity's bins. The second is a part of the first."""


def add_up(netlist: Netlist, prices: Prices, activity: Activity, clock_mhz: float) -> Sums:
    glitches = activity.glitches
    in_glitches = prices.charge(glitches.swings if glitches else np.zeros(netlist.net_count))
    dynamic = prices.charge(activity.toggles.astype(np.float64)) + in_glitches
    leakage = prices.leakage_nw * activity.cycles / clock_mhz / 1000
    accounts = np.column_stack([dynamic, leakage, in_glitches.sum(axis=1)])
    in_blocks = accounts[:-1].reshape(len(netlist.blocks), 2, -1)
    combinational, sequential = in_blocks.sum(axis=0)

    bin_cycles = np.diff([*range(0, activity.cycles, activity.bin_cycles), activity.cycles])
    mw_per_pj = clock_mhz / 1000 / bin_cycles
    glitch_mw = mw_per_pj * (glitches.pj_by_bin if glitches else 0)
    settled_mw = mw_per_pj * activity.over_time(prices.per_toggle(netlist.net_count))
    return Sums(
        blocks={name: _parts(pj) for name, pj in zip(netlist.blocks, in_blocks.sum(axis=1), strict=True)},
        combinational=_parts(combinational),
        sequential=_parts(sequential),
        clock=_parts(accounts[-1]),
        power_mw=settled_mw + glitch_mw + prices.leakage_nw.sum() / 1e6,
        glitch_mw=glitch_mw,
    )


def _parts(pj: Floats) -> EnergyParts:
    internal, pins, wires, leakage, glitch = (pj / 1000).tolist()
    return EnergyParts(
        internal_nj=internal, pins_nj=pins, wires_nj=wires, leakage_nj=leakage, glitch_nj=glitch
    )
