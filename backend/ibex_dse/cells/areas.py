"""The area of each cell. Where Liberty and LEF disagree, the LEF's footprint is what a chip pays."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import isclose

from ibex_dse.cells.liberty import Cell, Library
from ibex_dse.cells.roles import delay_ns, is_usable

_ROUNDING = 0.005
"""Liberty areas are often rounded, so one this close to the footprint agrees with it."""

_MOST_INPUTS = 6
# In the open libraries with right areas, a cell has up to 3.2 times the drive of another of its size.
_CLEARLY_LARGER, _FAR_LARGER = 1.5, 4


@dataclass(frozen=True)
class Sized:
    library: Library
    """With the areas that count, and with the doubted cells marked `dont_use`."""
    resized: tuple[str, ...]
    """The cells whose footprint counts in place of an area that Liberty states."""
    doubted: tuple[str, ...]
    """The cells with no footprint, whose Liberty area cannot be true."""


def check_areas(library: Library, footprints: Mapping[str, float]) -> Sized:
    cells = dict(library.cells)
    resized = []
    for name, cell in library.cells.items():
        if footprints.get(name) and not isclose(cell.area, footprints[name], rel_tol=_ROUNDING):
            cells[name] = replace(cell, area=footprints[name])
            if cell.area:
                resized.append(name)
    doubted = [
        cell.name
        for alike in _by_function(cells)
        for cell in alike
        if not footprints.get(cell.name) and _is_too_small(cell, alike)
    ]
    cells |= {name: replace(cells[name], dont_use=True) for name in doubted}
    return Sized(replace(library, cells=cells), tuple(resized), tuple(doubted))


def _by_function(cells: Mapping[str, Cell]) -> list[list[Cell]]:
    groups: dict[tuple[int, int], list[Cell]] = defaultdict(list)
    for cell in cells.values():
        if cell.area and not cell.storage and len(cell.outputs) == 1 and is_usable(cell, ()):
            function = cell.outputs[0].function
            if function and 0 < len(function.names) <= _MOST_INPUTS:
                groups[len(function.names), function.truth_table()].append(cell)
    return list(groups.values())


def _is_too_small(cell: Cell, alike: list[Cell]) -> bool:
    """A gate with several times the transistors of another cannot be as small as every lesser one."""
    sizes = [(other.area, _times_larger(cell, other)) for other in alike]
    lesser = [area for area, times in sizes if times >= _CLEARLY_LARGER]
    return any(times >= _FAR_LARGER for _, times in sizes) and cell.area <= min(lesser)


def _times_larger(cell: Cell, other: Cell) -> float:
    """By the load of its inputs or by the drive of its output, whichever says more."""
    load, resistance = _input_load_pf(other), _drive_ns_per_pf(cell)
    by_load = _input_load_pf(cell) / load if load > 0 else 1
    by_drive = _drive_ns_per_pf(other) / resistance if resistance > 0 else 1
    # A delay cell is weak by design, and not for want of transistors.
    return max(by_load, by_drive) if by_load > 1 else 1


def _input_load_pf(cell: Cell) -> float:
    return sum(pin.capacitance_pf for pin in cell.inputs)


def _drive_ns_per_pf(cell: Cell) -> float:
    return delay_ns(cell, 1) - delay_ns(cell, 0)
