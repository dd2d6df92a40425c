"""The steps and metrics of energy."""

from collections.abc import Iterable, Mapping, Sequence
from math import hypot
from statistics import fmean

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.domain.point import Point
from ibex_dse.domain.steps import signoff
from ibex_dse.domain.steps.activity import ActivitySpec
from ibex_dse.domain.steps.energy import EnergyParts, EnergyResult, EnergySpec
from ibex_dse.domain.steps.gatesim import GatesimSpec
from ibex_dse.planning.plan import sram
from ibex_dse.planning.plan.builder import PlanBuilder
from ibex_dse.planning.plan.sheet import Sheet
from ibex_dse.planning.plan.synthesis import role_in_repeat
from ibex_dse.planning.plan.titles import activity_title

CLOCK_TREE = "clock tree (estimated)"
ROUTED = "routed-energy"
_ROUTED_ACTIVITY = "routed-activity"


def plan(builder: PlanBuilder, catalog: Catalog, point: Point, *, routed: bool = False) -> None:
    """Glitches depend on the netlist, so every repeated synthesis is measured."""
    assert point.delays
    liberty = catalog.technologies[point.technology].power_liberty
    builder.add("gatesim", GatesimSpec(), "Build the gate-level engine")
    for repeat, (netlist, activity, energy) in enumerate(_roles(point, routed)):
        builder.add(
            "activity",
            ActivitySpec(liberty=liberty, delays=point.delays, seed=repeat),
            activity_title(catalog, point, repeat, routed=routed, clocked=False),
            needs=("verilate", "compile", "simulate", netlist, "gatesim"),
            role=activity,
        )
        builder.add(
            "energy",
            EnergySpec(liberty=liberty, clock_mhz=point.clock_mhz),
            activity_title(catalog, point, repeat, routed=routed, clocked=True),
            needs=(netlist, activity),
            role=energy,
        )


def _roles(point: Point, routed: bool) -> list[Sequence[str]]:
    """Of the netlist, the activity and the energy, for each netlist."""
    if routed:
        return [("signoff", _ROUTED_ACTIVITY, ROUTED)]
    kinds = ("synthesise", "activity", "energy")
    return [[role_in_repeat(kind, repeat) for kind in kinds] for repeat in range(point.repeats)]


def read(sheet: Sheet, point: Point, *, routed: bool = False) -> None:
    """With repeats, every figure is a mean, once they have all ended."""
    results = [
        sheet.result(role, EnergyResult) for *_, role in _roles(point, routed) if role in sheet.outcomes
    ]
    cores = [core for core in results if core]
    if not cores or len(cores) < len(results):
        return
    sheet.energies = cores
    tree = signoff.CLOCK_TREE if routed else CLOCK_TREE
    blocks = [_blocks(core, tree) for core in cores]
    sheet.put_mean("energy_core_nj", [core.total_nj for core in cores])
    sheet.breakdowns["energy_core_nj_by_block"] = _means(_sums(each, "total_nj") for each in blocks)
    by_kind = sheet.breakdowns["energy_core_nj_by_kind"] = _means(_by_kind(core, routed) for core in cores)
    if samples := [core.sampling for core in cores if core.sampling]:
        sheet.put_mean("energy_glitch_nj", [core.glitch_nj for core in cores])
        sheet.put(energy_error_nj=hypot(*(sample.error_nj for sample in samples)) / len(samples))
        sheet.breakdowns["energy_glitch_nj_by_block"] = _means(_sums(each, "glitch_nj") for each in blocks)
    else:
        sheet.miss(["energy_glitch_nj"], "with delays = zero, glitches are not counted")
        sheet.put(energy_error_nj=0.0)
    if memory := sram.read(sheet, point):
        sheet.put_mean("energy_nj", [core.total_nj + sum(memory.values()) for core in cores])
        sheet.breakdowns["energy_nj_by_kind"] = by_kind | memory


def _blocks(core: EnergyResult, tree: str) -> list[tuple[str, EnergyParts]]:
    """A layout may have a block of the clock tree's name already."""
    return [*core.blocks.items(), (tree, core.clock_tree)]


def _sums(blocks: Iterable[tuple[str, EnergyParts]], figure: str) -> dict[str, float]:
    found: dict[str, float] = {}
    for name, parts in blocks:
        found[name] = found.get(name, 0.0) + getattr(parts, figure)
    return found


def _means(breakdowns: Iterable[Mapping[str, float]]) -> dict[str, float]:
    listed = list(breakdowns)
    parts = dict.fromkeys(part for each in listed for part in each)
    return {part: fmean(each.get(part, 0.0) for each in listed) for part in parts}


def _by_kind(core: EnergyResult, routed: bool) -> dict[str, float]:
    blocks = core.blocks.values()
    note = "" if routed else " (estimated)"
    return {
        "internal": sum(block.internal_nj for block in blocks),
        "switching, pins": sum(block.pins_nj for block in blocks),
        f"switching, wires{note}": sum(block.wires_nj for block in blocks),
        signoff.CLOCK_TREE + note: core.clock_tree.total_nj,
        "leakage": sum(block.leakage_nj for block in blocks),
    }
