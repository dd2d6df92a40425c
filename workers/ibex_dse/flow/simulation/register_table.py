"""Lets the testbench reach the registers of uploaded extensions, as hw/sim/power_up.h declares it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.unit_register import UnitRegister
from ibex_dse.flow.rtl.units import instance_label

_MODULE = re.compile(
    r"\b(?:module|interface)\s+(?:automatic\s+|static\s+)?\\?(?!ibex_|prim_|dse_)([^\s(#;]+)"
)
_SCOPE = re.compile(r'(__Vscope\w+)(?:\.configure| = new VerilatedScope)[^"\n]*"(.*?)", ')
_VARIABLE = re.compile(r'(__Vscope\w+)(?:\.|->)varInsert[^"\n]*"(.*?)", &\((.*?)\)')
_IN_A_UNIT = re.compile(r"\.u_(?:ext|bus)_hub\.(.*)")
# The tools number unnamed blocks differently, and Verilator spells an escaped name in several ways.
_TOOLS_OWN = re.compile(r"\bunnamedblk[\d_]+\.|(?<=\bgenblk)\d+|[\\ ]")

_TABLE = """\
#include "../sim/power_up.h"
#include "Vdse_sim_top__Syms.h"

void Vdse_sim_top___024root___eval_settle(Vdse_sim_top___024root *);
void settle(Vdse_sim_top &top) {{ Vdse_sim_top___024root___eval_settle(top.rootp); }}

std::vector<UnitRegister> unit_registers([[maybe_unused]] Vdse_sim_top &top) {{
  return {{
{rows}  }};
}}
"""


def write_configuration(path: Path, registers: Sequence[UnitRegister], sources: Iterable[Path]) -> Path:
    """Makes Verilator keep these variables, and say where."""
    lines = ["`verilator_config"]
    if registers:
        modules = {name for file in sources for name in _MODULE.findall(file.read_text(errors="replace"))}
        # Inlined, a register that is also an output would be a mere copy of the wire outside.
        lines += [f'no_inline -module "{_pattern(module)}"' for module in sorted(modules)]
        lines += [
            f'public_flat_rd -module "{_pattern(module)}" -var "{_pattern(name)}"'
            for module in sorted(modules)
            for name in sorted({register.path[-1] for register in registers})
        ]
    path.write_text("\n".join([*lines, ""]))
    return path


def _pattern(name: str) -> str:
    """Verilator compares with its own encoding of the name, which changes these characters."""
    return re.sub(r"[^A-Za-z0-9_]|_{2,}|^\d", "*", name)


def write_table(folder: Path, registers: Sequence[UnitRegister]) -> None:
    """Adds a file to the C++ that Verilator left in `folder`. With lockstep, a register has two copies."""
    copies: dict[str, list[str]] = defaultdict(list)
    for path, member in _kept_variables(folder):
        copies[_TOOLS_OWN.sub("", path)].append(member)
    rows = []
    for index, register in enumerate(registers):
        members = copies[_TOOLS_OWN.sub("", f"{instance_label(register.extension)}.{register.name}")]
        if not members:
            raise StepError(
                f"{register.place}: the simulator cannot set the power-up value of {register.name}: "
                "declare it in its module, not in a function or a task"
            )
        rows += [f"      {{{index}, top.rootp->vlSymsp->{each}, {register.bits}}},\n" for each in members]
    (folder / "unit_registers.cpp").write_text(_TABLE.format(rows="".join(rows)))


def _kept_variables(folder: Path) -> Iterator[tuple[str, str]]:
    """The path of each below its hub, and its name in C++."""
    text = "".join(file.read_text(errors="replace") for file in sorted(folder.glob("*__Syms*.cpp")))
    scopes = dict(_SCOPE.findall(text))
    for scope, name, member in _VARIABLE.findall(text):
        if inside := _IN_A_UNIT.search(scopes[scope]):
            yield f"{inside[1]}.{name}", member
