"""Code whose source file binutils 2.40 gets wrong.

A line table starts in its file 1. DWARF 5 added a file 0, the one that was compiled, and binutils starts in
that. The two differ where a header holds the first function. Our own builds have DWARF 4, so this is for
prebuilt programs and the libraries.
"""

import posixpath
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from elftools.dwarf.lineprogram import LineProgram

from ibex_dse.flow.simulation.dwarf import read_dwarf


def true_files(path: Path, addresses: Iterable[int]) -> dict[int, str]:
    """For those of the addresses that may be misnamed."""
    ordered = sorted(addresses)
    try:
        return {
            address: file
            for table, file in _affected_tables(path)
            for start, end in _in_file_1(table)
            for address in ordered[bisect_left(ordered, start) : bisect_left(ordered, end)]
        }
    except Exception:  # damaged, which does not keep the program from running
        return {}


def _affected_tables(path: Path) -> Iterator[tuple[LineProgram, str]]:
    dwarf = read_dwarf(path)
    for unit in dwarf.iter_CUs():
        table = dwarf.line_program_for_CU(unit) if unit["version"] >= 5 else None
        has_both = table and table["version"] >= 5 and len(table["file_entry"]) > 1
        if table and has_both and _name(table, 1) != _name(table, 0):
            yield table, _name(table, 1)


def _name(table: LineProgram, number: int) -> str:
    entry, folders = table["file_entry"][number], table["include_directory"]
    folder = posixpath.join(folders[0], folders[entry.dir_index]) if entry.dir_index else folders[0]
    name: str = posixpath.join(folder, entry.name).decode(errors="replace")
    return name


def _in_file_1(table: LineProgram) -> Iterator[tuple[int, int]]:
    rows = (each.state for each in table.get_entries() if each.state)
    for row, following in pairwise(rows):
        if row.file == 1 and not row.end_sequence:
            yield row.address, following.address
