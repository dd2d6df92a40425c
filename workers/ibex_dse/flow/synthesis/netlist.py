"""A flat gate-level netlist, and its Verilog and Yosys JSON forms."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

# Nets are numbered from 2, as in Yosys, which leaves 0 and 1 for the constants.
CONSTANTS = (0, 1)
CLOCK_PORT = "clk_i"


@dataclass(slots=True, eq=False)
class Cell:
    type: str
    block: str
    inputs: dict[str, int]
    outputs: dict[str, int]
    source: str = ""
    """The RTL name of a register or clock gate; logic has none."""


@dataclass(frozen=True)
class Port:
    direction: Literal["input", "output"]
    bits: tuple[int, ...]


@dataclass
class Netlist:
    name: str
    ports: dict[str, Port]
    cells: list[Cell]
    last_net: int = 1
    clocks: set[int] = field(default_factory=set)
    """The clock and its gated copies. They stay ideal, so nothing buffers them."""

    def new_net(self) -> int:
        self.last_net += 1
        return self.last_net

    def port_nets(self, direction: str) -> list[int]:
        return [net for port in self.ports.values() if port.direction == direction for net in port.bits]

    def drivers(self) -> dict[int, Cell]:
        return {net: cell for cell in self.cells for net in cell.outputs.values()}

    def loads(self) -> dict[int, list[tuple[Cell, str]]]:
        found: dict[int, list[tuple[Cell, str]]] = defaultdict(list)
        for cell in self.cells:
            for pin, net in cell.inputs.items():
                found[net].append((cell, pin))
        return found

    def sweep(self) -> None:
        """Drop the cells that no output depends on, and the output pins that drive nothing."""
        live: set[Cell] = set()
        for _ in fan_in(self.port_nets("output"), self.drivers(), live):
            pass
        self.cells = [cell for cell in self.cells if cell in live]
        used = {*self.loads(), *self.port_nets("output")}
        for cell in self.cells:
            cell.outputs = {pin: net for pin, net in cell.outputs.items() if net in used}


def fan_in(nets: Iterable[int], drivers: dict[int, Cell], seen: set[Cell]) -> Iterator[Cell]:
    """The cells behind `nets` that are not yet in `seen`, drivers before their loads."""
    for root in nets:
        stack: list[tuple[Cell | None, Iterator[int]]] = [(None, iter((root,)))]
        while stack:
            cell, pending = stack[-1]
            for net in pending:
                driver = drivers.get(net)
                if driver is not None and driver not in seen:
                    seen.add(driver)
                    stack.append((driver, iter(driver.inputs.values())))
                    break
            else:
                stack.pop()
                if cell is not None:
                    yield cell


def identifier(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_")


def instance_names(netlist: Netlist) -> list[str]:
    """Plain identifiers, which every tool reads alike. Registers keep a trace of their RTL name."""
    return [
        f"{identifier(cell.source)}_{index}" if cell.source else f"g{index}"
        for index, cell in enumerate(netlist.cells)
    ]


def _bit_names(name: str, port: Port) -> list[str]:
    return [name] if len(port.bits) == 1 else [f"{name}[{index}]" for index in range(len(port.bits))]


def _net_names(netlist: Netlist) -> tuple[dict[int, str], list[int]]:
    """Each net's name, and the nets that are no port. A net on several ports is named after the first."""
    names = {0: "1'b0", 1: "1'b1"}
    inputs_first = sorted(netlist.ports.items(), key=lambda item: item[1].direction)
    for name, port in inputs_first:
        for net, bit_name in zip(port.bits, _bit_names(name, port), strict=True):
            names.setdefault(net, bit_name)
    wires = sorted(set(netlist.drivers()) - set(names))
    return names | {net: f"n{net}" for net in wires}, wires


def write_verilog(netlist: Netlist, path: Path) -> None:
    names, wires = _net_names(netlist)
    lines = [f"module {netlist.name} (", ",\n".join(f"  {name}" for name in netlist.ports), ");"]
    for name, port in netlist.ports.items():
        width = f"[{len(port.bits) - 1}:0] " if len(port.bits) > 1 else ""
        lines.append(f"  {port.direction} {width}{name};")
    lines += [f"  wire {names[net]};" for net in wires]
    for cell, instance in zip(netlist.cells, instance_names(netlist), strict=True):
        pins = ", ".join(f".{pin}({names[net]})" for pin, net in (cell.inputs | cell.outputs).items())
        lines.append(f"  {cell.type} {instance} ({pins}); // {cell.block}")
    for name, port in netlist.ports.items():
        for net, bit_name in zip(port.bits, _bit_names(name, port), strict=True):
            if names[net] != bit_name:
                lines.append(f"  assign {bit_name} = {names[net]};")
    path.write_text("\n".join([*lines, "endmodule", ""]))


def write_json(netlist: Netlist, path: Path) -> None:
    """Yosys's JSON form, with each cell's block as an attribute."""

    def bits(nets: Iterable[int]) -> list[int | str]:
        return [str(net) if net in CONSTANTS else net for net in nets]

    names, wires = _net_names(netlist)
    module = {
        "ports": {
            name: {"direction": port.direction, "bits": bits(port.bits)}
            for name, port in netlist.ports.items()
        },
        "cells": {
            instance: {
                "type": cell.type,
                "attributes": {"block": cell.block},
                "port_directions": dict.fromkeys(cell.inputs, "input")
                | dict.fromkeys(cell.outputs, "output"),
                "connections": {pin: bits([net]) for pin, net in (cell.inputs | cell.outputs).items()},
            }
            for cell, instance in zip(netlist.cells, instance_names(netlist), strict=True)
        },
        "netnames": {name: {"bits": bits(port.bits)} for name, port in netlist.ports.items()}
        | {names[net]: {"bits": [net]} for net in wires},
    }
    path.write_text(json.dumps({"modules": {netlist.name: module}}, separators=(",", ":")))
