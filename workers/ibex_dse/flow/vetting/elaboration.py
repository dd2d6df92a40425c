"""Elaborates one extension alone, with Verilator and with Yosys, and holds it to the rules of its seam."""

import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.extension import Encoding, ExtensionUse
from ibex_dse.domain.unit_register import UnitRegister
from ibex_dse.domain.values import Source
from ibex_dse.flow.rtl.staging import RTL
from ibex_dse.flow.rtl.uploads import renamed
from ibex_dse.flow.step import Context, Finished
from ibex_dse.flow.vetting import socket
from ibex_dse.flow.vetting.constructs import refused_constructs
from ibex_dse.flow.vetting.formula_proof import WRITE_WORDS, judge_formulas
from ibex_dse.flow.vetting.logic import CLOCK_GATE, Logic
from ibex_dse.flow.vetting.messages import as_the_user_names, verilator_messages, yosys_errors
from ibex_dse.flow.vetting.plain_text import read_upload
from ibex_dse.flow.vetting.reading.job import Answer
from ibex_dse.flow.vetting.registers import LIST_REGISTERS, read_registers

_SCRIPTS = Path(__file__).parents[1] / "synthesis/scripts"
RUN_YOSYS, SLANG_OPTIONS = _SCRIPTS / "run_yosys.py", _SCRIPTS / "slang.f"

_OFFERED = (RTL / "dse_ext_pkg.sv", RTL / f"prim/{CLOCK_GATE}.sv")
_UPLOAD = "upload.sv"
_FILES = (*(path.name for path in _OFFERED), _UPLOAD, socket.FILE)
_CONFLICT = re.compile(r"multiple conflicting drivers for \w+\.\\(\S+?)(?: \[\d+\])?:$", re.MULTILINE)
_FATAL_WARNINGS = {"SELRANGE", "COMBDLY"}
# Verilator takes a vector that feeds its own next bit for a loop. The netlist shows the real loops,
# latches and conflicts, and the reader has found the open inputs that matter.
_UNTELLING_WARNINGS = ("UNOPTFLAT", "LATCH", "MULTIDRIVEN", "PINMISSING")


@dataclass
class Verdict:
    text: str = ""
    """What the tools that build the core will read."""
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    switched_off: list[str] = field(default_factory=list)
    """The mnemonics that the module never accepts."""
    registers: list[UnitRegister] = field(default_factory=list)


def elaborate(
    context: Context, extension: ExtensionUse, files: Mapping[str, Source], formulas: Sequence[Encoding]
) -> Verdict:
    """Each check runs if the text lets it, whatever the others found."""
    folder = context.scratch / f"alone-{extension.name}"
    folder.mkdir()
    for path in _OFFERED:
        (folder / path.name).write_text(path.read_text())
    (folder / socket.FILE).write_text(socket.socket(renamed(extension)))
    read = read_upload(context, folder, extension, files, [name for name in _FILES if name != _UPLOAD])
    verdict = Verdict(read.text, [*read.errors, *read.refusals], read.warnings)
    if not read.errors:
        verdict.problems += refused_constructs(read.text)
        (folder / _UPLOAD).write_text(read.text)
        _lint(context, folder, extension, verdict)
        if errors := _synthesise(context, folder, extension):
            verdict.problems += errors
        else:
            _judge_logic(folder, extension, read, verdict)
            verdict.registers = read_registers(folder, extension.name)
    if formulas and not verdict.problems:
        _prove(context, folder, formulas, verdict)
    verdict.problems = [
        as_the_user_names(_outside_socket(each, extension), read.names) for each in verdict.problems
    ]
    verdict.warnings = [as_the_user_names(each, read.names) for each in verdict.warnings]
    return verdict


