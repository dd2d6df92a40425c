"""A flat mapped netlist as arrays, with the instances of each library cell together."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ibex_dse.cells.liberty import Cell, Library, read_library
from ibex_dse.domain.errors import StepError

Nets = NDArray[np.int64]
"""Net numbers. As in Yosys, 0 and 1 are the constants."""


@dataclass(frozen=True)
class Instances:
    """Every use of one cell. An output that drives nothing still has a net, because it still toggles."""

    cell: Cell
    names: list[str]
    blocks: NDArray[np.int64]
    """Indices into `Netlist.blocks`."""
    nets: dict[str, Nets]


@dataclass(frozen=True, eq=False)
class Netlist:
    name: str
    library: Library
    net_count: int
    inputs: dict[str, list[int]]
    outputs: dict[str, list[int]]
    instances: list[Instances]
    blocks: list[str]
    wires: dict[str, Any]
    """Yosys's `netnames`."""

    def named_nets(self) -> Iterator[tuple[str, int | None, int]]:
        """Each wire's name, the index of the bit if it has several, and the net."""
        for name, wire in self.wires.items():
            nets = _nets(wire["bits"])
            for position, net in enumerate(nets[::-1] if wire.get("upto") else nets):
                yield name, wire.get("offset", 0) + position if len(nets) > 1 else None, net

    def describe(self, net: int) -> str:
        names = (name if i is None else f"{name}[{i}]" for name, i, each in self.named_nets() if each == net)
        return next(names, "inside a cell")


def read_netlist(path: Path, liberty: Iterable[Path]) -> Netlist:
    """Reads Yosys's JSON form of one flat module, the cells that it uses, and any that may be a buffer."""
    modules = json.loads(path.read_bytes())["modules"]
    name = max(modules, key=lambda each: len(modules[each]["cells"]))
    module = modules[name]
    by_type: dict[str, dict[str, Any]] = defaultdict(dict)
    for instance, cell in module["cells"].items():
        by_type[cell["type"]][instance] = cell
    library = read_library(liberty, wanted=lambda cell, pins: cell in by_type or pins == 2)
    if unknown := sorted(by_type.keys() - library.cells.keys()):
        raise StepError(f"the library that gives power lacks the netlist's cells {', '.join(unknown[:8])}")

    ports: dict[str, dict[str, list[int]]] = defaultdict(dict)
    for port_name, port in module["ports"].items():
        ports[port["direction"]][port_name] = _nets(port["bits"])
    blocks: dict[str, int] = {}
    instances = [_instances(library.cells[kind], by_type[kind], blocks) for kind in sorted(by_type)]
    pins = [nets for group in instances for nets in group.nets.values()]
    port_nets = [net for side in ports.values() for nets in side.values() for net in nets]
    count = 1 + max(1, *port_nets, *(int(nets.max()) for nets in pins))
    for nets in pins:
        unconnected = np.flatnonzero(nets < 0)
        nets[unconnected] = count + np.arange(len(unconnected))
        count += len(unconnected)
    return Netlist(
        name, library, count, ports["input"], ports["output"], instances, list(blocks), module["netnames"]
    )


def _nets(bits: list[int | str]) -> list[int]:
    return [bit if isinstance(bit, int) else int(bit == "1") for bit in bits]


def _instances(cell: Cell, uses: dict[str, Any], blocks: dict[str, int]) -> Instances:
    connections = [use["connections"] for use in uses.values()]
    in_block = [use.get("attributes", {}).get("block", "other") for use in uses.values()]
    return Instances(
        cell=cell,
        names=list(uses),
        blocks=np.array([blocks.setdefault(block, len(blocks)) for block in in_block]),
        nets={
            pin.name: np.array(_nets([(each.get(pin.name) or (-1,))[0] for each in connections]))
            for pin in (*cell.inputs, *cell.outputs)
        },
    )
