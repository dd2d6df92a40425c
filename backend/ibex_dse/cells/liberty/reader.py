"""Reads one or more Liberty files into one library."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ibex_dse.cells.liberty.cells import Header, is_standard_cell, read_cell
from ibex_dse.cells.liberty.corner import Corner
from ibex_dse.cells.liberty.includes import whole_files
from ibex_dse.cells.liberty.model import Cell, Library, Units, WireLoad
from ibex_dse.cells.liberty.source import MAX_BYTES, LibertyError
from ibex_dse.cells.liberty.syntax import Group, SyntaxFault, parse
from ibex_dse.cells.liberty.values import number, numbers, read_units

Wanted = Callable[[str, int], bool]
"""Picks cells by name and number of pins."""


def read_library(
    paths: Iterable[Path], *, wanted: Wanted | None = None, max_bytes: int = MAX_BYTES
) -> Library:
    """The files' cells, or just those that are `wanted`, which is quicker. Raises LibertyError."""
    merged: Library | None = None
    origins: dict[str, str] = {}
    corner = Corner()
    for file in whole_files(list(paths), max_bytes):
        try:
            with _collector_paused():
                for group in parse(file.text):
                    library = _library(group, wanted)
                    # A file of pads or of memories may have a supply of its own, and mapping uses none of it.
                    if any(map(is_standard_cell, group.children("cell"))):
                        corner.add(group, library.units, file.path.name)
                    _claim_cells(group, file.path.name, origins)
                    merged = library if merged is None else _merge(merged, library)
        except SyntaxFault as fault:
            raise file.error(fault.offset, fault.cause) from None
    if merged is None:
        raise LibertyError("Liberty", None, "no file was given")
    return replace(merged, voltage_v=corner.voltage_v)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A library is a million objects and no cycle; searching them for one doubles the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _claim_cells(group: Group, file: str, origins: dict[str, str]) -> None:
    cells = group.children("cell")
    if not cells:
        raise SyntaxFault(group.offset, "the library has no cells")
    for cell in cells:
        if cell.name in origins:
            cause = f"cell {cell.name} is already defined in {origins[cell.name]}; give one corner at a time"
            raise SyntaxFault(cell.offset, cause)
        origins[cell.name] = file


def _library(group: Group, wanted: Wanted | None) -> Library:
    units = read_units(group)
    header = Header(
        group,
        units,
        timing_templates={part.name: part for part in group.children("lu_table_template")},
        power_templates={part.name: part for part in group.children("power_lut_template")},
    )
    cells: dict[str, Cell] = {
        part.name: read_cell(part, header)
        for part in group.children("cell")
        if wanted is None or wanted(part.name, len(part.children("pin")))
    }
    wire_loads = {part.name: _wire_load(part, units) for part in group.children("wire_load")}
    default = wire_loads.get(group.text("default_wire_load"))
    return Library(group.name, units, None, cells, wire_loads, default)


def _wire_load(group: Group, units: Units) -> WireLoad:
    lengths: dict[float, float] = {}
    for key, text, offset in group.lists:
        if key == "fanout_length":
            entry = numbers(key, text, offset)
            if len(entry) < 2:
                raise SyntaxFault(offset, "fanout_length needs a fanout and a length")
            lengths[entry[0]] = entry[1]
    capacitance = number(group, "capacitance", units.capacitance_pf) or 0.0
    points = tuple(sorted(point for point in lengths.items() if point[0] > 0))
    return WireLoad(group.name, capacitance, number(group, "slope") or 0.0, points)


def _merge(first: Library, second: Library) -> Library:
    return replace(
        first,
        cells={**first.cells, **second.cells},
        wire_loads={**second.wire_loads, **first.wire_loads},
        default_wire_load=first.default_wire_load or second.default_wire_load,
    )
