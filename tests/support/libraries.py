"""Variations on the osu018 Liberty file, as labs might have them."""

import re
from pathlib import Path

OSU_LIBERTY = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib")
OSU_LEF = OSU_LIBERTY.with_suffix(".lef")


def without_groups(text, opening):
    """Drops each group whose first line matches `opening`."""
    while match := re.search(rf"{opening}[^{{]*\{{", text):
        depth = 1
        for brace in re.compile("[{}]").finditer(text, match.end()):
            depth += 1 if brace.group() == "{" else -1
            if not depth:
                text = text[: match.start()] + text[brace.end() :]
                break
    return text


def without_cells(text, names):
    return without_groups(text, rf"\bcell \((?:{names})\)")


def split_in_two(folder):
    """The registers and the NAND gates in one file, and the rest in another."""
    text, some = OSU_LIBERTY.read_text(), r"DFF\w+|LATCH|NAND\w+"
    first, second = folder / "some cells.lib", folder / "other.lib"
    first.write_text(without_cells(text, rf"(?!{some})\w+").replace("osu018_stdcells", "some"))
    second.write_text(without_cells(text, some))
    return first, second
