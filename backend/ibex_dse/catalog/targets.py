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
from ibex_dse.domain.study import Sweep
from ibex_dse.domain.technology import Technology

DEFAULT_MEASURE: tuple[Measure, ...] = ("cycles", "area", "energy")


def count_targets(sweep: Sweep) -> int:
    axes = (sweep.technology, sweep.clock_mhz, sweep.strategy, sweep.clock_gating, sweep.sram_kib)
    return prod(len(axis or (None,)) for axis in (*axes, sweep.memory_energy))


def targets(catalog: Catalog, sweep: Sweep, algorithm: Algorithm) -> list[dict[str, Any]]:
    """The fields of a point that these axes decide, for each of their combinations."""
    found = []
    for name in sweep.technology or [catalog.default_technology]:
        technology = catalog.technologies[resolve(name, catalog.technologies, "technology", "technology")]
        measure, unmeasured = _measurable(sweep, algorithm, technology)
        for clock, strategy, gating, sram_kib, memory in product(
            sweep.clock_mhz or [technology.clock_mhz],
            sweep.strategy,
            sweep.clock_gating,
            sweep.sram_kib,
            sweep.memory_energy or [None],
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
                }
            )
    return found


def _measurable(
    sweep: Sweep, algorithm: Algorithm, technology: Technology
) -> tuple[tuple[Measure, ...], dict[Measure, str]]:
    """Every point is simulated, since none may report unchecked; and energy needs the netlist."""
    wanted = {"cycles", *(sweep.measure or DEFAULT_MEASURE)}
    if "layout" in wanted:
        raise InputError("layout needs place and route with OpenROAD, which this version lacks", "measure")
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
