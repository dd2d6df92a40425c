"""Checks that a lab's files make a usable technology, and works out what they do not state."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import floor, log10
from pathlib import Path

from ibex_dse.catalog.technologies.wires import wire_fits
from ibex_dse.cells.areas import Sized, check_areas
from ibex_dse.cells.lef import cell_areas, is_lef
from ibex_dse.cells.liberty import LibertyError, Library, read_library, read_text
from ibex_dse.cells.roles import ROLE_NAMES, RoleError, Roles, delay_ns, infer_roles, is_usable
from ibex_dse.cells.wires import model_without_a_fit
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.names import resolve

# The critical path of `small` is 70 to 150 NAND2 delays long, each NAND driving four others.
_NAND_DELAYS_PER_CYCLE = 150
_MOST_CELLS_NAMED = 40


@dataclass(frozen=True)
class Findings:
    sized: Sized
    roles: Roles
    clock_mhz: float
    voltage_v: float | None
    no_energy: str | None
    notes: list[str]


def inspect(
    liberty: Sequence[Path],
    power_liberty: Sequence[Path],
    lef: Sequence[Path],
    chosen: Mapping[str, str],
    dont_use: Sequence[str],
    max_bytes: int,
) -> Findings:
    as_stated = _read(liberty, max_bytes, "liberty")
    power = _read(power_liberty, max_bytes, "power_liberty") if power_liberty else as_stated
    sized = check_areas(as_stated, _lef_areas(lef, max_bytes))
    library = sized.library
    if not library.has_timing:
        raise InputError(f"{_names(liberty)}: no cell has delay tables, which mapping needs", "liberty")
    try:
        chosen = {resolve(role, ROLE_NAMES, "role", "cells"): cell for role, cell in chosen.items()}
        roles = infer_roles(library, chosen, dont_use)
    except RoleError as error:
        raise InputError(f"{_names(liberty)}: {error}", "liberty") from None
    nand2 = library.cells[roles.nand2.cell]
    if not nand2.area:
        raise InputError(f"{_names(liberty)}: {nand2.name} has no area, which mapping needs", "liberty")

    used = {name for name, cell in library.cells.items() if is_usable(cell, dont_use) and cell.outputs}
    used |= set(roles.names().values())
    if absent := sorted(used - set(power.cells)):
        cause = (
            f"{_names(power_liberty)} lacks {len(absent)} of the cells that mapping may use: {_some(absent)}"
        )
        raise InputError(cause, "power_liberty")
    no_energy = _why_no_energy(power, _names(power_liberty or liberty))
    notes = [f"It gives area and timing but no energy: {no_energy}."] if no_energy else []
    if unsized := sorted(name for name in used if not library.cells[name].area):
        notes.append(f"No area is given for {_some(unsized)}: add the cells' LEF file to count them.")
    notes += _area_notes(as_stated, sized)
    if not roles.clock_gate and (gates := [name for name, cell in library.cells.items() if cell.clock_gate]):
        notes.append(
            f"Clock gates are built of a latch and an AND gate, since none of {_some(gates)} is a usable "
            "latch-based gate for rising edges with an enable that is active high."
        )
    wires = model_without_a_fit(library, nand2.area, list(wire_fits().values()))
    notes.append(f"Its wires are estimated: {wires.origin}.")
    period_ns = _NAND_DELAYS_PER_CYCLE * delay_ns(nand2, 4 * nand2.inputs[0].capacitance_pf)
    clock_mhz = _round_down(1000 / period_ns)
    return Findings(sized, roles, clock_mhz, power.voltage_v, no_energy, notes)


def _area_notes(as_stated: Library, sized: Sized) -> list[str]:
    notes = []
    if sized.resized:
        cells = [
            f"{name} {sized.library.cells[name].area:g} (not {as_stated.cells[name].area:g})"
            for name in sized.resized
        ]
        notes.append(
            "Some Liberty areas differ from the footprints in the LEF file, and the footprints count. "
            f"In µm²: {_some(cells, _MOST_CELLS_NAMED)}."
        )
    if sized.doubted:
        notes.append(
            "Some cells are left out, since Liberty makes them no larger than far weaker ones: "
            f"{_some(sized.doubted, _MOST_CELLS_NAMED)}. Add the cells' LEF file to use them."
        )
    return notes


def _read(paths: Sequence[Path], max_bytes: int, field: str) -> Library:
    try:
        return read_library(paths, max_bytes=max_bytes)
    except LibertyError as error:
        raise InputError(str(error), field) from None


def _lef_areas(paths: Sequence[Path], max_bytes: int) -> dict[str, float]:
    areas: dict[str, float] = {}
    for path in paths:
        try:
            text = read_text(path, max_bytes)
        except LibertyError as error:
            raise InputError(str(error).replace("Liberty", "LEF"), "lef") from None
        if not is_lef(text):
            raise InputError(f"{path.name}: not a LEF file: it has no MACRO, LAYER or SITE", "lef")
        areas |= cell_areas(text)
    return areas


def _why_no_energy(power: Library, files: str) -> str | None:
    if not power.has_power:
        return f"{files} has no internal_power tables"
    return None if power.voltage_v else f"{files} states no supply voltage"


def _round_down(value: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    decade = 10.0 ** floor(log10(value))
    return max(step * decade for step in (1, 2, 5) if step * decade <= value)


def _names(paths: Sequence[Path]) -> str:
    return ", ".join(path.name for path in paths)


def _some(names: Sequence[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (" and others" if len(names) > most else "")
