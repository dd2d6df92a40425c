"""Reads Yosys's netlist of simple gates, and gives each cell its block."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ibex_dse.cells.liberty import Library
from ibex_dse.domain.errors import StepError
from ibex_dse.flow.rtl import Design
from ibex_dse.flow.synthesis.bench import BARRIER
from ibex_dse.flow.synthesis.netlist import CONSTANTS, Cell, Netlist, Port

CLOCK_GATE = "prim_clock_gating"
RAM_MACRO = "dse_ram_macro"
OTHER_BLOCK = "other"

GATES = {
    "$_BUF_": ("A", "1 1"),
    "$_NOT_": ("A", "0 1"),
    "$_AND_": ("AB", "11 1"),
    "$_OR_": ("AB", "1- 1\n-1 1"),
    "$_XOR_": ("AB", "10 1\n01 1"),
    "$_XNOR_": ("AB", "00 1\n11 1"),
    "$_MUX_": ("ABS", "1-0 1\n-11 1"),
}
"""The gates that Yosys leaves for ABC: their input pins, and their function as a BLIF cover."""


def read_generic(path: Path, design: Design, library: Library) -> Netlist:
    module = json.loads(path.read_bytes())["modules"][design.top]
    ports = {name: Port(port["direction"], _nets(port["bits"])) for name, port in module["ports"].items()}
    cells: list[Cell] = []
    unmapped: Counter[str] = Counter()
    block_of: dict[str, str] = {}
    for name, cell in module["cells"].items():
        kind, instance = cell["type"], _instance(name)
        if kind == RAM_MACRO:
            ram = next(ram for ram in design.rams if instance.startswith(ram.path))
            ports |= _macro_ports(cell["connections"], ram.name, ram.width)
            continue
        if kind in GATES:
            outputs = {"Y"}
        elif kind == CLOCK_GATE:
            outputs = {"clk_o"}
        elif kind == BARRIER:
            outputs = {"out_o"}
        elif kind in library.cells:
            outputs = {pin.name for pin in library.cells[kind].outputs}
        else:
            unmapped[kind] += 1
            continue
        if instance not in block_of:
            block_of[instance] = _block(instance, design.blocks)
        pins = {pin: _nets(bits)[0] for pin, bits in cell["connections"].items() if bits}
        cells.append(
            Cell(
                kind,
                block_of[instance],
                inputs={pin: net for pin, net in pins.items() if pin not in outputs},
                outputs={pin: net for pin, net in pins.items() if pin in outputs},
                source="" if kind in GATES else instance,
            )
        )
    if unmapped:
        listed = ", ".join(f"{count} of {kind}" for kind, count in sorted(unmapped.items()))
        raise StepError(f"synthesis left cells that the library cannot implement: {listed}")
    nets = (bit for net in module["netnames"].values() for bit in net["bits"] if isinstance(bit, int))
    netlist = Netlist(design.top, ports, cells, last_net=max(nets))
    _ground_floating_nets(netlist)
    return netlist


def _ground_floating_nets(netlist: Netlist) -> None:
    """An input that the RTL leaves open reads as 0, as it does in simulation."""
    driven = {*CONSTANTS, *netlist.drivers(), *netlist.port_nets("input")}
    for cell in netlist.cells:
        for pin, net in cell.inputs.items():
            if net not in driven:
                cell.inputs[pin] = 0
    for name, port in netlist.ports.items():
        netlist.ports[name] = Port(port.direction, tuple(net if net in driven else 0 for net in port.bits))


def _nets(bits: list[int | str]) -> tuple[int, ...]:
    """An undefined bit becomes 0, as it does in simulation."""
    return tuple(bit if isinstance(bit, int) else int(bit == "1") for bit in bits)


def _instance(name: str) -> str:
    """`$flatten\\core.\\alu.$auto$7` lies in `core.alu`; `core.pc_q[3]$_DFF_P_` is `core.pc_q[3]`."""
    return re.sub(r"\.?\$.*", "", name.replace("$flatten", "").replace("\\", ""))


def _block(instance: str, blocks: Mapping[str, str]) -> str:
    inside = [path for path in blocks if re.match(rf"{re.escape(path)}($|[.\[])", instance) or not path]
    return blocks[max(inside, key=len)] if inside else OTHER_BLOCK


def _macro_ports(pins: Mapping[str, Any], name: str, width: int) -> dict[str, Port]:
    """A RAM is no standard cell, so it is cut out and its pins become ports."""
    return {
        f"{name}_req": Port("output", _nets(pins["req_i"])),
        f"{name}_write": Port("output", _nets(pins["write_i"])),
        f"{name}_addr": Port("output", _nets(pins["addr_i"])),
        f"{name}_wdata": Port("output", _nets(pins["wdata_i"][:width])),
        f"{name}_rdata": Port("input", _nets(pins["rdata_o"][:width])),
    }
