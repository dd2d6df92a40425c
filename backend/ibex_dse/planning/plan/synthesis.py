"""The steps and metrics of synthesis."""

from collections.abc import Sequence
from statistics import fmean

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.point import Point
from ibex_dse.domain.steps.fpga import FpgaResult, FpgaSpec
from ibex_dse.domain.steps.synthesise import SynthesiseResult, SynthesiseSpec
from ibex_dse.domain.steps.timing import TimingResult, TimingSpec
from ibex_dse.domain.values import spell
from ibex_dse.planning.cores import hardware
from ibex_dse.planning.plan.builder import PlanBuilder
from ibex_dse.planning.plan.sheet import Sheet
from ibex_dse.planning.plan.titles import core_title, netlist_title
from ibex_dse.planning.plan.vetting import plan_lint

_AREAS = ("area_um2", "area_kge", "area_spread_kge")
_RAM_AREAS = ("sram_area_um2", "cache_ram_area_um2")
_FPGA_METRICS = ("luts", "ffs", "dsps", "brams")

# Up to this share of cells without a known area, the total is still right to about that share.
_MOST_UNSIZED = 0.001


def plan(builder: PlanBuilder, catalog: Catalog, point: Point) -> None:
    technology = catalog.technologies.get(point.technology)
    if technology is None or not technology.installed:
        raise InputError(f"{point.technology} is not installed", "technology")
    core = hardware(catalog, point.ibex)
    lint = plan_lint(builder, catalog, point.ibex)
    if technology.library is None:
        title = f"{core_title(catalog, point.ibex)} on {technology.name}"
        builder.add(
            "fpga", FpgaSpec.model_validate({"hardware": core, "family": technology.name}), title, lint
        )
        return
    for repeat in range(point.repeats):
        spec = SynthesiseSpec(
            hardware=core,
            library=technology.library,
            clock_mhz=point.clock_mhz if point.strategy == "area" else None,
            clock_gating=point.clock_gating,
            perturbation=repeat,
        )
        netlist, label = role_in_repeat("synthesise", repeat), netlist_title(catalog, point, repeat)
        builder.add("synthesise", spec, label, lint, netlist)
        builder.add("timing", TimingSpec(), label, [netlist], role_in_repeat("timing", repeat))


def role_in_repeat(kind: str, repeat: int) -> str:
    return f"{kind}-{repeat + 1}" if repeat else kind


def read(sheet: Sheet, point: Point) -> None:
    """With repeats, area and Fmax are means and slack is the worst, once every repeat has ended."""
    if "fpga" in sheet.outcomes:
        _read_fpga(sheet, point)
        return
    sheet.miss(_FPGA_METRICS, f"{point.technology} is a cell library, not an FPGA")
    repeats = range(point.repeats)
    netlists = [
        found for n in repeats if (found := sheet.result(role_in_repeat("synthesise", n), SynthesiseResult))
    ]
    if netlists:
        wires = netlists[0].wires
        sheet.resolved |= {"method_version": netlists[0].method_version, "wires": wires and wires.origin}
    if len(netlists) == point.repeats:
        _read_area(sheet, netlists)
        _read_ram_area(sheet, point, netlists[0])
    timings = [timed for n in repeats if (timed := sheet.result(role_in_repeat("timing", n), TimingResult))]
    if len(timings) == point.repeats:
        _read_timing(sheet, point, timings)
    if point.memory_energy and point.memory_energy.caveat:
        sheet.flag("mixed-nodes", point.memory_energy.caveat)


