"""What one toggle of each net costs, and what the cells leak, by the part of the core that pays."""

from dataclasses import dataclass

import numpy as np

from ibex_dse.flow.gates.activity import Activity
from ibex_dse.flow.gates.clocks import is_repeater
from ibex_dse.flow.gates.netlist import Netlist, Nets
from ibex_dse.flow.power.cells import States, leakage_nw, toggle_energies_pj
from ibex_dse.flow.power.electrical import Electrical, supply_volts
from ibex_dse.flow.power.tables import Floats

INTERNAL, PINS, WIRES = range(3)


@dataclass(frozen=True)
class Prices:
    """Each toggle of `nets[i]` costs `accounts[i]` the picojoules `pj[i]`, of kind `kinds[i]`.

    There is an account for the combinational cells of each block and one for its sequential cells,
    numbered `2 * block` and `2 * block + 1`, and a last one for the clock tree.
    """

    nets: Nets
    accounts: Nets
    kinds: Nets
    pj: Floats
    leakage_nw: Floats
    """By account."""

    def per_toggle(self, net_count: int) -> Floats:
        return np.bincount(self.nets, self.pj, net_count).astype(np.float64)

    def charge(self, toggles: Floats) -> Floats:
        """Picojoules, as `[account, kind]`."""
        places, size = 3 * self.accounts + self.kinds, 3 * len(self.leakage_nw)
        return np.bincount(places, self.pj * toggles[self.nets], size).astype(np.float64).reshape(-1, 3)


def price(
    netlist: Netlist, electrical: Electrical, activity: Activity, *, as_opensta: bool = False
) -> Prices:
    """`as_opensta` takes a flip-flop's Q and QN as independent, which is wrong, but lets us compare sums."""
    pj_per_pf = supply_volts(netlist) ** 2 / 2
    toggles, duty, load_pf = activity.toggles.astype(np.float64), activity.duty, electrical.load_pf
    clock_account = 2 * len(netlist.blocks)
    leakage = np.zeros(clock_account + 1)
    entries: list[tuple[Nets, Nets, Nets, Floats]] = []

    def add(nets: Nets, accounts: Nets | int, kind: int, pj: Floats) -> None:
        entries.append((nets, np.broadcast_to(accounts, nets.shape), np.full_like(nets, kind), pj))

    def add_switching(nets: Nets, accounts: Nets | int) -> None:
        add(nets, accounts, PINS, electrical.pins_pf[nets] * pj_per_pf)
        add(nets, accounts, WIRES, electrical.wire_pf[nets] * pj_per_pf)

    # Whatever drives an input port pays for charging it, but a clock tree starts at its port.
    add_switching(np.array([electrical.clock]), clock_account)
    branches, trees = np.array(list(electrical.trees), np.int64), electrical.trees.values()
    add(branches, clock_account, INTERNAL, np.array([tree.internal_pj for tree in trees]))
    add(branches, clock_account, PINS, np.array([tree.pins_pf for tree in trees]) * pj_per_pf)
    add(branches, clock_account, WIRES, np.array([tree.wire_pf for tree in trees]) * pj_per_pf)
    leakage[clock_account] = sum(tree.leakage_nw for tree in trees)

    for group in netlist.instances:
        accounts = 2 * group.blocks + bool(group.cell.storage)
        for pin in group.cell.outputs:
            outputs = group.nets[pin.name]
            drivers = np.where(electrical.is_clock[outputs], clock_account, accounts)
            add_switching(outputs, drivers)
            if is_repeater(group.cell):
                accounts = drivers
        states = States(group, duty, correlated=not as_opensta)
        np.add.at(leakage, accounts, leakage_nw(states))
        for name, energy in toggle_energies_pj(group, states, electrical.slews_ns, load_pf, toggles):
            add(group.nets[name], accounts, INTERNAL, energy)
    nets, accounts, kinds, pj = map(np.concatenate, zip(*entries, strict=True))
    return Prices(nets, accounts, kinds, pj, leakage)
