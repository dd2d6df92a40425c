"""The silicon side of a sweep: technologies, clocks, synthesis settings, and what can be measured on them."""

from itertools import product
from typing import Any, get_args

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.technologies import memory_energy
from ibex_dse.domain.algorithm import Algorithm
from ibex_dse.domain.axes import LAYOUT_AXES
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.measure import Measure
from ibex_dse.domain.names import resolve
from ibex_dse.domain.study import Sweep
from ibex_dse.domain.technology import Technology
from ibex_dse.planning.combinations import combinations

DEFAULT_MEASURE: tuple[Measure, ...] = ("cycles", "area", "energy")


def wants_layout(sweep: Sweep) -> bool:
    return "layout" in (sweep.measure or ())


def not_asked_for(kind: Measure) -> str:
    return f"{kind} was not among the measurements asked for"


def targets(catalog: Catalog, sweep: Sweep, algorithm: Algorithm, operation: str) -> list[dict[str, Any]]:
    """The fields of a point that these axes decide, for each of their combinations."""
    found = []
    for name in sweep.technology or [catalog.default_technology]:
        technology = catalog.technologies[resolve(name, catalog.technologies, "technology", "technology")]
        measure, unmeasured = _measurable(sweep, algorithm, operation, technology)
        for settings, memory, layout in product(
            combinations(sweep, "technology", technology),
            sweep.memory_energy or [None],
            _layouts(sweep, technology),
        ):
            energy = memory_energy(technology, memory, settings["sram_kib"]) if "energy" in measure else None
            found.append(
                {
                    "technology": technology.name,
                    "library_version": technology.version,
                    "sram_um2_per_bit": technology.sram_um2_per_bit,
                    "memory_energy": energy,
                    "sram_stated": energy is not None and sweep.sram_kib is not None,
                    "measure": measure,
                    "unmeasured": unmeasured,
                    **settings,
                    **layout,
                }
            )
    return found


def _layouts(sweep: Sweep, technology: Technology) -> list[dict[str, Any]]:
    if not wants_layout(sweep):
        for axis in LAYOUT_AXES.values():
            if getattr(sweep, axis.key) != axis.in_sweep(axis.default):
                raise InputError(f"{axis.key} is for a layout: name layout among the measurements", axis.key)
        return [dict.fromkeys(LAYOUT_AXES)]
    if technology.physical is None:
        why = "is an FPGA" if technology.kind == "fpga" else "has no physical settings"
        advice = "use nangate45, sky130hd or ihp-sg13g2, or add a technology with --physical"
        raise InputError(f"{technology.name} {why}, so OpenROAD cannot lay it out: {advice}", "technology")
    if "detailed" in sweep.effort and technology.extraction is None:
        raise InputError(f"{technology.name} has no extraction rules, which detailed routing needs", "effort")
    return combinations(sweep, "layout", technology)


def _measurable(
    sweep: Sweep, algorithm: Algorithm, operation: str, technology: Technology
) -> tuple[tuple[Measure, ...], dict[Measure, str]]:
    """Every point is simulated, since none may report unchecked; energy needs the netlist; and a
    layout's netlist is checked by measuring its energy."""
    wanted = {"cycles", *(sweep.measure or DEFAULT_MEASURE)}
    if "layout" in wanted:
        wanted.add("energy")
    if "energy" in wanted:
        wanted.add("area")
    if "area" in wanted and not technology.installed:
        message = f"{technology.name} is not installed: run `{technology.remedy}`"
        raise InputError(message, "technology")
    kinds: tuple[Measure, ...] = get_args(Measure)
    absent = {kind: not_asked_for(kind) for kind in kinds if kind not in wanted}
    if "energy" in wanted and technology.no_energy:
        absent["energy"] = technology.no_energy
    elif algorithm.operations[operation].energy_on_request and sweep.measure is None:
        which = f" for {operation}" if len(algorithm.operations) > 1 else ""
        absent["energy"] = f"{algorithm.title}'s energy is opt-in{which}: name energy among the measurements"
    return tuple(kind for kind in kinds if kind not in absent), absent
