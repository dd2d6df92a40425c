"""The peer of timed replay: Icarus Verilog on the same netlist and port trace, with inertial delays."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ibex_dse.flow.gates.circuit import Wiring
from ibex_dse.flow.gates.netlist import Netlist
from ibex_dse.flow.gates.timed_circuit import Delays
from ibex_dse.flow.simulation.port_trace import PortTrace

Ticks = NDArray[np.int64]

_HALF_CYCLE_TICKS = 2**26

_MAIN = """
reg [{bits}-1:0] records [0:{cycles}-1];
integer cycle, cycles, net;
initial begin
  $readmemh("records.hex", records);
  if (!$value$plusargs("cycles=%d", cycles)) cycles = {cycles};
  record = records[0];
  #{half};
  for (cycle = 0; cycle < cycles; cycle = cycle + 1) begin
    measured = records[cycle][0];
    clock = cycle > 0;
    #{inputs} record = records[cycle];
    #{half} clock = 0;
    #{half};
  end
  {report}
end
"""


def build(
    netlist: Netlist,
    wiring: Wiring,
    trace: PortTrace,
    cells: str,
    delays: Ticks,
    input_ticks: int,
    folder: Path,
    *,
    counting: bool,
) -> list[str]:
    """The command that runs it, to which `+cycles=N` may be added.

    `cells` is their Verilog without delays, and `delays` is `[net, its new value]`. With `counting`, the
    run prints the toggles of each net in the measured window.
    """
    (folder / "records.hex").write_text("".join(f"{bytes(row[::-1]).hex()}\n" for row in trace.records))
    nets = range(netlist.net_count)
    lines = [
        f"module top;\nreg clock = 0, measured = 0;\nreg [{8 * trace.record_bytes}-1:0] record;",
        *(f"wire n{net};" for net in nets),
        *(f"wire {name} = n{port[0]};" for name, port in netlist.inputs.items() if "rst" in name),
        f"assign n0 = 0, n1 = 1, n{wiring.clock} = clock;",
        *(f"assign n{net} = record[{bit}];" for net, bit in wiring.driven.items()),
        *(f"assign n{net} = {level};" for net, level in wiring.constant.items()),
        *_instances(netlist, delays),
    ]
    report = ""
    if counting:
        lines += [f"integer c{net} = 0; always @(n{net}) c{net} = c{net} + measured;" for net in nets]
        report = "".join(f'$display("%0d", c{net});' for net in nets)
    sizes = {"bits": 8 * trace.record_bytes, "cycles": trace.cycles}
    lines.append(_MAIN.format(**sizes, half=_HALF_CYCLE_TICKS, inputs=input_ticks, report=report))
    (folder / "top.v").write_text("\n".join([cells, *lines, "endmodule\n"]))
    subprocess.run(["iverilog", "-g2012", "-s", "top", "-o", "top.vvp", "top.v"], cwd=folder, check=True)
    return ["env", "-C", str(folder), "vvp", "top.vvp"]


def as_our_delays(netlist: Netlist, delays: Ticks, input_ticks: int) -> Delays:
    """The same for our engine: every input of a cell has the delay of its output."""
    cells = {
        (group.cell.name, source.name, pin.name): np.repeat(
            1.0 * delays[group.nets[pin.name], None], 2, axis=1
        )
        for group in netlist.instances
        for source in group.cell.inputs
        for pin in group.cell.outputs
    }
    return Delays(cells, {}, input_ticks, inertial=True)


def _instances(netlist: Netlist, delays: Ticks) -> Iterator[str]:
    for number, group in enumerate(netlist.instances):
        for index in range(len(group.names)):
            pins = [f".{pin.name}(n{group.nets[pin.name][index]})" for pin in group.cell.inputs]
            for pin in group.cell.outputs:
                net = group.nets[pin.name][index]
                pins.append(f".{pin.name}(at_once{net})")
                fall, rise = delays[net]
                yield f"wire at_once{net}; assign #({rise}, {fall}) n{net} = at_once{net};"
            yield f"{group.cell.name} u{number}_{index} ({', '.join(pins)});"
