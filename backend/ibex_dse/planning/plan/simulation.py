"""Cycles, traffic and memory: build the simulator and the firmware, run the call, and check it."""

from collections.abc import Mapping

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.domain.core import Core
from ibex_dse.domain.point import Point
from ibex_dse.domain.steps.choose import ChooseSpec
from ibex_dse.domain.steps.compile import CompileResult
from ibex_dse.domain.steps.kat import KatSpec
from ibex_dse.domain.steps.simulate import OwnCheck, SimulateResult, SimulateSpec
from ibex_dse.domain.steps.suggest import SuggestSpec
from ibex_dse.domain.steps.trace import TraceSpec
from ibex_dse.domain.steps.verilate import VerilateSpec
from ibex_dse.domain.workload import Workload
from ibex_dse.planning.cores import core_settings, hardware
from ibex_dse.planning.plan import builds, firmware_flags, memory, timing_check
from ibex_dse.planning.plan.builder import PlanBuilder
from ibex_dse.planning.plan.builds import implementation_of, procedure_of
from ibex_dse.planning.plan.sheet import Sheet
from ibex_dse.planning.plan.titles import call_title, core_title, firmware_title
from ibex_dse.planning.plan.vetting import plan_lint, plan_operands


def plan(builder: PlanBuilder, catalog: Catalog, point: Point, chosen_on: Point | None = None) -> None:
    """If there are builds to choose from, the call of `chosen_on` decides, or else the point's own."""
    _plan_simulator(builder, catalog, point)
    operands = plan_operands(builder, catalog, point.ibex)
    reference = _plan_reference(builder, catalog, point)
    _plan_firmware(builder, catalog, chosen_on or point, [*operands, *reference])
    checks = [*_plan_known_answers(builder, catalog, point), *reference]
    needs = ["verilate", "compile", *operands, *checks]
    builder.add("simulate", simulate_spec(catalog, point), _run_title(catalog, point), needs=needs)


def _plan_simulator(builder: PlanBuilder, catalog: Catalog, point: Point) -> None:
    lint = plan_lint(builder, catalog, point.ibex)
    builder.add("verilate", verilate_spec(catalog, point.ibex), _simulator_title(catalog, point), lint)


def _plan_firmware(builder: PlanBuilder, catalog: Catalog, point: Point, checks: list[str]) -> None:
    """Adds the role `compile`: a build, or the choice among several."""
    goal = builds.goal(catalog, point)
    if goal is None:
        builds.plan_one(builder, catalog, point)
        return
    candidates = builds.plan_candidates(builder, catalog, point, goal)
    point = point.model_copy(update={"timing_check": 0})
    spec = ChooseSpec(
        goal=goal,
        candidates=tuple(candidates),
        call=simulate_spec(catalog, point),
        known_answers=_known_answers(catalog, point),
        extensions=next(iter(candidates.values())).extensions,
    )
    needs = ["verilate", *checks, *candidates]
    builder.add("choose", spec, _run_title(catalog, point), needs, role="compile")


def _plan_known_answers(builder: PlanBuilder, catalog: Catalog, point: Point) -> list[str]:
    """A build that was chosen has passed them already."""
    spec = _known_answers(catalog, point)
    if spec is None or builds.goal(catalog, point):
        return []
    title = f"{firmware_title(catalog, point)}, known answers, on {_simulator_title(catalog, point)}"
    # Only the reference can tell which random bytes an entry's seed stands for.
    reference = _plan_reference(builder, catalog, point) if spec.call.procedure.adapter == "pqc" else []
    builder.add("kat", spec, title, needs=["verilate", "compile", *reference])
    return ["kat"]


def _known_answers(catalog: Catalog, point: Point) -> KatSpec | None:
    file = implementation_of(catalog, point).known_answers.get(point.operation)
    if file is None:
        return None
    bare = {"workload": Workload(), "settings": {}, "timing_check": 0}
    return KatSpec(
        call=simulate_spec(catalog, point).model_copy(update=bare), operation=point.operation, file=file
    )


def _plan_reference(builder: PlanBuilder, catalog: Catalog, point: Point) -> list[str]:
    reference = implementation_of(catalog, point).reference
    if reference is None or procedure_of(catalog, point).program:
        return []
    builder.add("reference", reference, f"the reference of {point.algorithm}")
    return ["reference"]


