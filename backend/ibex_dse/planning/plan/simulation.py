"""Cycles, traffic and memory: build the simulator and the firmware, run the call, and check it."""

from collections.abc import Mapping, Sequence

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.domain import encodings
from ibex_dse.domain.algorithm import Implementation, Procedure
from ibex_dse.domain.core import Core
from ibex_dse.domain.extension import Extension
from ibex_dse.domain.point import Point
from ibex_dse.domain.steps.compile import CompileResult, CompileSpec
from ibex_dse.domain.steps.kat import KatSpec
from ibex_dse.domain.steps.simulate import OwnCheck, SimulateResult, SimulateSpec
from ibex_dse.domain.steps.trace import TraceSpec
from ibex_dse.domain.steps.verilate import VerilateSpec
from ibex_dse.domain.values import Scalar
from ibex_dse.domain.workload import Workload
from ibex_dse.planning.cores import core_settings, hardware
from ibex_dse.planning.plan import firmware_flags, memory, timing_check
from ibex_dse.planning.plan.builder import PlanBuilder
from ibex_dse.planning.plan.sheet import Sheet
from ibex_dse.planning.plan.titles import build_title, call_title, core_title, firmware_title
from ibex_dse.planning.plan.vetting import plan_lint, plan_operands

_RV32B = {
    "none": (),
    "balanced": ("zba", "zbb", "zbs"),
    "otearlgrey": ("zba", "zbb", "zbc", "zbs"),
    "full": ("zba", "zbb", "zbc", "zbs"),
}


def plan(builder: PlanBuilder, catalog: Catalog, point: Point) -> None:
    lint = plan_lint(builder, catalog, point.ibex)
    builder.add("verilate", verilate_spec(catalog, point.ibex), _simulator_title(catalog, point), lint)
    operands = plan_operands(builder, catalog, point.ibex)
    _plan_build(builder, catalog, point)
    call = simulate_spec(catalog, point)
    checks = [*_plan_known_answers(builder, catalog, point, call), *_plan_reference(builder, catalog, point)]
    builder.add(
        "simulate", call, _run_title(catalog, point), needs=["verilate", "compile", *operands, *checks]
    )


def _plan_known_answers(
    builder: PlanBuilder, catalog: Catalog, point: Point, call: SimulateSpec
) -> list[str]:
    file = _implementation(catalog, point).known_answers.get(point.operation)
    if file is None:
        return []
    bare = call.model_copy(update={"workload": Workload(), "settings": {}, "timing_check": 0})
    title = f"{firmware_title(catalog, point)}, known answers, on {_simulator_title(catalog, point)}"
    spec = KatSpec(call=bare, operation=point.operation, file=file)
    builder.add("kat", spec, title, needs=["verilate", "compile"])
    return ["kat"]


def _plan_reference(builder: PlanBuilder, catalog: Catalog, point: Point) -> list[str]:
    reference = _implementation(catalog, point).reference
    if reference is None or _procedure(catalog, point).program:
        return []
    builder.add("reference", reference, f"the reference of {point.algorithm}")
    return ["reference"]


def _implementation(catalog: Catalog, point: Point) -> Implementation:
    return catalog.algorithms[point.algorithm].implementations[point.implementation]


def _procedure(catalog: Catalog, point: Point) -> Procedure:
    own = _implementation(catalog, point).procedures.get(point.operation)
    return own or catalog.algorithms[point.algorithm].operations[point.operation].procedure


def plan_trace(
    builder: PlanBuilder, catalog: Catalog, point: Point, first_cycle: int = 0, cycles: int = 20_000
) -> None:
    """The waveform and the instruction trace. It needs no `simulate`, so a failed point can be traced."""
    model = verilate_spec(catalog, point.ibex).model_copy(update={"waveform": True})
    builder.add(
        "verilate",
        model,
        f"{_simulator_title(catalog, point)}, with waveforms",
        plan_lint(builder, catalog, point.ibex),
    )
    _plan_build(builder, catalog, point)
    call = simulate_spec(catalog, point).model_copy(update={"timing_check": 0})
    spec = TraceSpec(call=call, first_cycle=first_cycle, cycles=cycles)
    title = f"{_run_title(catalog, point)}, cycles {first_cycle:,} to {first_cycle + cycles:,}"
    builder.add(
        "trace", spec, title, needs=["verilate", "compile", *_plan_reference(builder, catalog, point)]
    )


def _plan_build(builder: PlanBuilder, catalog: Catalog, point: Point) -> None:
    spec = compile_spec(catalog, point)
    builder.add("compile", spec, build_title(catalog, point, spec.march))


def _simulator_title(catalog: Catalog, point: Point) -> str:
    return core_title(catalog, point.ibex, simulated=True)


def _run_title(catalog: Catalog, point: Point) -> str:
    return f"{call_title(catalog, point)}, on {core_title(catalog, point.ibex, simulated=True, running=True)}"


def verilate_spec(catalog: Catalog, core: Core) -> VerilateSpec:
    # Verilator cannot run the latch register file, and its flip-flop twin takes the same cycles.
    twin = {"RegFile": "ff"} if core_settings(catalog, core)["RegFile"] == "latch" else {}
    return VerilateSpec(hardware=hardware(catalog, core, **twin))


