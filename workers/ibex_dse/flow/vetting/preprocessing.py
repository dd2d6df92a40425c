"""Finds the text that the tools will really read of each uploaded file.

Verilator carries macros from one file to the next, and defines its own. Yosys starts each file afresh. So
the core is preprocessed three times: as each of the two sees it, and without the uploads.
"""

import os
import re
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from ibex_dse import assets
from ibex_dse.domain.errors import StepError
from ibex_dse.flow.rtl import Design
from ibex_dse.flow.step import Context
from ibex_dse.flow.vetting.messages import refuse, verilator_messages

TESTBENCH = assets.asset("hw/sim/dse_sim_top.sv")

_LINE = re.compile(r'`line (\d+) "([^"\\]*)" [012]\s*')
_TOKEN = re.compile(r'"""|"(?:\\.|[^"\\])*"|/\*.*?\*/|/[*/]|[`$]\w*|[A-Za-z_]\w*|\S', re.ASCII)
_VERILATORS_OWN = (
    "VERILATOR verilator verilator3 VERILATOR_TIMING SYSTEMVERILOG systemc_clock coverage_block_off"
)
_AS_YOSYS = "".join(
    [
        "`undefineall\n",
        *(f"`undef {name}\n" for name in [*_VERILATORS_OWN.split(), "DSE_PROBES"]),
        *(f"`define {name} 1\n" for name in ("YOSYS", "__slang__", "__slang_major__", "__slang_minor__")),
    ]
)


class Token(NamedTuple):
    text: str
    place: str
    """`file:line`"""


def tokens(text: str) -> Iterator[Token]:
    file, number = "", 1
    for line in text.split("\n"):
        if moved := _LINE.fullmatch(line):
            file, number = moved[2], int(moved[1])
            continue
        yield from (Token(each, f"{file}:{number}") for each in _TOKEN.findall(line))
        number += 1


def preprocess(context: Context, design: Design, uploaded: Sequence[Path]) -> dict[Path, str]:
    """The text of every file of the core, once it is known to be the same for simulation and synthesis."""
    testbench = context.scratch / TESTBENCH.name
    testbench.write_bytes(TESTBENCH.read_bytes())
    files = [*design.files, testbench]
    simulated = _expand(context, design, files)
    synthesised = _expand(context, design, uploaded, before_each=_AS_YOSYS)
    advice = "test no macro that a tool or another file defines, and keep declarations in a package"
    refuse(
        f"{token.place}: simulation and synthesis would read different text here: {advice}"
        for token in _differences(synthesised, simulated)
    )
    ours = _expand(context, design, [file for file in files if file not in uploaded])
    refuse(
        f"a macro of the upload changes the core's own {Path(token.place).name}: rename it"
        for token in _differences(ours, simulated)
    )
    return simulated


def _differences(some: Mapping[Path, str], others: Mapping[Path, str]) -> Iterator[Token]:
    """The first token that differs in each file."""
    for file, text in some.items():
        if text == others[file]:
            continue
        for ours, theirs in zip_longest(tokens(text), tokens(others[file])):
            if ours is None or theirs is None or ours.text != theirs.text:
                yield min(filter(None, (ours, theirs)), key=_line_order)
                break


def _line_order(token: Token) -> tuple[int, str]:
    """Places are `file:line`, and within a file a shorter line number is an earlier one."""
    return len(token.place), token.place


def _expand(
    context: Context, design: Design, files: Iterable[Path], before_each: str = ""
) -> dict[Path, str]:
    def relative(path: Path) -> str:
        return os.path.relpath(path.resolve(), context.scratch.resolve())

    # No upload can guess this word, so none can pass its text off as another file's.
    boundary, files = f"dse_{secrets.token_hex(16)}", list(files)
    arguments = []
    for number, file in enumerate(files):
        (context.scratch / f"boundary{number}.sv").write_text(f"{before_each}{boundary}\n")
        arguments += [f"boundary{number}.sv", relative(file)]
    output = context.scratch / "expanded.txt"
    finished = context.run(
        [
            *("verilator", "-E", "--no-timing", "-Wno-fatal", "-DDSE_PROBES"),
            *(f"-D{define}" for define in design.defines),
            *(f"-I{relative(folder)}" for folder in design.include_dirs),
            *arguments,
        ],
        stdout=output,
        check=False,
    )
    if finished.status:
        refuse(each.text for each in verilator_messages(finished.output) if each.is_error)
    parts = output.read_text(errors="replace").split(boundary)[1:]
    if finished.status or len(parts) != len(files):
        raise StepError("the sources cannot be preprocessed: is a comment, `ifdef or macro left open?")
    return dict(zip(files, parts, strict=True))
