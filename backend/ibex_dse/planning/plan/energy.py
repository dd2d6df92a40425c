"""The steps and metrics of energy."""

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.domain.point import Point
from ibex_dse.domain.steps import signoff
from ibex_dse.domain.steps.activity import ROUTED_ACTIVITY, ActivitySpec
from ibex_dse.domain.steps.energy import EnergyResult, EnergySpec
from ibex_dse.domain.steps.gatesim import GatesimSpec
from ibex_dse.domain.steps.simulate import SimulateResult
from ibex_dse.domain.technology import MemoryEnergy
from ibex_dse.planning.plan.builder import PlanBuilder
from ibex_dse.planning.plan.sheet import Sheet

CLOCK_TREE = "clock tree (estimated)"
ROUTED = "routed-energy"
_NJ_PER_FJ = 1e-6


def plan(builder: PlanBuilder, catalog: Catalog, point: Point, *, routed: bool = False) -> None:
    technology = catalog.technologies[point.technology]
    builder.add("gatesim", GatesimSpec(), "Build the gate-level engine")
    call = f"{point.algorithm} ({point.workload}) on {point.ibex.label}, {point.technology}"
    if routed:
        netlist, activity, energy = "signoff", ROUTED_ACTIVITY, ROUTED
        activity_title, energy_title = f"Routed activity of {call}", f"Routed energy of {call}"
    else:
        netlist, activity, energy = "synthesise", "activity", "energy"
        activity_title, energy_title = f"Activity of {call}", f"Energy of {call}"
    builder.add(
        "activity",
        ActivitySpec(liberty=technology.power_liberty),
        activity_title,
        needs=("verilate", "compile", "simulate", netlist, "gatesim"),
        role=activity,
    )
    builder.add(
        "energy",
        EnergySpec(liberty=technology.power_liberty, clock_mhz=point.clock_mhz),
        energy_title,
        needs=(netlist, activity),
        role=energy,
    )


def read(sheet: Sheet, point: Point, *, routed: bool = False) -> None:
    core = sheet.result(ROUTED if routed else "energy", EnergyResult)
    call = sheet.result("simulate", SimulateResult)
    if core is None or call is None:
        return
    sheet.put(energy_core_nj=core.total_nj, energy_core_correlated_nj=core.total_nj + core.correlation_nj)
    by_block = {name: block.total_nj for name, block in core.blocks.items()}
    tree = signoff.CLOCK_TREE if routed else CLOCK_TREE
    by_block[tree] = by_block.get(tree, 0) + core.clock_tree.total_nj
    sheet.breakdowns["energy_core_nj_by_block"] = by_block
    by_kind = sheet.breakdowns["energy_core_nj_by_kind"] = _by_kind(core, routed)

    if point.memory_energy is None:
        reason = f"{point.technology} has no memory energy; choose or give one"
        sheet.miss(["energy_imem_nj", "energy_dmem_nj", "energy_nj"], reason)
        return
    memory = point.memory_energy
    fetches = _memory_nj(memory, 8 * call.fetched_bytes, 0)
    cache = _memory_nj(memory, call.cache_read_bits, call.cache_written_bits)
    data = _memory_nj(memory, 8 * call.loaded_bytes, 8 * call.stored_bytes)
    sheet.put(
        energy_imem_nj=fetches + cache, energy_dmem_nj=data, energy_nj=core.total_nj + fetches + cache + data
    )
    sheet.breakdowns["energy_nj_by_kind"] = by_kind | {
        "instruction memory": fetches + cache,
        "data memory": data,
    }
    if cache:
        sheet.breakdowns["energy_imem_nj_by_memory"] = {"fetches": fetches, "cache RAMs": cache}


def _by_kind(core: EnergyResult, routed: bool) -> dict[str, float]:
    blocks = core.blocks.values()
    note = "" if routed else " (estimated)"
    wires = {f"switching, wires{note}": sum(block.wires_nj for block in blocks)}
    return {
        "internal": sum(block.internal_nj for block in blocks),
        "switching, pins": sum(block.pins_nj for block in blocks),
        **(wires if routed or core.wire_load else {}),
        signoff.CLOCK_TREE + note: core.clock_tree.total_nj,
        "leakage": sum(block.leakage_nj for block in blocks),
    }


def _memory_nj(memory: MemoryEnergy, read_bits: int, written_bits: int) -> float:
    return (read_bits * memory.read_fj_per_bit + written_bits * memory.write_fj_per_bit) * _NJ_PER_FJ
