"""Times a netlist: its shortest clock period, and the path that sets it."""

import json
import shutil

from ibex_dse.domain.netlist_files import CRITICAL_PATH, NETLIST_JSON, NETLIST_VERILOG
from ibex_dse.domain.steps.synthesise import SynthesiseResult, SynthesiseSpec
from ibex_dse.domain.steps.timing import TimingResult, TimingSpec
from ibex_dse.flow.step import Context, StepDefinition
from ibex_dse.flow.synthesis.bench import SCRIPTS, Bench
from ibex_dse.flow.synthesis.cells import load_cells
from ibex_dse.flow.synthesis.path import path_stages
from ibex_dse.flow.synthesis.sta import analyse
from ibex_dse.flow.tools import OPENSTA


def run(spec: TimingSpec, context: Context) -> TimingResult:
    (built,) = context.needs.values()
    netlist = built.result(SynthesiseResult)
    cells = load_cells(built.spec(SynthesiseSpec).library, context)
    shutil.copyfile(built.folder / NETLIST_VERILOG, context.scratch / NETLIST_VERILOG)
    timing = analyse(Bench(context), cells, NETLIST_VERILOG, netlist.top, netlist.latches)
    shutil.copyfile(context.scratch / CRITICAL_PATH, context.folder / CRITICAL_PATH)

    instances = json.loads((built.folder / NETLIST_JSON).read_bytes())["modules"][netlist.top]["cells"]
    stages = path_stages(timing.path, instances)
    return TimingResult(shortest_period_ns=timing.shortest_period_ns, critical_path=stages)


STEP = StepDefinition(TimingSpec, TimingResult, run, tools=(OPENSTA,), files=(SCRIPTS / "timing.tcl",))
