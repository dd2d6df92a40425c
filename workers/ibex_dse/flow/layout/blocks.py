"""Says which block each cell of a layout belongs to, those that OpenROAD added included."""

from collections import defaultdict, deque
from collections.abc import Mapping

from ibex_dse.domain.steps.signoff import CLOCK_TREE, TAPS
from ibex_dse.flow.gates.clocks import CLOCK_PORT, clock_nets, is_repeater
from ibex_dse.flow.gates.netlist import Netlist


def assign_blocks(netlist: Netlist, synthesised: Mapping[str, str]) -> dict[str, str]:
    """A new buffer goes with the cell that drives it. A clone, or a buffer on a port, goes with its loads."""
    is_clock = clock_nets(netlist, netlist.inputs[CLOCK_PORT][0])
    blocks: dict[str, str] = {}
    driver: dict[int, str] = {}
    inputs: dict[str, list[int]] = {}
    buffers_on: dict[int, list[str]] = defaultdict(list)
    outputs: dict[str, list[int]] = {}
    for group in netlist.instances:
        for index, name in enumerate(group.names):
            inputs[name] = [int(group.nets[pin.name][index]) for pin in group.cell.inputs]
            outputs[name] = [int(group.nets[pin.name][index]) for pin in group.cell.outputs]
            driver |= dict.fromkeys(outputs[name], name)
            if not outputs[name]:
                blocks[name] = TAPS
            elif name in synthesised:
                blocks[name] = synthesised[name]
            elif is_repeater(group.cell) and is_clock[inputs[name][0]]:
                blocks[name] = CLOCK_TREE
            elif is_repeater(group.cell):
                buffers_on[inputs[name][0]].append(name)

    def downstream(name: str) -> list[str]:
        return [buffer for net in outputs[name] for buffer in buffers_on[net]]

    def either_way(name: str) -> list[str]:
        return [*downstream(name), *(driver[net] for net in inputs[name] if net in driver)]

    for neighbours in (downstream, either_way):
        pending = deque(name for name, block in blocks.items() if block not in (TAPS, CLOCK_TREE))
        while pending:
            name = pending.popleft()
            for other in neighbours(name):
                if other not in blocks:
                    blocks[other] = blocks[name]
                    pending.append(other)
    return {name: blocks.get(name, "other") for name in inputs}
