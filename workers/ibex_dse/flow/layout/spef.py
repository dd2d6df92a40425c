"""Reads from SPEF what energy needs: the capacitance of each net's wires, and their delay to each pin."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import log

import numpy as np

from ibex_dse.domain.errors import StepError
from ibex_dse.flow.gates.netlist import Netlist
from ibex_dse.flow.power.tables import Floats

PinName = tuple[str, str]
"""An instance and its pin."""

_PF_IN = {"PF": 1.0, "FF": 1e-3}
_KILOHMS_IN = {"KOHM": 1.0, "OHM": 1e-3}
_SECTION = re.compile(r"^\*(CONN|CAP|RES|END)\s*$", re.M)


@dataclass(frozen=True)
class Wire:
    """The nodes have the file's own names."""

    net: str
    total_pf: float
    """To ground and to neighbours together, as the file states it."""
    driver: str | None
    sinks: Mapping[str, PinName]
    capacitors_pf: Mapping[str, float]
    resistors_kilohm: Mapping[str, Mapping[str, float]]

    def delays_ns(self, pins_pf: Mapping[PinName, float]) -> dict[PinName, float]:
        """Elmore's: each resistor charges all that lies behind it, and half the swing takes ln 2 of that."""
        if self.driver is None:
            return {}
        parents = {self.driver: self.driver}
        outwards = [self.driver]
        for node in outwards:
            further = [other for other in self.resistors_kilohm.get(node, ()) if other not in parents]
            parents |= dict.fromkeys(further, node)
            outwards += further
        behind = {node: self.capacitors_pf.get(node, 0.0) for node in outwards}
        reached = {node: pin for node, pin in self.sinks.items() if node in parents}
        for node, pin in reached.items():
            behind[node] += pins_pf.get(pin, 0.0)
        for node in reversed(outwards[1:]):
            behind[parents[node]] += behind[node]
        elmore = {self.driver: 0.0}
        for node in outwards[1:]:
            elmore[node] = elmore[parents[node]] + self.resistors_kilohm[node][parents[node]] * behind[node]
        return {pin: log(2) * elmore[node] for node, pin in reached.items()}


def parse_wires(text: str) -> Iterator[Wire]:
    head, *nets = text.split("\n*D_NET ")
    to_pf, to_kilohms = _unit(head, "C", _PF_IN, "capacitance"), _unit(head, "R", _KILOHMS_IN, "resistance")
    names = dict(re.findall(r"^(\*\d+) (\S+)$", head.partition("\n*PORTS")[0], re.M))

    def plain(name: str) -> str:
        return str(names.get(name, name)).replace("\\", "")

    for net in nets:
        title, *parts = _SECTION.split(net)
        lines = {
            section: [line.split() for line in body.strip().splitlines()]
            for section, body in zip(parts[::2], parts[1::2], strict=True)
        }
        driver, sinks = None, {}
        for kind, node, direction, *_ in lines.get("CONN", ()):
            if (kind, direction) in (("*P", "I"), ("*I", "O")):
                driver = node
            elif kind == "*I":
                instance, _colon, pin = node.rpartition(":")
                sinks[node] = plain(instance), pin
        resistors: dict[str, dict[str, float]] = defaultdict(dict)
        for _number, first, second, value in lines.get("RES", ()):
            resistors[first][second] = resistors[second][first] = float(value) * to_kilohms
        capacitors: dict[str, float] = defaultdict(float)
        for _number, *ends, value in lines.get("CAP", ()):
            # A capacitor to a neighbour may name either end first.
            capacitors[ends[0] if ends[0] in resistors else ends[-1]] += float(value) * to_pf
        name, total = title.split()[:2]
        yield Wire(plain(name), float(total) * to_pf, driver, sinks, capacitors, resistors)


def _unit(head: str, letter: str, units: Mapping[str, float], quantity: str) -> float:
    found = re.search(rf"^\*{letter}_UNIT\s+(\S+)\s+({'|'.join(units)})", head, re.M | re.I)
    if found is None:
        raise StepError(f"the SPEF file states no unit of {quantity}")
    return float(found[1]) * units[found[2].upper()]


def read_wires(netlist: Netlist, text: str) -> tuple[Floats, dict[PinName, float]]:
    """Picofarads by net, and nanoseconds by pin. Every net that joins two cells must have a wire."""
    pins_pf = {
        (name, pin.name): pin.capacitance_pf
        for group in netlist.instances
        for pin in group.cell.inputs
        for name in group.names
    }
    by_name, delays_ns = {}, {}
    for wire in parse_wires(text):
        by_name[wire.net] = wire.total_pf
        delays_ns.update(wire.delays_ns(pins_pf))
    wires = np.full(netlist.net_count, np.nan)
    for name, index, net in netlist.named_nets():
        found = by_name.get(name if index is None else f"{name}[{index}]")
        if net < len(wires) and found is not None:
            wires[net] = found
    pins = np.concatenate([nets for group in netlist.instances for nets in group.nets.values()])
    if len(bare := np.flatnonzero(np.isnan(wires) & (np.bincount(pins, minlength=len(wires)) > 1))):
        raise StepError(f"the layout has no wire for {len(bare)} nets, such as {netlist.describe(bare[0])}")
    wires[np.isnan(wires)] = 0
    return wires, delays_ns
