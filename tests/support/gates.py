"""Gate-level runs outside the flow: netlists from Verilog, and port traces from lists of values."""

import csv
import gzip
import json
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from ibex_dse.cells.liberty import read_text
from ibex_dse.flow.gates.activity import Activity
from ibex_dse.flow.gates.clocks import clock_nets
from ibex_dse.flow.gates.engine import Replay
from ibex_dse.flow.gates.glitches import time_every_cycle
from ibex_dse.flow.gates.netlist import Netlist, read_netlist
from ibex_dse.flow.gates.wiring import wire
from ibex_dse.flow.power.electrical import Electrical
from ibex_dse.flow.power.nets import net_loads, propagate_slews
from ibex_dse.flow.simulation.port_trace import PortTrace, read_port_trace

Columns = Mapping[str, Sequence[int]]


def yosys(script: str, folder: Path) -> None:
    code = "import sys; from pyosys import libyosys as ys; ys.run_pass(sys.argv[1], ys.Design())"
    done = subprocess.run([sys.executable, "-c", code, script], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr


def load_verilog(source: Path, liberty: Path, folder: Path) -> Netlist:
    (folder / "netlist.v").write_text(read_text(source))
    yosys("read_verilog netlist.v; write_json netlist.json", folder)
    return read_netlist(folder / "netlist.json", [liberty])


def write_trace(
    path: Path, netlist: Netlist, columns: Columns, window: Sequence[int] | None = None
) -> PortTrace:
    """A column for each port, with a value for each cycle. By default every cycle is measured."""
    signals, sizes, offset = [], [], 1
    for name in columns:
        direction, ports = (
            ("input", netlist.inputs) if name in netlist.inputs else ("output", netlist.outputs)
        )
        signals.append({"name": name, "direction": direction, "offset": offset, "width": len(ports[name])})
        sizes.append((len(ports[name]) + 7) // 8)
        offset += sizes[-1]
    header = {"record_bytes": offset, "state_bytes": 0, "constants": {}, "signals": signals}
    with path.open("wb") as file:
        file.write(json.dumps(header).encode() + b"\n")
        for cycle, values in enumerate(zip(*columns.values(), strict=True)):
            file.write(bytes([window is None or cycle in window]))
            file.writelines(value.to_bytes(size, "little") for value, size in zip(values, sizes, strict=True))
    return read_port_trace(path)


def replay_of(engine: Path, netlist: Netlist, trace: PortTrace, clock: str = "clk", run=None) -> Replay:
    run = run or partial(subprocess.run, check=True)
    cycles, wiring = int(np.count_nonzero(trace.records[:, 0])), wire(netlist, trace, clock)
    folder = trace.path.parent
    return Replay(netlist, wiring, trace, cycles, engine=engine, folder=folder, run=run, run_on_trace=run)


def run_gates(engine: Path, netlist: Netlist, trace: PortTrace, clock: str = "clk") -> Activity:
    return replay_of(engine, netlist, trace, clock).count()


def run_timed(engine, netlist, trace, delays, clock="clk") -> Activity:
    """Every cycle is timed, and a swing of any net costs 1."""
    replay = replay_of(engine, netlist, trace, clock)
    activity = replay.count()
    replay.give_delays(delays, np.ones(netlist.net_count))
    return replace(activity, glitches=time_every_cycle(replay, activity))


def with_library_wires(netlist: Netlist, clock: int) -> Electrical:
    """As OpenSTA has a netlist: the library's own wire-load model, and a clock with perfect edges."""
    sinks, pins_pf = net_loads(netlist)
    wire_pf = np.array([netlist.library.default_wire_load.capacitance_pf(count) for count in sinks])
    is_clock = clock_nets(netlist, clock)
    slews = propagate_slews(netlist, pins_pf + wire_pf, is_clock, np.zeros((2, netlist.net_count)))
    return Electrical(clock, is_clock, pins_pf, wire_pf, slews)


def read_columns(path: Path) -> dict[str, list[int]]:
    """A gzipped CSV file of hexadecimal values."""
    with gzip.open(path, "rt") as file:
        return {
            name: [int(value, 16) for value in values]
            for name, *values in zip(*csv.reader(file), strict=True)
        }


def read_saif(text: str) -> dict[tuple[str, str], tuple[int, int]]:
    """(instance, net or pin) to (time at 1, toggles)."""
    found, instance = {}, ""
    pattern = r"\(INSTANCE (\S+)|\((\S+) \(T0 \d+\) \(T1 (\d+)\).*\(TC (\d+)\)"
    for entered, name, high, toggles in re.findall(pattern, text):
        if entered:
            instance = entered.replace("\\", "")
        else:
            found[instance, name.replace("\\", "")] = int(high), int(toggles)
    return found
