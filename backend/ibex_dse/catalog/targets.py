"""The silicon side of a sweep: technologies, clocks, synthesis settings, and what can be measured on them."""

from itertools import product
from math import prod
from typing import Any, get_args

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.technologies import memory_energy
from ibex_dse.domain.algorithm import Algorithm
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.names import resolve
from ibex_dse.domain.point import Measure
from ibex_dse.domain.study import LayoutAxes, Sweep
from ibex_dse.domain.technology import Technology

DEFAULT_MEASURE: tuple[Measure, ...] = ("cycles", "area", "energy")


def count_targets(sweep: Sweep) -> int:
    axes = (sweep.technology, sweep.clock_mhz, sweep.strategy, sweep.clock_gating, sweep.sram_kib)
    layout = (sweep.utilisation, sweep.effort, sweep.layout_seed) if wants_layout(sweep) else ()
    return prod(len(axis or (None,)) for axis in (*axes, sweep.memory_energy, *layout))


def wants_layout(sweep: Sweep) -> bool:
    return "layout" in (sweep.measure or ())


def targets(catalog: Catalog, sweep: Sweep, algorithm: Algorithm) -> list[dict[str, Any]]:
    """The fields of a point that these axes decide, for each of their combinations."""
    found = []
    for name in sweep.technology or [catalog.default_technology]:
        technology = catalog.technologies[resolve(name, catalog.technologies, "technology", "technology")]
        measure, unmeasured = _measurable(sweep, algorithm, technology)
        for clock, strategy, gating, sram_kib, memory, layout in product(
            sweep.clock_mhz or [technology.clock_mhz],
            sweep.strategy,
            sweep.clock_gating,
            sweep.sram_kib,
            sweep.memory_energy or [None],
            _layouts(sweep, technology),
        ):
            energy = memory_energy(technology, memory, sram_kib) if "energy" in measure else None
            found.append(
                {
                    "technology": technology.name,
                    "clock_mhz": clock,
                    "strategy": strategy,
                    "clock_gating": gating,
                    "repeats": sweep.repeats,
                    "sram_kib": sram_kib,
                    "sram_um2_per_bit": technology.sram_um2_per_bit,
                    "memory_energy": energy,
                    "measure": measure,
                    "unmeasured": unmeasured,
                    **layout,
                }
            )
    return found


def _layouts(sweep: Sweep, technology: Technology) -> list[dict[str, Any]]:
    if not wants_layout(sweep):
        for name, field in LayoutAxes.model_fields.items():
            if getattr(sweep, name) != field.default:
                raise InputError(f"{name} is for a layout: name layout among the measurements", name)
        return [{}]
    if technology.physical is None:
        why = "is an FPGA" if technology.kind == "fpga" else "has no physical settings"
        advice = "use nangate45, sky130hd or ihp-sg13g2, or add a technology with --physical"
        raise InputError(f"{technology.name} {why}, so OpenROAD cannot lay it out: {advice}", "technology")
    if "detailed" in sweep.effort and technology.extraction is None:
        raise InputError(f"{technology.name} has no extraction rules, which detailed routing needs", "effort")
    return [
        {"utilisation": utilisation, "effort": effort, "layout_seed": seed, "fmax_search": sweep.fmax_search}
        for utilisation, effort, seed in product(
            sweep.utilisation or [technology.physical.utilisation], sweep.effort, sweep.layout_seed
        )
    ]


def _measurable(
    sweep: Sweep, algorithm: Algorithm, technology: Technology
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
    absent = {
        kind: f"{kind} was not among the measurements asked for" for kind in kinds if kind not in wanted
    }
    if "energy" in wanted and technology.no_energy:
        absent["energy"] = technology.no_energy
    elif algorithm.name == "coremark" and sweep.measure is None:
        absent["energy"] = "CoreMark's energy is opt-in: name energy among the measurements"
    return tuple(kind for kind in kinds if kind not in absent), absent
