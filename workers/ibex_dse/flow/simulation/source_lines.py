"""The source lines of instructions, from binutils' addr2line."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ibex_dse.flow.simulation.misnamed_files import true_files
from ibex_dse.flow.step import Context

_ADDR2LINE = "riscv64-unknown-elf-addr2line"
_LINE = re.compile(r"(.+):([1-9][0-9]*)(?: \(discriminator [0-9]+\))?")


class Frame(NamedTuple):
    function: str
    file: str
    line: int
    """0 if the debugging information has none."""


def frames(context: Context, elf: Path, addresses: Sequence[int]) -> dict[int, tuple[Frame, ...]]:
    """For each address, its place in the function, and then in each function that is inlined there."""
    if not addresses:
        return {}
    asked, answer = context.scratch / "addresses.txt", context.scratch / "lines.txt"
    asked.write_text("".join(f"{address:#x}\n" for address in addresses))
    options = ("--addresses", "--functions", "--inlines", "--demangle")
    context.run([_ADDR2LINE, *options, "-e", elf, f"@{asked.name}"], stdout=answer, check=False)
    blocks = re.split(r"^0x[0-9a-f]{8}\n", answer.read_text(errors="replace"), flags=re.MULTILINE)[1:]
    if len(blocks) != len(addresses):
        context.log("The debugging information cannot be read, so there are no source lines.")
        blocks = [""] * len(addresses)
    found = {address: _read(block.splitlines()) for address, block in zip(addresses, blocks, strict=True)}
    for address, file in true_files(elf, (each for each in found if found[each])).items():
        *outer, innermost = found[address]
        found[address] = (*outer, innermost._replace(file=file))
    return found


def _read(lines: Sequence[str]) -> tuple[Frame, ...]:
    pairs = zip(lines[::2], map(_LINE.fullmatch, lines[1::2]), strict=False)
    return tuple(Frame(name, at[1], int(at[2])) if at else Frame(name, "", 0) for name, at in pairs)[::-1]
