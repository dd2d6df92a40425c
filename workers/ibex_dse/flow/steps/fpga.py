"""Maps a core to an FPGA family, and counts what it takes."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.method import METHOD_VERSION
from ibex_dse.domain.steps.fpga import FpgaResult, FpgaSpec
from ibex_dse.flow import rtl
from ibex_dse.flow.step import Context, StepDefinition
from ibex_dse.flow.synthesis.bench import BARRIER, SCRIPTS, Bench
from ibex_dse.flow.tools import IBEX, YOSYS

_SCRIPT, _CLOCK_GATE, _RAM, _OPTIONS = "fpga.ys", "fpga-clock-gate.v", "fpga-ram.sv", "slang.f"

# How much of each resource a primitive takes.
_LOGIC_LUTS = {r"LUT[1-6]|INV": 1}
_MEMORY_LUTS = {
    r"SRL16E|SRLC32E|RAM(32|64)X1S": 1,
    r"RAM(32|64)X1D|RAM128X1S": 2,
    r"RAM(32|64)M|RAM128X1D|RAM256X1S": 4,
}
_FLIP_FLOPS = {r"FD[RSCP]E(_1)?|LD[CP]E": 1}
_DSPS = {r"DSP48E1": 1}
_HALF_BLOCK_RAMS = {r"RAMB18E1": 1, r"RAMB36E1": 2}
_UNCOUNTED = {r"CARRY4|MUXF[78]|BUFG.*|VCC|GND|\$scopeinfo": 0, BARRIER: 0}


def run(spec: FpgaSpec, context: Context) -> FpgaResult:
    bench = Bench(context)
    design = rtl.stage_for(context, spec.hardware, context.scratch / "rtl")
    files = [file for file in design.files if file.stem != "dse_ram_macro"]
    bench.list_sources(replace(design, files=(*files, bench.folder / bench.script(_RAM))))
    bench.script(_CLOCK_GATE)
    bench.script(_OPTIONS)
    bench.yosys(bench.script(_SCRIPT, family=spec.family, top=design.top))
    return count_resources(
        json.loads((bench.folder / "cells.json").read_text())["design"]["num_cells_by_type"]
    )


def count_resources(counts: Mapping[str, int]) -> FpgaResult:
    unknown = set(counts)

    def total(weights: Mapping[str, int]) -> int:
        found = {
            cell: weight for names, weight in weights.items() for cell in counts if re.fullmatch(names, cell)
        }
        unknown.difference_update(found)
        return sum(counts[cell] * weight for cell, weight in found.items())

    total(_UNCOUNTED)
    result = FpgaResult(
        logic_luts=total(_LOGIC_LUTS),
        memory_luts=total(_MEMORY_LUTS),
        flip_flops=total(_FLIP_FLOPS),
        dsps=total(_DSPS),
        block_rams=total(_HALF_BLOCK_RAMS) / 2,
        cell_counts={cell: count for cell, count in counts.items() if not cell.startswith("$")},
        method_version=METHOD_VERSION,
    )
    if unknown:
        raise StepError(f"synthesis left cells that the FPGA does not have: {', '.join(sorted(unknown))}")
    return result


STEP = StepDefinition(
    FpgaSpec,
    FpgaResult,
    run,
    tools=(IBEX, YOSYS),
    files=(*rtl.FILES, *(SCRIPTS / name for name in (_SCRIPT, _CLOCK_GATE, _RAM, _OPTIONS, "run_yosys.py"))),
    memory_mb=800,
)
