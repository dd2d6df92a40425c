"""Maps a core to a cell library."""

from collections import Counter, defaultdict
from math import fsum

from ibex_dse.domain.method import METHOD_VERSION
from ibex_dse.domain.netlist_files import NETLIST_JSON, NETLIST_VERILOG
from ibex_dse.domain.steps.synthesise import Macro, SynthesiseResult, SynthesiseSpec
from ibex_dse.flow import rtl
from ibex_dse.flow.step import Context, StepDefinition
from ibex_dse.flow.synthesis.bench import SCRIPTS, Bench
from ibex_dse.flow.synthesis.cells import load_cells
from ibex_dse.flow.synthesis.mapping import map_design
from ibex_dse.flow.synthesis.netlist import write_json, write_verilog
from ibex_dse.flow.tools import IBEX, OPENSTA, YOSYS


def run(spec: SynthesiseSpec, context: Context) -> SynthesiseResult:
    return synthesise(rtl.stage_for(context, spec.hardware, context.scratch / "rtl"), spec, context)


def synthesise(design: rtl.Design, spec: SynthesiseSpec, context: Context) -> SynthesiseResult:
    cells = load_cells(spec.library, context)
    bench = Bench(context)
    bench.script("slang.f")
    mapped = map_design(bench, cells, design, spec)
    write_json(mapped.netlist, context.folder / NETLIST_JSON)
    write_verilog(mapped.netlist, context.folder / NETLIST_VERILOG)

    areas: dict[str, list[float]] = defaultdict(list)
    for cell in mapped.netlist.cells:
        areas[cell.block].append(cells.areas_um2[cell.type])
    blocks = {block: round(fsum(parts), 6) for block, parts in areas.items()}
    counts = Counter(cell.type for cell in mapped.netlist.cells)
    return SynthesiseResult(
        top=design.top,
        block_area_um2=dict(sorted(blocks.items(), key=lambda block: -block[1])),
        nand2_um2=cells.areas_um2[cells.roles.nand2.cell],
        cell_counts=dict(sorted(counts.items())),
        unsized_cells=tuple(sorted(kind for kind in counts if not cells.areas_um2[kind])),
        flip_flops=cells.count("ff", mapped.netlist),
        latches=cells.count("latch", mapped.netlist),
        clock_gates=mapped.clock_gates,
        macros=tuple(Macro(name=ram.name, depth=ram.depth, width=ram.width) for ram in design.rams),
        roles=cells.roles.names(),
        recipe=mapped.recipe,
        wires=cells.wires,
        method_version=METHOD_VERSION,
    )


STEP = StepDefinition(
    SynthesiseSpec,
    SynthesiseResult,
    run,
    tools=(IBEX, YOSYS, OPENSTA),
    files=(*rtl.FILES, *(path for path in sorted(SCRIPTS.glob("*.*")) if not path.name.startswith("fpga"))),
    memory_mb=800,
)
