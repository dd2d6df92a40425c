"""Builds the simulator of one core."""

import os
import shutil
from pathlib import Path

from ibex_dse import assets
from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.lint import LintResult
from ibex_dse.domain.steps.verilate import VerilateResult, VerilateSpec
from ibex_dse.flow import rtl, tools
from ibex_dse.flow.simulation import register_table
from ibex_dse.flow.simulation.ccache import ccache_environment, ccache_prefix
from ibex_dse.flow.step import Context, StepDefinition

SIMULATOR = "simulator"
_TESTBENCH = assets.asset("hw/sim")

_LARGE_BYTES = 4_000_000
_OPTIONS = (
    *("--cc", "--exe", "--top-module", "dse_sim_top", "-o", SIMULATOR, "-DDSE_PROBES"),
    # The gate-level replay starts from zeros too.
    *("--x-assign", "0", "--x-initial", "0"),
    *("-O3", "--output-split", "0", "--output-split-cfuncs", "2000", "--unroll-count", "72", "--no-timing"),
    *("-Wno-fatal", "-Wno-lint", "-Wno-style", "-CFLAGS", "-std=c++17"),
)
_WAVEFORM_OPTIONS = ("--trace-fst", "--trace-structs", "--no-trace-params", "--timescale", "1ns/1ns")


def verilate(spec: VerilateSpec, context: Context) -> VerilateResult:
    design = rtl.stage_for(context, spec.hardware, context.scratch / "design")
    testbench = Path(shutil.copytree(_TESTBENCH, context.scratch / "sim"))
    registers = context.needs["lint"].result(LintResult).registers if "lint" in context.needs else ()
    kept = register_table.write_configuration(testbench / "registers.vlt", registers, design.files)

    # Paths end up in the generated C++, so only relative ones let the compiler cache find it again.
    def relative(path: Path) -> str:
        return os.path.relpath(path.resolve(), context.scratch.resolve())

    context.run(
        [
            "verilator",
            *_OPTIONS,
            *(_WAVEFORM_OPTIONS if spec.waveform else ()),
            relative(testbench / "schedule.vlt"),
            relative(kept),
            *(f"-D{define}" for define in design.defines),
            *(f"-I{relative(folder)}" for folder in design.include_dirs),
            *map(relative, [*design.files, testbench / "dse_sim_top.sv", *sorted(testbench.glob("*.cc"))]),
        ]
    )
    register_table.write_table(context.scratch / "obj_dir", registers)
    _build(context, quickly=spec.waveform)
    shutil.copy(context.scratch / "obj_dir" / SIMULATOR, context.folder)

    parameters = spec.hardware.parameters
    return VerilateResult(
        bus_ecc=parameters.get("SecureIbex") == "1",
        writeback_stage=parameters.get("WritebackStage") == "1",
        cache_ram_widths=tuple(ram.width for ram in design.rams),
        unit_registers=registers,
    )


def _build(context: Context, *, quickly: bool) -> None:
    """Compiles the model as two files, since Verilator's header costs a second in each of its twenty."""
    folder = context.scratch / "obj_dir"
    generated = sorted(path.name for path in folder.glob("*.cpp"))
    runs_once = [name for name in generated if name.endswith(("__Slow.cpp", "__Syms.cpp"))]
    for unit, names in {"slow": runs_once, "fast": [n for n in generated if n not in runs_once]}.items():
        (folder / f"{unit}.cpp").write_text("".join(f'#include "{name}"\n' for name in names))
    # On a model the size of `opentitan`, -O2 takes far longer to build for a tenth more speed.
    large = sum((folder / name).stat().st_size for name in generated) > _LARGE_BYTES
    level = "-O0" if quickly else "-O1" if large else "-O2"
    made = context.run(
        [
            *("make", "--silent", "-C", folder.name, "-f", "Vdse_sim_top.mk", "VM_PARALLEL_BUILDS=1"),
            *("VM_CLASSES_FAST=fast", "VM_CLASSES_SLOW=slow", "VM_SUPPORT_FAST=", "VM_SUPPORT_SLOW="),
            *(f"OPT_FAST={level}", "OPT_GLOBAL=-O1", f"OBJCACHE={' '.join(ccache_prefix())}"),
        ],
        env=ccache_environment(context),
        check=False,
    )
    if "zlib.h: No such file" in made.output:
        raise StepError("waveforms need zlib's headers: run `sudo apt-get install zlib1g-dev`")
    if made.status:
        errors = [line for line in made.output.splitlines() if "error" in line.lower()]
        raise StepError("\n".join(["building the simulator failed", *errors[:5]]))


STEP = StepDefinition(
    VerilateSpec,
    VerilateResult,
    verilate,
    tools=(tools.IBEX, tools.VERILATOR, tools.HOST_CXX, tools.MAKE),
    files=(_TESTBENCH, *rtl.FILES),
    memory_mb=768,
)
