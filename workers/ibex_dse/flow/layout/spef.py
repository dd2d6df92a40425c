"""Reads from SPEF the one thing that energy needs: the capacitance of each net's wires."""

import re

import numpy as np

from ibex_dse.domain.errors import StepError
from ibex_dse.flow.gates.netlist import Netlist
from ibex_dse.flow.power.tables import Floats

_PF_IN = {"PF": 1.0, "FF": 1e-3}


def net_capacitances_pf(text: str) -> dict[str, float]:
    """To ground and to neighbours together, by the net's name without escapes.

    The sum of a net's capacitors is what a timing or power tool reads. After global routing, the total
    that OpenROAD states for the net is larger.
    """
    unit = re.search(r"^\*C_UNIT\s+(\S+)\s+([PF]F)", text, re.M | re.I)
    if unit is None:
        raise StepError("the SPEF file states no unit of capacitance")
    scale = float(unit[1]) * _PF_IN[unit[2].upper()]
    names = dict(re.findall(r"^(\*\d+) (\S+)$", text.partition("\n*PORTS")[0].partition("\n*D_NET")[0], re.M))
    found = {}
    for net in text.split("\n*D_NET ")[1:]:
        name = net.partition(" ")[0]
        capacitors = net.partition("\n*CAP")[2].partition("\n*")[0].splitlines()
        total = sum(float(line.split()[-1]) for line in capacitors if line.strip())
        found[names.get(name, name).replace("\\", "")] = total * scale
    return found


def wire_capacitances_pf(netlist: Netlist, text: str) -> Floats:
    """By net. Every net that joins two cells must have a wire."""
    by_name = net_capacitances_pf(text)
    wires = np.full(netlist.net_count, np.nan)
    for name, index, net in netlist.named_nets():
        if (
            net < len(wires)
            and (found := by_name.get(name if index is None else f"{name}[{index}]")) is not None
        ):
            wires[net] = found
    pins = np.concatenate([nets for group in netlist.instances for nets in group.nets.values()])
    if len(bare := np.flatnonzero(np.isnan(wires) & (np.bincount(pins, minlength=len(wires)) > 1))):
        raise StepError(f"the layout has no wire for {len(bare)} nets, such as {netlist.describe(bare[0])}")
    wires[np.isnan(wires)] = 0
    return wires