def _read_area(sheet: Sheet, netlists: Sequence[SynthesiseResult]) -> None:
    first = netlists[0]
    sheet.put(cells=round(fmean(netlist.cells for netlist in netlists)))
    if unsized := sum(first.cell_counts[cell] for cell in first.unsized_cells):
        cause = (
            f"the library gives no area for {', '.join(first.unsized_cells)} ({unsized:,} of "
            f"{first.cells:,} cells): add the technology again with its LEF file"
        )
        if unsized > _MOST_UNSIZED * first.cells:
            sheet.miss(_AREAS, cause)
            return
        sheet.flag("unsized-cells", f"Area is slightly low, since {cause}")
    um2_per_kge = 1000 * first.nand2_um2
    blocks = {
        block: fmean(netlist.block_area_um2.get(block, 0) for netlist in netlists)
        for block in dict.fromkeys(block for netlist in netlists for block in netlist.block_area_um2)
    }
    sheet.breakdowns["area_um2_by_block"] = blocks
    sheet.breakdowns["area_kge_by_block"] = {block: area / um2_per_kge for block, area in blocks.items()}
    area_um2 = round(sum(blocks.values()), 6)
    sheet.put(area_um2=area_um2, area_kge=area_um2 / um2_per_kge)
    if len(netlists) == 1:
        sheet.miss(["area_spread_kge"], "synthesised once: set repeats to 2 or more to see the noise")
        return
    low, high = min(each.area_um2 for each in netlists), max(each.area_um2 for each in netlists)
    sheet.spread |= {"area_um2": (low, high), "area_kge": (low / um2_per_kge, high / um2_per_kge)}
    sheet.put(area_spread_kge=(high - low) / um2_per_kge)


def _read_ram_area(sheet: Sheet, point: Point, netlist: SynthesiseResult) -> None:
    if point.sram_um2_per_bit is None:
        sheet.miss(_RAM_AREAS, f"{point.technology} states neither its node nor an SRAM area per bit")
        return
    if "memory_bytes" in sheet.metrics:
        sheet.put(sram_area_um2=sheet.metrics["memory_bytes"] * 8 * point.sram_um2_per_bit)
    elif "memory_bytes" in sheet.missing:
        sheet.miss(["sram_area_um2"], sheet.missing["memory_bytes"])
    if not netlist.macros:
        sheet.miss(["cache_ram_area_um2"], "the core has no cache")
        return
    rams = {ram.name: ram.depth * ram.width * point.sram_um2_per_bit for ram in netlist.macros}
    sheet.put(cache_ram_area_um2=sum(rams.values()))
    sheet.breakdowns["cache_ram_area_um2_by_ram"] = rams


def _read_timing(sheet: Sheet, point: Point, timings: Sequence[TimingResult]) -> None:
    worst = max(timings, key=lambda timing: timing.shortest_period_ns)
    slack_ns = 1000 / point.clock_mhz - worst.shortest_period_ns
    sheet.put_mean("fmax_mhz", [timing.fmax_mhz for timing in timings])
    sheet.put(slack_ns=slack_ns)
    sheet.critical_path = worst.critical_path
    if slack_ns < 0:
        sheet.flag(
            "timing-not-met",
            f"The netlist does not meet {spell(point.clock_mhz)} MHz: it reaches {worst.fmax_mhz:.1f} MHz, "
            f"with a slack of {slack_ns:.3f} ns",
        )


def _read_fpga(sheet: Sheet, point: Point) -> None:
    sheet.miss([*_AREAS, *_RAM_AREAS, "cells"], f"{point.technology} is an FPGA: see its LUTs and flip-flops")
    sheet.miss(["fmax_mhz", "slack_ns"], "an FPGA's timing needs its vendor's place and route")
    if (point.strategy, point.clock_gating, point.repeats) != ("area", False, 1):
        sheet.flag("not-for-fpga", "Strategy, clock gating and repeats have no effect on an FPGA")
    if mapped := sheet.result("fpga", FpgaResult):
        sheet.resolved["method_version"] = mapped.method_version
        luts = mapped.logic_luts + mapped.memory_luts
        sheet.put(luts=luts, ffs=mapped.flip_flops, dsps=mapped.dsps, brams=mapped.block_rams)
        sheet.breakdowns["luts_by_use"] = {"logic": mapped.logic_luts, "memory": mapped.memory_luts}