def plan_trace(
    builder: PlanBuilder, catalog: Catalog, point: Point, first_cycle: int = 0, cycles: int = 20_000
) -> None:
    """The waveform and the instruction trace. It needs no `simulate`, so a failed point can be traced."""
    if builds.goal(catalog, point):
        # The same steps as the point's own, and so the same winner.
        _plan_simulator(builder, catalog, point)
        checks = [*plan_operands(builder, catalog, point.ibex), *_plan_reference(builder, catalog, point)]
        _plan_firmware(builder, catalog, point, checks)
        builder.steps["choosing"] = builder.steps.pop("verilate")
    else:
        builds.plan_one(builder, catalog, point)
    model = verilate_spec(catalog, point.ibex).model_copy(update={"waveform": True})
    title = f"{_simulator_title(catalog, point)}, with waveforms"
    builder.add("verilate", model, title, plan_lint(builder, catalog, point.ibex))
    call = simulate_spec(catalog, point).model_copy(update={"timing_check": 0})
    spec = TraceSpec(call=call, first_cycle=first_cycle, cycles=cycles)
    title = f"{_run_title(catalog, point)}, cycles {first_cycle:,} to {first_cycle + cycles:,}"
    builder.add(
        "trace", spec, title, needs=["verilate", "compile", *_plan_reference(builder, catalog, point)]
    )


def plan_suggestion(builder: PlanBuilder, catalog: Catalog, point: Point, instructions: int) -> None:
    """For a point with one build and one run."""
    _plan_simulator(builder, catalog, point)
    builds.plan_with_objects(builder, catalog, point)
    lacking = (
        each for each in catalog.extensions.values() if each.march and each.name not in point.extensions
    )
    spec = SuggestSpec(
        call=simulate_spec(catalog, point).model_copy(update={"timing_check": 0}),
        instructions=instructions,
        encodings=builds.encodings_of(catalog, point),
        standard=tuple(encoding for each in lacking for encoding in each.encodings if encoding.computes),
    )
    needs = ["verilate", "compile", *_plan_reference(builder, catalog, point)]
    builder.add("suggest", spec, f"up to {instructions}, for {_run_title(catalog, point)}", needs)


def _simulator_title(catalog: Catalog, point: Point) -> str:
    return core_title(catalog, point.ibex, simulated=True)


def _run_title(catalog: Catalog, point: Point) -> str:
    return f"{call_title(catalog, point)}, on {core_title(catalog, point.ibex, simulated=True, running=True)}"


def verilate_spec(catalog: Catalog, core: Core) -> VerilateSpec:
    # Verilator cannot run the latch register file, and its flip-flop twin takes the same cycles.
    twin = {"RegFile": "ff"} if core_settings(catalog, core)["RegFile"] == "latch" else {}
    return VerilateSpec(hardware=hardware(catalog, core, **twin))


def simulate_spec(catalog: Catalog, point: Point) -> SimulateSpec:
    settings = core_settings(catalog, point.ibex)
    operation = catalog.algorithms[point.algorithm].operations[point.operation]
    implementation = implementation_of(catalog, point)
    own = OwnCheck(
        operation=point.operation,
        known_answers=implementation.known_answers.get(point.operation),
        only_itself=bool(implementation.reference and implementation.reference.is_itself),
    )
    secrets = timing_check.secrets_of(point.operation) if operation.secrets is None else operation.secrets
    return SimulateSpec(
        algorithm=point.algorithm,
        procedure=procedure_of(catalog, point),
        own_check=own if point.operation in implementation.procedures and not operation.model else None,
        model=operation.model,
        contract=operation.contract.model_copy(update={"secrets": secrets}),
        workload=point.data.model_copy(update={"alignment": point.alignment}),
        settings={name: settings[name] for name, each in catalog.parameters.items() if each.scope == "run"},
        timing_check=point.timing_check,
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
    builds.read(sheet, firmware)
    firmware_flags.read(sheet, point, firmware, run)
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
        sheet.flag("self-checked", "The code checks its own result; no reference model does")
    if run.refused:
        sheet.flag("tag-refused", f"The firmware refused the {run.proof}, so there is no output")
    if run.deterministic:
        sheet.flag("deterministic", "The code draws no randomness, so it is checked with all zeros for that")
    timing_check.read(sheet, run)
