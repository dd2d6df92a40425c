"""The peer of our gate-level engine: Verilator on the same netlist and port trace, writing SAIF."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from ibex_dse.cells.liberty import Cell, Expression, Storage
from ibex_dse.flow.gates.clocks import CLOCK_PORT
from ibex_dse.flow.gates.netlist import Netlist
from ibex_dse.flow.simulation.port_trace import PortTrace

_OPERATORS = {"and": " & ", "or": " | ", "xor": " ^ "}
_FLAGS = (
    "--cc --exe --build -j 1 -O3 --trace-saif --trace-underscore --x-assign 0 --x-initial 0 "
    "-Wno-fatal -Wno-lint -Wno-style -Wno-UNOPTFLAT --prefix Vtop"
)

_HARNESS = """
#include <cstring>
#include <fstream>
#include "Vtop.h"
#include "verilated_saif_c.h"

int main(int, char** argv) {{
  Verilated::traceEverOn(true);
  Vtop top;
  VerilatedSaifC saif;
  top.trace(&saif, 99);
  saif.open(argv[2]);
  std::ifstream ports(argv[1], std::ios::binary);
  ports.seekg({offset});
  {constants}
  top.rst_ni = 1;  // so that the first record's reset is an edge
  top.eval();
  char record[{record_bytes}];
  for (uint64_t time = 0; ports.read(record, sizeof record); time += 2) {{
    top.{clock} = time > 0;
    top.eval();
    {inputs}
    top.eval();
    saif.dump(time);
    top.{clock} = 0;
    top.eval();
    saif.dump(time + 1);
  }}
  saif.close();
}}
"""


def find_verilator(folder: Path) -> Path:
    """One that writes SAIF: named by SAIF_VERILATOR, or else installed in `folder` from conda-forge."""
    if named := os.environ.get("SAIF_VERILATOR"):
        return Path(named)
    if not (folder / "bin/verilator").exists():
        if not shutil.which("micromamba"):
            raise SystemExit("Set SAIF_VERILATOR to a Verilator of 5.036 or later, or install micromamba.")
        create = ["micromamba", "create", "-y", "-q", "-p", str(folder), "-c", "conda-forge", "verilator"]
        subprocess.run(create, check=True)
    return folder / "bin/verilator"


def build(verilator: Path, verilog: Path, netlist: Netlist, trace: PortTrace, folder: Path) -> Path:
    (folder / "cells.v").write_text(cell_models(netlist))
    constants = (
        f"{{ const char bytes[] = {{{', '.join(f'char({b})' for b in value.to_bytes(32, 'little'))}}};"
        f" std::memcpy(&top.{name}, bytes, sizeof top.{name}); }}"
        for name, value in trace.constants.items()
        if name in netlist.inputs
    )
    inputs = (
        f"std::memcpy(&top.{signal.name}, record + {signal.offset}, {(signal.width + 7) // 8});"
        for signal in trace.signals
        if signal.direction == "input"
    )
    (folder / "main.cpp").write_text(
        _HARNESS.format(
            offset=trace.offset,
            record_bytes=trace.record_bytes,
            clock=CLOCK_PORT,
            constants="\n".join(constants),
            inputs="\n".join(inputs),
        )
    )
    # A compiler cache would hide the build, which is what a new netlist costs.
    env = os.environ | {"PATH": f"{verilator.parent}:{os.environ['PATH']}", "CCACHE_DISABLE": "1"}
    argv = [
        str(verilator),
        *_FLAGS.split(),
        "--top-module",
        netlist.name,
        str(verilog),
        "cells.v",
        "main.cpp",
    ]
    subprocess.run(argv, cwd=folder, env=env, check=True, stdout=subprocess.DEVNULL)
    return folder / "obj_dir/Vtop"


def net_toggles(saif: Path) -> dict[int, int]:
    """By net, for the wires that synthesis names after their number."""
    found = re.findall(r"\(n(\d+) \(T0 .*\(TC (\d+)\)", saif.read_text())
    return {int(net): int(toggles) for net, toggles in found}


def cell_models(netlist: Netlist) -> str:
    """Verilog without delays, from the Liberty functions."""
    return "".join(_module(group.cell) for group in netlist.instances)


def _module(cell: Cell) -> str:
    ports = ", ".join(f"{pin.direction} {pin.name}" for pin in (*cell.inputs, *cell.outputs))
    lines = [line for element in cell.storage for line in _storage(element)]
    lines += [f"assign {pin.name} = {_verilog(pin.function)};" for pin in cell.outputs]
    return "\n".join([f"module {cell.name} ({ports});", *lines, "endmodule\n"])


def _storage(element: Storage) -> list[str]:
    state, data = element.state, _verilog(element.data)
    lines = [f"reg {state} = 0;", f"wire clock = {_verilog(element.clock)};"]
    if element.inverted_state:
        lines.append(f"wire {element.inverted_state} = ~{state};")
    if element.kind == "latch":
        return [*lines, f"always_latch if ({_verilog(element.clock)}) {state} = {data};"]
    edges, body = "posedge clock", f"{state} <= {data};"
    for name, function, value in (("set", element.preset, 1), ("clear", element.clear, 0)):
        if function:
            lines.append(f"wire {name} = {_verilog(function)};")
            edges, body = f"{edges} or posedge {name}", f"if ({name}) {state} <= {value}; else {body}"
    return [*lines, f"always @({edges}) {body}"]


def _verilog(function: Expression | None) -> str:
    if function is None:
        return "1'b0"
    operands = [_verilog(operand) for operand in function.operands]
    if function.operator == "not":
        return f"(~{operands[0]})"
    if operands:
        return f"({_OPERATORS[function.operator].join(operands)})"
    return f"1'b{function.name}" if function.operator == "constant" else function.name
