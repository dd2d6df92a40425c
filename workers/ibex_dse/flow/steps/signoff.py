"""Times and measures a routed design, and writes the files that users download."""

import gzip
import json
import shutil
from typing import Any

from ibex_dse.domain.netlist_files import CRITICAL_PATH, LAYOUT_SPEF, NETLIST_JSON, NETLIST_VERILOG
from ibex_dse.domain.steps.layout_stage import StageSpec
from ibex_dse.domain.steps.signoff import CLOCK_TREE, LAYOUT_DEF, LAYOUT_SDC, PICTURE, LayoutResult
from ibex_dse.domain.steps.synthesise import SynthesiseResult
from ibex_dse.domain.steps.timing import TimingResult
from ibex_dse.flow.gates.netlist import read_netlist
from ibex_dse.flow.layout.blocks import assign_blocks
from ibex_dse.flow.layout.program import OPENROAD
from ibex_dse.flow.layout.signoff import block_areas_um2, read_picture
from ibex_dse.flow.layout.stage import METRICS, Design, Stages, scripts
from ibex_dse.flow.layout.timing import require_timing
from ibex_dse.flow.step import Context, StepDefinition
from ibex_dse.flow.synthesis.bench import SCRIPTS, Bench
from ibex_dse.flow.synthesis.path import path_stages
from ibex_dse.flow.tools import YOSYS


def run(spec: StageSpec, context: Context) -> LayoutResult:
    assert spec.clock_mhz
    stages = Stages(context)
    design = stages.run("signoff", spec, stages.given())
    context.log((design.folder / CRITICAL_PATH).read_text())
    require_timing(design.metrics, spec.clock_mhz)
    for name in (NETLIST_VERILOG, LAYOUT_SDC, CRITICAL_PATH, METRICS):
        shutil.copyfile(design.folder / name, context.folder / name)
    for name in (LAYOUT_DEF, LAYOUT_SPEF):
        plain = (design.folder / name.removesuffix(".gz")).read_bytes()
        (context.folder / name).write_bytes(gzip.compress(plain, compresslevel=4, mtime=0))

    cells = _write_netlist_json(design, stages, context)
    blocks = {name: cell["attributes"]["block"] for name, cell in cells.items()}
    picture = read_picture((design.folder / "boxes.tsv").read_text(), blocks)
    (context.folder / PICTURE).write_text(picture.model_dump_json())
    path = [line.split("\t") for line in (design.folder / "path.tsv").read_text().splitlines()]
    metrics = design.metrics
    detailed = "route__drc_errors" in metrics
    return LayoutResult(
        die_area_um2=metrics["design__die__area"],
        block_area_um2=block_areas_um2(picture),
        cells=metrics["design__instance__count__stdcell"],
        utilisation=round(100 * metrics["design__instance__utilization"], 4),
        wirelength_um=metrics["route__wirelength" if detailed else "global_route__length"],
        timing=TimingResult(
            shortest_period_ns=metrics["timing__shortest_period"],
            critical_path=path_stages([(pin, float(arrival)) for pin, arrival in path], cells),
        ),
        hold_slack_ns=metrics["timing__hold__ws"],
        clock_buffers=len(picture.blocks.get(CLOCK_TREE, ())),
        clock_latency_ns=metrics["clock__latency"],
        congestion=round(100 * metrics["global_route__congestion"], 4),
        rule_violations=metrics.get("route__drc_errors"),
        antenna_violations=metrics.get("antenna__violating__nets") if detailed else None,
    )


def _write_netlist_json(design: Design, stages: Stages, context: Context) -> dict[str, Any]:
    """From the Verilog that users download, so that the activity step checks that. Returns its cells."""
    script = context.scratch / "routed.ys"
    script.write_text(f"read_verilog {design.folder.name}/{NETLIST_VERILOG}\nwrite_json routed.json\n")
    Bench(context).yosys(script.name)
    synthesised = context.needs["synthesise"]
    top = synthesised.result(SynthesiseResult).top
    before = json.loads((synthesised.folder / NETLIST_JSON).read_bytes())["modules"][top]["cells"]
    netlist = read_netlist(context.scratch / "routed.json", (context.scratch / f for f in stages.cells.files))
    blocks = assign_blocks(netlist, {name: cell["attributes"]["block"] for name, cell in before.items()})

    module = json.loads((context.scratch / "routed.json").read_bytes())["modules"][top]
    cells: dict[str, Any] = module["cells"]
    for name, cell in cells.items():
        pins = netlist.library.cells[cell["type"]].pins
        cell["attributes"] = {"block": blocks[name]}
        cell["port_directions"] = {pin: pins[pin].direction for pin in cell["connections"]}
    for wire in module["netnames"].values():
        del wire["attributes"]
    (context.folder / NETLIST_JSON).write_text(json.dumps({"modules": {top: module}}, separators=(",", ":")))
    return cells


STEP = StepDefinition(
    StageSpec,
    LayoutResult,
    run,
    tools=(OPENROAD, YOSYS),
    files=(*scripts("signoff"), SCRIPTS / "run_yosys.py"),
    memory_mb=1000,
)
