"""Lowers a netlist to the gates, flip-flops and latches that hw/gatesim/circuit.cpp reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from ibex_dse.cells.liberty import Expression, Storage, parse_expression
from ibex_dse.domain.errors import StepError
from ibex_dse.flow.gates.cover import cover
from ibex_dse.flow.gates.netlist import Instances, Netlist, Nets

ALWAYS = 0xFFFF_FFFF
MAX_CELL_PINS = 12


@dataclass(frozen=True)
class Check:
    """An output that must equal a bit of the trace's records whenever both `valid` bits are set."""

    name: str
    net: int
    bit: int
    valid: tuple[int, int] = (ALWAYS, ALWAYS)


@dataclass(frozen=True)
class Wiring:
    """How the nets of a netlist's ports meet a trace."""

    clock: int
    driven: Mapping[int, int]
    """For each net, the bit of the record that drives it."""
    constant: Mapping[int, int]
    checks: Sequence[Check]


def write_circuit(netlist: Netlist, wiring: Wiring, path: Path) -> list[dict[str, Nets]]:
    """Returns, for each of the netlist's cells, the nets of its pins and of the names inside it."""
    _check_drivers(netlist, wiring)
    circuit = _Circuit(netlist.net_count)
    scopes = [circuit.add(instances) for instances in netlist.instances]
    for value in (0, 1):
        nets = [net for net, level in wiring.constant.items() if level == value]
        circuit.drive(np.array(nets, np.int64), parse_expression(str(value)), {})
    parts: list[ArrayLike] = [
        [circuit.net_count, netlist.net_count, wiring.clock, len(wiring.driven)],
        list(wiring.driven.items()),
        len(wiring.checks),
        [(check.net, check.bit, *check.valid) for check in wiring.checks],
        sum(map(len, circuit.storage)),
        *circuit.storage,
        len(circuit.gates),
        *(part for group in circuit.gates for part in group),
    ]
    path.write_bytes(b"".join(np.asarray(part, np.uint32).tobytes() for part in parts))
    return scopes


def _check_drivers(netlist: Netlist, wiring: Wiring) -> None:
    groups = netlist.instances
    outside = np.array([0, 1, wiring.clock, *wiring.driven, *wiring.constant])
    driven = np.concatenate([outside, *(g.nets[pin.name] for g in groups for pin in g.cell.outputs)])
    drivers = np.bincount(driven, minlength=netlist.net_count)
    if drivers.max() > 1:
        raise StepError(f"net {netlist.describe(int(drivers.argmax()))} has more than one driver")
    for group in groups:
        for pin in group.cell.inputs:
            if len(floating := np.flatnonzero(drivers[group.nets[pin.name]] == 0)):
                raise StepError(f"nothing drives pin {pin.name} of {group.names[floating[0]]}")


class _Circuit:
    def __init__(self, net_count: int) -> None:
        self.net_count = net_count
        self.gates: list[tuple[ArrayLike, ...]] = []
        self.storage: list[Nets] = []

    def add(self, instances: Instances) -> dict[str, Nets]:
        cell, count = instances.cell, len(instances.names)
        problem = f"cell {cell.name} cannot be simulated"
        if cell.opaque or any(pin.three_state or pin.direction == "inout" for pin in cell.pins.values()):
            raise StepError(f"{problem}: it has a bus, a three-state pin or a complex state table")
        if len(instances.nets) > MAX_CELL_PINS:
            raise StepError(f"{problem}: it has over {MAX_CELL_PINS} pins")
        scope = dict(instances.nets)
        inner = [pin for pin in cell.pins.values() if pin.direction == "internal" and pin.function]
        for name in (*(pin.name for pin in inner), *(element.state for element in cell.storage)):
            scope[name] = self._new_nets(count)
        try:
            for element in cell.storage:
                self._store(element, scope)
            states = {element.state for element in cell.storage}
            for pin in cell.outputs:
                if pin.function is None:
                    raise StepError(f"{problem}: the library gives no function for pin {pin.name}")
                self.drive(instances.nets[pin.name], pin.function, scope)
            for pin in inner:
                if pin.function and pin.name not in states:
                    self.drive(scope[pin.name], pin.function, scope)
        except KeyError as error:
            raise StepError(f"{problem}: its function reads {error}, which is no pin or state") from None
        return scope

    def drive(self, outputs: Nets, function: Expression, scope: Mapping[str, Nets]) -> None:
        found = cover(function)
        rows = np.column_stack([outputs, *(scope[name] for name in found.inputs)])
        head = [len(found.inputs), found.inverted, len(found.products)]
        self.gates.append((head, found.products, len(rows), rows))

    def _new_nets(self, count: int) -> Nets:
        self.net_count += count
        return np.arange(self.net_count - count, self.net_count)

    def _store(self, element: Storage, scope: dict[str, Nets]) -> None:
        state = scope[element.state]

        def nets_of(function: Expression | None) -> Nets:
            if function is None:
                return np.zeros_like(state)
            nets = self._new_nets(len(state))
            self.drive(nets, function, scope)
            return nets

        if element.inverted_state:
            scope[element.inverted_state] = nets_of(_not(Expression("name", name=element.state)))
        clear, preset = element.clear, element.preset
        if clear and preset and element.both[0] == "H":
            clear = Expression("and", (clear, _not(preset)))
        elif clear and preset:
            preset = Expression("and", (preset, _not(clear)))
        pins = map(nets_of, (element.clock, element.data, clear, preset))
        self.storage.append(np.column_stack([state, np.full_like(state, element.kind == "ff"), *pins]))


def _not(function: Expression) -> Expression:
    return Expression("not", (function,))
