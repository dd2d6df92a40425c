"""The steps and metrics of place and route."""

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.metrics import REPLACED_BY_LAYOUT
from ibex_dse.domain.point import Point
from ibex_dse.domain.stages import LAYOUT_KINDS
from ibex_dse.domain.steps.energy import EnergyResult
from ibex_dse.domain.steps.fmax_search import SearchResult
from ibex_dse.domain.steps.layout_stage import StageSpec
from ibex_dse.domain.steps.signoff import LayoutResult
from ibex_dse.domain.steps.synthesise import SynthesiseResult
from ibex_dse.planning.plan import derived, energy
from ibex_dse.planning.plan.builder import PlanBuilder
from ibex_dse.planning.plan.sheet import Sheet
from ibex_dse.planning.plan.titles import layout_title

# The fields of the shared spec that each stage is given.
_READS = {
    "floorplan": {"utilisation"},
    "power_grid": set(),
    "place": {"clock_mhz", "seed"},
    "repair": {"clock_mhz"},
    "clock_tree": {"clock_mhz"},
    "global_route": {"clock_mhz"},
    "detailed_route": {"clock_mhz", "seed"},
    "extract": {"extraction"},
    "signoff": {"clock_mhz"},
}
_ONLY_IN_DETAIL = ("detailed_route", "extract")

# They speak of the netlist before layout.
_SUPERSEDED_FLAGS = ("timing-not-met", "unsized-cells")


def plan(builder: PlanBuilder, catalog: Catalog, point: Point) -> None:
    technology = catalog.technologies[point.technology]
    if not builder.offers("floorplan"):
        raise InputError("layout needs OpenROAD: put it on PATH, or set IBEX_DSE_OPENROAD", "measure")
    if technology.physical is None:
        raise InputError(f"{technology.name} has no physical settings any longer", "technology")
    known = {
        "utilisation": point.utilisation,
        "clock_mhz": point.clock_mhz,
        "seed": point.layout_seed,
        "extraction": technology.extraction,
    }
    read_so_far: set[str] = set()
    before: list[str] = []
    for kind in LAYOUT_KINDS:
        if kind == "fmax_search" or (kind in _ONLY_IN_DETAIL and point.effort != "detailed"):
            continue
        spec = StageSpec(physical=technology.physical, **{name: known[name] for name in _READS[kind]})
        read_so_far |= _READS[kind]
        builder.add(kind, spec, layout_title(catalog, point, read_so_far), ["synthesise", *before])
        before = [kind]
    if point.fmax_search:
        spec = StageSpec(physical=technology.physical, seed=point.layout_seed)
        builder.add(
            "fmax_search",
            spec,
            layout_title(catalog, point, {"seed"}),
            ["synthesise", "timing", "power_grid"],
        )
    if "energy" in point.measure:
        energy.plan(builder, catalog, point, routed=True)


def read(sheet: Sheet, point: Point) -> None:
    """The layout's values replace the estimates all at once, so that no point holds some of each."""
    if not point.fmax_search:
        sheet.miss(["closed_mhz"], "no Fmax search was asked for")
    elif (search := sheet.result("fmax_search", SearchResult)) and search.closed_mhz:
        sheet.put(closed_mhz=search.closed_mhz)
    layout, netlist = sheet.result("signoff", LayoutResult), sheet.result("synthesise", SynthesiseResult)
    checked = "energy" not in point.measure or sheet.result(energy.ROUTED, EnergyResult)
    if layout is None or netlist is None or not checked:
        return
    sheet.estimates = {name: sheet.metrics.pop(name) for name in REPLACED_BY_LAYOUT if name in sheet.metrics}
    sheet.routed, sheet.spread = True, {}
    sheet.resolved["wires"] = None
    sheet.flags = [flag for flag in sheet.flags if flag.code not in _SUPERSEDED_FLAGS]
    sheet.metrics.pop("area_spread_kge", None)
    sheet.miss(["area_spread_kge"], "one netlist is routed: sweep the layout seed to see the noise")
    _read_area(sheet, layout, 1000 * netlist.nand2_um2)
    _read_timing(sheet, point, layout)
    _read_wires(sheet, layout)
    if "energy" in point.measure:
        energy.read(sheet, point, routed=True)
    else:
        sheet.flag(
            "layout-unchecked", "The routed netlist was not simulated, since this technology gives no energy"
        )
    derived.read(sheet, point)


def _read_area(sheet: Sheet, layout: LayoutResult, um2_per_kge: float) -> None:
    blocks = layout.block_area_um2
    area_um2 = round(sum(blocks.values()), 6)
    sheet.put(area_um2=area_um2, area_kge=area_um2 / um2_per_kge, cells=layout.cells)
    sheet.put(die_area_um2=layout.die_area_um2, final_utilisation=layout.utilisation)
    sheet.breakdowns["area_um2_by_block"] = blocks
    sheet.breakdowns["area_kge_by_block"] = {block: area / um2_per_kge for block, area in blocks.items()}


def _read_timing(sheet: Sheet, point: Point, layout: LayoutResult) -> None:
    timing = layout.timing
    sheet.put(fmax_mhz=timing.fmax_mhz, slack_ns=1000 / point.clock_mhz - timing.shortest_period_ns)
    sheet.put(hold_slack_ns=layout.hold_slack_ns)
    sheet.put(clock_buffers=layout.clock_buffers, clock_latency_ns=layout.clock_latency_ns)
    sheet.critical_path = timing.critical_path


def _read_wires(sheet: Sheet, layout: LayoutResult) -> None:
    sheet.put(wirelength_um=layout.wirelength_um, congestion=layout.congestion)
    if layout.rule_violations is None:
        sheet.miss(["rule_violations"], "only detailed routing checks the design rules")
        return
    sheet.put(rule_violations=layout.rule_violations)
    if layout.rule_violations:
        sheet.flag("rule-violations", f"Design rules that the layout breaks: {layout.rule_violations}")
    if layout.antenna_violations:
        sheet.flag("antenna-violations", f"Nets that break an antenna rule: {layout.antenna_violations}")
