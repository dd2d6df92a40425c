"""Runs firmware on the RTL: thousands of inputs in one process, or any bare program."""

import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.core import Hardware
from ibex_dse.domain.steps.verilate import VerilateSpec
from ibex_dse.domain.study_file import validate_study
from ibex_dse.flow import cache, toolchain
from ibex_dse.flow.local import run_steps
from ibex_dse.flow.process import Limits
from ibex_dse.flow.simulation import faults, gcc, reference
from ibex_dse.flow.simulation.bench import Bench
from ibex_dse.flow.simulation.intrinsics import write_headers
from ibex_dse.flow.simulation.memory_map import Span
from ibex_dse.flow.simulation.outcome import Run
from ibex_dse.flow.simulation.program import Program, read_program
from ibex_dse.flow.simulation.testbench import Job, Options, run_jobs
from ibex_dse.flow.step import Context
from ibex_dse.planning.cores import make_core
from ibex_dse.planning.expand import expand
from ibex_dse.planning.plan import builds, simulation
from ibex_dse.planning.plan.builder import PlanBuilder

_BARE_SCRIPT = """
ENTRY(_start)
SECTIONS {
  .vectors 0x100000 : { KEEP(*(.vectors)) }
  .text MAX(., 0x100080) : { KEEP(*(.text.start)) KEEP(*(.text .text.*)) }
  .rodata : { KEEP(*(.rodata* .srodata*)) }
  .data : { KEEP(*(.data* .sdata*)) }
  .bss : { KEEP(*(.bss* .sbss* COMMON)) }
}
"""


@contextmanager
def scratch_context(settings, needs=None):
    with tempfile.TemporaryDirectory() as name, Path(name, "log").open("a+b", buffering=0) as log:
        folder = Path(name).resolve()
        yield Context(folder, folder, needs or {}, settings, Limits(7200, 4096), log)


def build_steps(settings, **specs):
    """`build_steps(settings, verilate=spec)` gives each kind's `Built`."""
    builder = PlanBuilder({kind: toolchain.step_versions(kind) for kind in specs})
    for kind, spec in specs.items():
        builder.add(kind, spec, kind)
    outcomes = run_steps(builder.steps.values(), settings, jobs=1)
    errors = [outcome.error for outcome in outcomes.values() if outcome.status != "done"]
    assert not errors, errors[0]
    return {kind: cache.load(CacheLayout(settings.cache), step.key) for kind, step in builder.steps.items()}


def one_point(settings, **sweep):
    study = validate_study({"sweep": [{"measure": "cycles", **sweep}]})
    (point,) = expand(load_catalog(settings), study).points
    return point


def check_calls(settings, cases, **sweep):
    """Makes one call for each case, and asserts that each gives the right answer and has no fault.

    `sweep` names one point as a study would. A case is an `Inputs`, which the model answers, or a pair of
    `Inputs` and the expected output, where None is a tag that must be refused. Gives each call's `Called`.
    """
    catalog = load_catalog(settings)
    point = one_point(settings, **sweep)
    spec = simulation.simulate_spec(catalog, point)
    built = build_steps(
        settings,
        verilate=simulation.verilate_spec(catalog, point.ibex),
        compile=builds.compile_spec(catalog, point),
    )
    cases = [reference.Case(*c) if isinstance(c, tuple) else reference.make_case(spec, c) for c in cases]
    assert cases
    with scratch_context(settings) as context:
        calls = Bench(context, built["verilate"], built["compile"], spec).call(cases)
    failures = [(index, call.problem) for index, call in enumerate(calls) if call.problem]
    assert not failures, (
        f"{len(failures)} of {len(calls)} calls of {point.algorithm}/{point.implementation} "
        f"{point.operation} failed, first case {failures[0][0]}: {failures[0][1]}\n{cases[failures[0][0]]}"
    )
    return calls


def simulator(settings, core="small", extensions=(), **parameters):
    """`core` is a preset's name or a `Hardware`."""
    if isinstance(core, Hardware):
        return build_steps(settings, verilate=VerilateSpec(hardware=core))["verilate"]
    catalog = load_catalog(settings)
    spec = simulation.verilate_spec(catalog, make_core(catalog, core, extensions, parameters))
    return build_steps(settings, verilate=spec)["verilate"]


def assemble(settings, source, elf, march="rv32imc_zicsr_zifencei", extensions=(), flags=(), script=None):
    """Builds bare assembly whose `_start` is at 0x100080, after an optional `.vectors` section.

    `dse.h` is on the path, and so is `<ext/NAME.h>` for each of `extensions`, which are `ExtensionUse`s.
    """
    with scratch_context(settings) as context:
        gcc.copy_support(context)
        write_headers(extensions, context.scratch / gcc.GENERATED)
        (context.scratch / "program.S").write_text(source)
        (context.scratch / "bare.ld").write_text(script or _BARE_SCRIPT)
        compiler = gcc.Gcc(context, march, "ilp32e" if march.startswith("rv32e") else "ilp32")
        compiler.link([compiler.compile("program.S", flags)], elf, script="bare.ld")
    return elf


@dataclass(frozen=True)
class Ran:
    run: Run
    program: Program
    problem: str | None


def run_elf(settings, verilated, elf, read=(), cycle_limit=10_000_000, check=True, **options):
    """Runs a program until it halts. `options` are those of the testbench's `Options`.

    Each of `read` is (start, end or size): a start is a symbol or an address, an end is a symbol.
    """
    program = read_program(elf)
    spans = []
    for first, second in read:
        start = program.addresses[first] if isinstance(first, str) else first
        spans.append(Span(start, program.addresses[second] - start if isinstance(second, str) else second))
    with scratch_context(settings) as context:
        (run,) = run_jobs(context, verilated, program, Options(cycle_limit, **options), [Job(reads=spans)])
    problem = faults.describe(run, program, {})
    assert not (check and problem), problem
    return Ran(run, program, problem)