def _lint(context: Context, folder: Path, extension: ExtensionUse, verdict: Verdict) -> None:
    options = ["--lint-only", "--no-timing", "-Wno-fatal", *(f"-Wno-{code}" for code in _UNTELLING_WARNINGS)]
    finished = context.run(
        ["verilator", *options, "--unroll-count", "72", "--top-module", socket.TOP, *_FILES],
        cwd=folder,
        check=False,
    )
    errors: list[str] = []
    for message in verilator_messages(finished.output):
        in_socket = message.text.startswith(socket.FILE)
        # A parameter is given as a plain number, whatever its width.
        if (
            message.is_error
            or message.code in _FATAL_WARNINGS
            or (in_socket and "port connection" in message.text)
        ):
            errors.append(message.text)
        elif not in_socket:
            verdict.warnings.append(message.text)
    if finished.status and not errors:
        errors.append(f"Verilator failed on {extension.module}: {finished.output.strip()[-300:]}")
    verdict.problems += errors


def _judge_logic(folder: Path, extension: ExtensionUse, read: Answer, verdict: Verdict) -> None:
    logic = Logic(json.loads((folder / "logic.json").read_bytes())["modules"][socket.TOP])
    shared = _CONFLICT.findall((folder / "drivers.txt").read_text())
    verdict.problems += (
        logic.driven_twice(name) for name in dict.fromkeys(shared) if name not in read.counters
    )
    seam = list(_seam_problems(logic, extension))
    verdict.problems += [
        *logic.loops(),
        *logic.unfit_storage(),
        *logic.never_reset(read.preset),
        *logic.undriven(),
        *seam,
    ]
    # The solver's answers mean nothing for a decoder that is no function of the word.
    if seam:
        return
    verdict.problems += _decoder_problems(folder, extension)
    numbered = enumerate(extension.instructions)
    absent = [each.mnemonic for index, each in numbered if _example(folder, f"accepts{index}") is None]
    if absent and len(absent) == len(extension.instructions):
        verdict.problems.append(f"{extension.module} accepts none of the instructions in extension.toml")
    verdict.switched_off = absent


def _prove(context: Context, folder: Path, formulas: Sequence[Encoding], verdict: Verdict) -> None:
    if absent := [each.mnemonic for each in formulas if each.mnemonic in verdict.switched_off]:
        verdict.problems.append(
            f"{absent[0]} has a formula, so firmware would use it, but it is switched off"
        )
    elif verdict.registers:
        verdict.warnings.append("the unit has registers, so its formulas are tested, and not proved")
    else:
        _run_yosys(context, folder, WRITE_WORDS, check=True)
        problems, warnings = judge_formulas(context, folder, formulas)
        verdict.problems += problems
        verdict.warnings += warnings


def _outside_socket(message: str, extension: ExtensionUse) -> str:
    misfit = f"{extension.module} does not fit extension.toml and the {extension.seam} seam"
    return re.sub(rf"^{socket.FILE}:\d+", misfit, message)


def _synthesise(context: Context, folder: Path, extension: ExtensionUse) -> list[str]:
    """Gives Yosys's errors."""
    script = [
        *LIST_REGISTERS,
        *("proc", "tee -q -o drivers.txt check"),
        *("memory_collect", "memory_map", "techmap", "opt_expr -keepdc", "opt_clean"),
        "write_json logic.json",
        *(
            f"tee -q -o {name}.sat sat -ignore_unknown_cells -set {name} 1 -show instr_i "
            f"w:{name} %ci* w:instr_i %u"
            for name in socket.decoder_checks(extension)
        ),
    ]
    finished = _run_yosys(context, folder, script, check=False)
    if not finished.status:
        return []
    return yosys_errors(finished.output) or [f"Yosys failed on {extension.module}"]


def _run_yosys(context: Context, folder: Path, commands: Sequence[str], *, check: bool) -> Finished:
    """On the extension in its socket."""
    (folder / SLANG_OPTIONS.name).write_text(SLANG_OPTIONS.read_text())
    read = (
        f"read_slang -j 1 -f {SLANG_OPTIONS.name} --ignore-assertions --blackboxed-module {CLOCK_GATE} "
        f"--top {socket.TOP} {' '.join(_FILES)}"
    )
    (folder / "lint.ys").write_text("\n".join([read, *commands, ""]))
    return context.run([sys.executable, "-P", RUN_YOSYS, "lint.ys"], cwd=folder, check=check, name="Yosys")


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
