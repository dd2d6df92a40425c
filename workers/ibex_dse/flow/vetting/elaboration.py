"""Elaborates one extension alone, with Verilator and with Yosys, and holds it to the rules of its seam."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.extension import ExtensionUse
from ibex_dse.domain.unit_register import UnitRegister
from ibex_dse.flow.rtl.staging import RTL
from ibex_dse.flow.step import Context
from ibex_dse.flow.vetting import socket
from ibex_dse.flow.vetting.logic import CLOCK_GATE, Logic
from ibex_dse.flow.vetting.messages import as_the_user_names, refuse, verilator_messages, yosys_errors
from ibex_dse.flow.vetting.registers import LIST_REGISTERS, read_registers

RUN_YOSYS = Path(__file__).parents[1] / "synthesis/scripts/run_yosys.py"

_OFFERED = (RTL / "dse_ext_pkg.sv", RTL / f"prim/{CLOCK_GATE}.sv")
_FILES = (*(path.name for path in _OFFERED), "upload.sv", socket.FILE)
_FATAL_WARNINGS = {"IMPLICIT", "MULTIDRIVEN", "PINMISSING", "SELRANGE", "COMBDLY"}
# Verilator takes a vector that feeds its own next bit for a loop. The netlist shows the real ones.
_UNTELLING_WARNINGS = ("UNOPTFLAT", "TIMESCALEMOD")


def elaborate(
    context: Context, extension: ExtensionUse, text: str
) -> tuple[list[str], list[str], list[UnitRegister]]:
    """Gives Verilator's warnings, the mnemonics that the module never accepts, and its registers."""
    folder = context.scratch / f"alone-{extension.name}"
    folder.mkdir()
    contents = (*(path.read_text() for path in _OFFERED), text, socket.socket(extension))
    for name, content in zip(_FILES, contents, strict=True):
        (folder / name).write_text(content)
    warnings = _lint(context, folder, extension)
    _synthesise(context, folder, extension)
    logic = Logic(json.loads((folder / "logic.json").read_bytes())["modules"][socket.TOP])
    refuse(logic.loops())
    refuse([*logic.unfit_storage(), *logic.undriven(), *_seam_problems(logic, extension)])
    refuse(_decoder_problems(folder, extension))
    numbered = enumerate(extension.instructions)
    absent = [each.mnemonic for index, each in numbered if _example(folder, f"accepts{index}") is None]
    if absent and len(absent) == len(extension.instructions):
        raise StepError(f"{extension.module} accepts none of the instructions in extension.toml")
    return warnings, absent, read_registers(folder, extension.name)


def _lint(context: Context, folder: Path, extension: ExtensionUse) -> list[str]:
    options = ["--lint-only", "--no-timing", "-Wno-fatal", *(f"-Wno-{code}" for code in _UNTELLING_WARNINGS)]
    finished = context.run(
        ["verilator", *options, "--unroll-count", "72", "--top-module", socket.TOP, *_FILES],
        cwd=folder,
        check=False,
    )
    errors: list[str] = []
    warnings: list[str] = []
    for message in verilator_messages(finished.output):
        fatal = message.is_error or message.code in _FATAL_WARNINGS
        if not message.text.startswith(socket.FILE):
            (errors if fatal else warnings).append(message.text)
        # A parameter is given as a plain number, whatever its width.
        elif fatal or "port connection" in message.text:
            errors.append(_outside_socket(message.text, extension))
    refuse(errors)
    if finished.status:
        raise StepError(f"Verilator failed on {extension.module}: {finished.output.strip()[-300:]}")
    return [as_the_user_names(each) for each in warnings]


def _outside_socket(message: str, extension: ExtensionUse) -> str:
    misfit = f"{extension.module} does not fit extension.toml and the {extension.seam} seam"
    return re.sub(rf"^{socket.FILE}:\d+", misfit, message)


def _synthesise(context: Context, folder: Path, extension: ExtensionUse) -> None:
    script = [
        f"read_slang -j 1 --ignore-assertions --blackboxed-module {CLOCK_GATE} "
        f"--top {socket.TOP} {' '.join(_FILES)}",
        *LIST_REGISTERS,
        *("proc", "memory_collect", "memory_map", "techmap", "opt_expr -keepdc", "opt_clean"),
        "write_json logic.json",
        *(
            f"tee -q -o {name}.sat sat -ignore_unknown_cells -set {name} 1 -show instr_i "
            f"w:{name} %ci* w:instr_i %u"
            for name in socket.decoder_checks(extension)
        ),
    ]
    (folder / "lint.ys").write_text("\n".join([*script, ""]))
    finished = context.run(
        [sys.executable, "-P", RUN_YOSYS, "lint.ys"], cwd=folder, check=False, name="Yosys"
    )
    if finished.status:
        errors = yosys_errors(finished.output) or [f"Yosys failed on {extension.module}"]
        refuse(_outside_socket(each, extension) for each in errors)


def _seam_problems(logic: Logic, extension: ExtensionUse) -> Iterator[str]:
    """The core closes a loop around either of these paths."""
    if extension.seam == "bus":
        rvalid = logic.ports["bus_o"][-2:-1]
        for _, place in (each for each in logic.origins(rvalid) if each[0] == "bus_i"):
            yield f"{place}: a combinational loop through the core: bus_o.rvalid must come from a register"
        return
    for origin, place in logic.origins(logic.ports["decode_o"]):
        if origin != "instr_i":
            loop = "a combinational loop through the core: " if origin == "req_i" else ""
            yield f"{place}: {loop}decode_o depends on {origin}, but must follow from instr_i alone"


def _decoder_problems(folder: Path, extension: ExtensionUse) -> Iterator[str]:
    if extension.instructions and (word := _example(folder, "stray")) is not None:
        yield f"{extension.module} accepts {word:#010x}, which is none of the instructions in extension.toml"
    for index, each in enumerate(extension.instructions):
        if (word := _example(folder, f"misflags{index}")) is not None:
            flags = "reads_rs1, reads_rs2 and writes_rd"
            yield f"for {each.mnemonic} ({word:#010x}), {flags} of decode_o do not fit `{each.format}`"


def _example(folder: Path, check: str) -> int | None:
    """An instruction word that sets this output of the socket, if the solver found one."""
    report = (folder / f"{check}.sat").read_text()
    if "no model found" in report:
        return None
    found = re.search(r"\\instr_i .* ([01]{32})$", report, re.MULTILINE)
    if found is None:
        raise StepError("Yosys could not compare the decoder with extension.toml")
    return int(found[1], 2)
