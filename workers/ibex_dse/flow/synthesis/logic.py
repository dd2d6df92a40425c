"""Hands the gates between registers to ABC as one flat network, and takes the mapped cells back.

Flat mapping forgets where a gate came from. So every net that crosses from one block to another is
also made an output, which ABC must keep. Going through these outputs and the real ones from the
shallowest to the deepest, each claims for its block the cells behind it that are still unclaimed.
What only such a marker needed is then swept away.
"""

import random
from dataclasses import dataclass, replace
from pathlib import Path

from ibex_dse.cells.liberty import Library
from ibex_dse.domain.errors import StepError
from ibex_dse.flow.synthesis.generic import GATES
from ibex_dse.flow.synthesis.netlist import CONSTANTS, Cell, Netlist, fan_in


@dataclass(frozen=True)
class Logic:
    gates: list[Cell]
    inputs: list[int]
    outputs: list[int]
    owners: list[tuple[int, str]]
    """Each output with its block, in the order in which they claim cells."""


def cut_logic(netlist: Netlist, perturbation: int) -> Logic:
    """The network, in an order that follows the registers' names, or is shuffled by `perturbation`.

    ABC's heuristics walk it in this order, so each shuffle ends in a different netlist of equal function.
    """
    drivers = {cell.outputs["Y"]: cell for cell in netlist.cells if cell.type in GATES}
    fixed = sorted((cell for cell in netlist.cells if cell.type not in GATES), key=lambda cell: cell.source)
    ends = [net for cell in fixed for _, net in sorted(cell.inputs.items())] + netlist.port_nets("output")
    gates = list(fan_in(ends, drivers, set()))
    depth: dict[int, int] = {}
    inputs: dict[int, None] = {}
    outputs = dict.fromkeys(net for net in ends if net in drivers)
    for gate in gates:
        depth[gate.outputs["Y"]] = 1 + max(depth.get(net, 0) for net in gate.inputs.values())
        for net in gate.inputs.values():
            if net not in drivers:
                inputs[net] = None
            elif drivers[net].block != gate.block:
                outputs[net] = None
    logic = Logic(
        gates,
        inputs=[net for net in inputs if net not in CONSTANTS],
        outputs=list(outputs),
        owners=[(net, drivers[net].block) for net in sorted(outputs, key=depth.__getitem__)],
    )
    if perturbation:
        shuffle = random.Random(perturbation).shuffle
        shuffle(logic.inputs)
        shuffle(logic.outputs)
    return logic


def write_blif(logic: Logic, path: Path) -> None:
    lines = [
        ".model logic",
        ".inputs " + " ".join(f"n{net}" for net in logic.inputs),
        ".outputs " + " ".join(f"n{net}" for net in logic.outputs),
        ".names n0",
        ".names n1\n1",
    ]
    for gate in logic.gates:
        pins, cover = GATES[gate.type]
        lines += [
            " ".join([".names", *(f"n{gate.inputs[pin]}" for pin in pins), f"n{gate.outputs['Y']}"]),
            cover,
        ]
    path.write_text("\n".join([*lines, ".end", ""]))


def splice(generic: Netlist, logic: Logic, mapped: Path, library: Library) -> Netlist:
    """`generic` with ABC's cells in place of its gates."""
    netlist = replace(generic, cells=[], clocks=set(generic.clocks))
    cells, aliases = _read_mapped(mapped, logic, netlist, library)

    def resolve(net: int) -> int:
        while net in aliases:
            net = aliases[net]
        return net

    drivers = {net: cell for cell in cells for net in cell.outputs.values()}
    cells += [replace(cell) for cell in generic.cells if cell.type not in GATES]
    for cell in cells:
        cell.inputs = {pin: resolve(net) for pin, net in cell.inputs.items()}
    netlist.cells = cells
    netlist.ports = {
        name: replace(port, bits=tuple(map(resolve, port.bits))) for name, port in generic.ports.items()
    }
    claimed: set[Cell] = set()
    for net, block in logic.owners:
        for cell in fan_in([resolve(net)], drivers, claimed):
            cell.block = block
    netlist.sweep()
    return netlist


def _read_mapped(
    path: Path, logic: Logic, netlist: Netlist, library: Library
) -> tuple[list[Cell], dict[int, int]]:
    """ABC's cells, and the nets that it found to be constants or copies of others."""
    nets = {f"n{net}": net for net in (*logic.inputs, *logic.outputs)}

    def net_of(name: str) -> int:
        if name not in nets:
            nets[name] = netlist.new_net()
        return nets[name]

    cells: list[Cell] = []
    aliases: dict[int, int] = {}
    for line in path.read_text().replace("\\\n", " ").splitlines():
        match line.split():
            case [".gate", "_const0_" | "_const1_" as constant, pin]:
                aliases[net_of(pin.partition("=")[2])] = int(constant == "_const1_")
            case [".gate", kind, *connections] if kind in library.cells:
                *inputs, (pin, output) = (connection.split("=") for connection in connections)
                cells.append(Cell(kind, "", {p: net_of(name) for p, name in inputs}, {pin: net_of(output)}))
            case [".barbuf", source, copy]:
                aliases[net_of(copy)] = net_of(source)
            case [".gate" | ".names" | ".latch" | ".subckt", *_]:
                raise StepError(f"ABC left logic that is not mapped to the library: {line}")
    return cells, aliases
