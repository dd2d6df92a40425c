"""RTL to library cells: Yosys up to simple gates, then ABC, harder and harder until the clock is met."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.synthesise import SynthesiseSpec
from ibex_dse.flow.rtl import Design
from ibex_dse.flow.synthesis.abc_library import abc_liberty
from ibex_dse.flow.synthesis.bench import BARRIER, Bench
from ibex_dse.flow.synthesis.cells import Cells
from ibex_dse.flow.synthesis.clocks import build_clock_gates, place
from ibex_dse.flow.synthesis.fanout import buffer_wide_nets, tie_constants
from ibex_dse.flow.synthesis.generic import CLOCK_GATE, RAM_MACRO, read_generic
from ibex_dse.flow.synthesis.logic import Logic, cut_logic, splice, write_blif
from ibex_dse.flow.synthesis.netlist import Netlist, write_verilog
from ibex_dse.flow.synthesis.sta import analyse
from ibex_dse.flow.synthesis.storage_library import STORAGE_LIBERTY, storage_liberty

_FEWEST_GATED = 4
"""Fewer registers than this on one enable keep their multiplexers."""


@dataclass(frozen=True)
class Recipe:
    name: str
    """Its ABC script is map-NAME.abc."""
    adders: str
    """An option of Yosys's `synth`; its default is Brent-Kung."""


RECIPES = (
    Recipe("compact", ""),
    Recipe("balanced", ""),
    Recipe("quick", ""),
    Recipe("fast", "-extra-map +/choices/sklansky.v"),
)
"""From the smallest to the fastest."""


@dataclass(frozen=True)
class Mapped:
    recipe: str
    netlist: Netlist
    clock_gates: int
    shortest_period_ns: float


def map_design(bench: Bench, cells: Cells, design: Design, spec: SynthesiseSpec) -> Mapped:
    """The first netlist that meets the clock, or else the fastest."""
    tried: list[Mapped] = []
    for mapped in _attempts(bench, cells, design, spec, RECIPES if spec.clock_mhz else RECIPES[-2:]):
        tried.append(mapped)
        bench.context.log(f"Recipe {mapped.recipe} reaches {1000 / mapped.shortest_period_ns:.1f} MHz")
        if spec.clock_mhz and mapped.shortest_period_ns <= 1000 / spec.clock_mhz:
            break
    return min(tried, key=lambda mapped: mapped.shortest_period_ns)


def _attempts(
    bench: Bench, cells: Cells, design: Design, spec: SynthesiseSpec, recipes: Sequence[Recipe]
) -> Iterator[Mapped]:
    """One finished, timed netlist for each recipe, made only when asked for."""
    adders: str | None = None
    for recipe in recipes:
        if recipe.adders != adders:
            adders = recipe.adders
            generic = _generic(bench, cells, design, adders, spec.clock_gating)
            clock_gates = build_clock_gates(generic, cells.roles)
            _build_barriers(generic, cells)
            logic = cut_logic(generic, spec.perturbation)
            write_blif(logic, bench.folder / "logic.blif")
            _abc(bench, bench.script("optimise.abc"), "logic.aig")
        netlist = _map(bench, cells, generic, logic, recipe)
        latches = cells.count("latch", netlist)
        write_verilog(netlist, bench.folder / "trial.v")
        timing = analyse(bench, cells, "trial.v", netlist.name, latches)
        yield Mapped(recipe.name, netlist, clock_gates, timing.shortest_period_ns)


def _generic(bench: Bench, cells: Cells, design: Design, adders: str, clock_gating: bool) -> Netlist:
    bench.list_sources(design)
    (bench.folder / STORAGE_LIBERTY).write_text(storage_liberty(cells.library, cells.forbidden))
    gating = f"clockgate -pos {CLOCK_GATE} en_i:clk_i:clk_o -tie_lo test_en_i -min_net_size {_FEWEST_GATED}"
    script = bench.script(
        "generic.ys",
        top=design.top,
        black_boxes=f"--blackboxed-module {CLOCK_GATE} --blackboxed-module {RAM_MACRO}",
        adders=adders,
        clock_gating=gating if clock_gating else "",
        liberty=STORAGE_LIBERTY,
    )
    bench.yosys(script)
    return read_generic(bench.folder / "generic.json", design, cells.library)


def _build_barriers(netlist: Netlist, cells: Cells) -> None:
    """Each becomes a buffer of the library, which ABC is not shown."""
    for index, cell in enumerate(netlist.cells):
        if cell.type == BARRIER:
            inputs, output = (cell.inputs["in_i"],), cell.outputs["out_o"]
            netlist.cells[index] = place(cells.roles.buffer, cell.block, inputs, output, cell.source)


def _map(bench: Bench, cells: Cells, generic: Netlist, logic: Logic, recipe: Recipe) -> Netlist:
    # Most of ABC's outputs end in one register pin, or only mark a block's border.
    load_ff = cells.pin_load_pf * 1000
    (bench.folder / "constraints.abc").write_text(
        f"set_driving_cell {cells.roles.buffer.cell}\nset_load {load_ff:.4f}\n"
    )
    (bench.folder / "logic.lib").write_text(abc_liberty(cells.library, cells.forbidden, cells.wires))
    mapping = bench.script(f"map-{recipe.name}.abc")
    _abc(bench, bench.script("map.abc", mapping=mapping), "mapped.blif")
    netlist = splice(generic, logic, bench.folder / "mapped.blif", cells.library)
    buffer_wide_nets(netlist, cells.roles)
    tie_constants(netlist, cells.roles)
    return netlist


def _abc(bench: Bench, script: str, product: str) -> None:
    pyosys = find_spec("pyosys")
    if pyosys is None or pyosys.origin is None:
        raise StepError("Yosys is not installed; run `ibex-dse doctor`")
    (bench.folder / product).unlink(missing_ok=True)
    bench.context.run([Path(pyosys.origin).parent / "yosys-abc", "-s", "-f", script], name="ABC")
    # ABC exits with 0 after most errors.
    if not (bench.folder / product).exists():
        raise StepError(f"ABC stopped in {script}; its log has the cause")