def compile_spec(catalog: Catalog, point: Point) -> CompileSpec:
    assert point.optimisation and point.compressed is not None
    settings = core_settings(catalog, point.ibex)
    algorithm = catalog.algorithms[point.algorithm]
    implementation = algorithm.implementations[point.implementation]
    needed = [catalog.extensions[name].use(settings) for name in implementation.extensions]
    available = [catalog.extensions[name] for name in (*point.extensions, *implementation.extensions)]
    options = {name.upper(): value for name, value in point.options.items()}
    return CompileSpec(
        sources=implementation.sources,
        headers=implementation.headers,
        include_dirs=implementation.include_dirs
        or (f"firmware/algorithms/{algorithm.family}/{implementation.name}",),
        ibex_sources=implementation.ibex_sources,
        # The algorithm's macros belong to our own interface, and could clash with a package's.
        defines=({} if implementation.procedures else algorithm.defines) | implementation.defines | options,
        flags=implementation.flags,
        optimisation=point.optimisation,
        march=march(settings, point.compressed, available),
        mabi="ilp32e" if settings["RV32E"] else "ilp32",
        extensions=tuple(use.model_copy(update={"sources": ()}) for use in needed),
        procedure=_procedure(catalog, point),
        uploaded=implementation.uploaded,
        listed=implementation.listed,
    )


def march(settings: Mapping[str, Scalar], compressed: bool, extensions: Sequence[Extension]) -> str:
    """All that the core has and GCC knows, so the compiler may use an extension by itself."""
    letters = "e" if settings["RV32E"] else "i"
    standard = {each.march for each in extensions if each.march}
    instructions = [instruction for each in extensions for instruction in each.instructions]
    multiplies = encodings.has_multiplies(instructions)
    if settings["RV32M"] != "none" or (multiplies and encodings.has_divides(instructions)):
        letters += "m"
    elif multiplies:
        standard.add("zmmul")
    if compressed:
        letters += "c"
    named = sorted({*standard, *_RV32B[str(settings["RV32B"])]})
    return "_".join([f"rv32{letters}", "zicsr", "zifencei", *named])


def simulate_spec(catalog: Catalog, point: Point) -> SimulateSpec:
    settings = core_settings(catalog, point.ibex)
    operation = catalog.algorithms[point.algorithm].operations[point.operation]
    implementation = _implementation(catalog, point)
    own = OwnCheck(operation=point.operation, known_answers=implementation.known_answers.get(point.operation))
    return SimulateSpec(
        algorithm=point.algorithm,
        procedure=_procedure(catalog, point),
        own_check=own if point.operation in implementation.procedures and not operation.model else None,
        model=operation.model,
        message_from=operation.message_from,
        workload=point.data.model_copy(update={"alignment": point.alignment}),
        settings={name: settings[name] for name, each in catalog.parameters.items() if each.scope == "run"},
        timing_check=point.timing_check,
        secrets=timing_check.secrets_of(point.operation),
        cycle_limit=implementation.cycle_limit,
        uploaded=implementation.uploaded,
    )


def read(sheet: Sheet, point: Point) -> None:
    firmware = sheet.result("compile", CompileResult)
    run = sheet.result("simulate", SimulateResult)
    if firmware is None or run is None:
        return
    sheet.verification = run.verification
    sheet.output_hex = run.output_hex
    sheet.put(
        cycles=run.cycles,
        instructions=run.instructions,
        fetched_bytes=run.fetched_bytes,
        loaded_bytes=run.loaded_bytes,
        stored_bytes=run.stored_bytes,
    )
    if run.setup_cycles is not None:
        sheet.put(setup_cycles=run.setup_cycles)
    else:
        sheet.miss(
            ["setup_cycles"], "not counted for a prebuilt program, nor in results of an earlier method"
        )
    memory.read(sheet, firmware, run)
    if point.algorithm == "coremark":
        sheet.put(coremark_per_mhz=point.data.rounds * 1e6 / run.cycles)
    else:
        sheet.miss(["coremark_per_mhz"], "only coremark has this score")
    _read_profile(sheet, run)
    memory.read_parts(sheet, firmware, run)
    firmware_flags.read(sheet, firmware, run)
    _read_flags(sheet, run)


def _read_profile(sheet: Sheet, run: SimulateResult) -> None:
    profile = run.profile
    parts: dict[str, Mapping[str, int]] = {
        "cycles_by_function": {share.name: share.cycles for share in profile.functions},
        "calls_by_function": {share.name: share.calls for share in profile.functions},
        "cycles_by_phase": {share.name: share.cycles for share in profile.phases},
        "instructions_by_function": {share.name: share.instructions for share in profile.functions},
        "instructions_by_phase": {share.name: share.instructions for share in profile.phases},
        "calls_by_phase": {share.name: share.calls for share in profile.phases},
        "cycles_by_cause": {"retire": run.instructions} | profile.stalls,
        "instructions_by_class": profile.classes,
        "instructions_by_mnemonic": profile.mnemonics,
    }
    sheet.breakdowns |= {name: dict(values) for name, values in parts.items()}
    sheet.call_tree = profile.call_tree
    if profile.inclusive:
        sheet.breakdowns["inclusive_cycles_by_function"] = dict(profile.inclusive)


def _read_flags(sheet: Sheet, run: SimulateResult) -> None:
    if run.verification == "unverified":
        sheet.flag("unverified", "Nothing was there to check this output against")
    if run.verification == "self-checked":
        sheet.flag("self-checked", "The program checks its own result; no reference model does")
    if run.refused:
        sheet.flag("tag-refused", "The firmware refused the tag, so there is no output")
    timing_check.read(sheet, run)
