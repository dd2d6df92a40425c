"""Runs one call on the RTL, checks it against the host's model, and counts."""

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.compile import FirmwareSpec
from ibex_dse.domain.steps.simulate import SimulateResult, SimulateSpec
from ibex_dse.domain.steps.verilate import VerilateSpec
from ibex_dse.domain.workload import BYTE_INPUTS
from ibex_dse.flow.building.watched import Watched
from ibex_dse.flow.simulation.bench import Bench, Called
from ibex_dse.flow.simulation.footprint import heap_bytes
from ibex_dse.flow.simulation.harness import buffer_bytes, prebuilt_stack
from ibex_dse.flow.simulation.power_up import Trials
from ibex_dse.flow.simulation.profile import make_profile
from ibex_dse.flow.simulation.reference import MODELS, Case, save_case
from ibex_dse.flow.step import Context, StepDefinition
from ibex_dse.flow.timing_check.check import check_timing

CONSOLE = "console.txt"
_BUS_BYTES = 4
_FIRST_EVENT_COUNTER = 3
_LOGGED_BYTES = 4096


def simulate(spec: SimulateSpec, context: Context) -> SimulateResult:
    bench = Bench(context, context.needs["verilate"], context.needs["compile"], spec)
    case = bench.case()
    watched = Watched.load(bench.compiled.folder)
    (called,) = bench.call([case], profile=True, watches=watched.spans)
    Trials(context, bench.verilated, bench.program, called.options, called.job).check(called.run)
    _accept(context, case, called)
    run = called.run
    if problem := watched.moved_work(run) or _other_length(spec, called):
        raise StepError(problem)
    if run.console:
        (context.folder / CONSOLE).write_bytes(run.console)
    save_case(case, context.folder)
    refused = bool(spec.contract.checks and spec.procedure.returns_status and run.returned)
    hardware = bench.verilated.spec(VerilateSpec).hardware
    built_in = hardware.extensions
    needed = bench.compiled.spec(FirmwareSpec).extensions
    # RV32B may provide what the firmware needs, in place of an extension of the core.
    profile = make_profile(run, bench.firmware, [*built_in, *needed])
    # A co-processor has no instruction to retire.
    devices = [extension.name for extension in built_in if extension.seam == "bus"]
    used = {*profile.classes, *(name for bit, name in enumerate(devices) if run.devices_reached >> bit & 1)}
    has_output = spec.model or spec.own_check or spec.procedure.program
    prebuilt = spec.procedure.program == "elf"
    has_stack = not prebuilt or prebuilt_stack(bench.program)
    counters_end = _FIRST_EVENT_COUNTER + int(hardware.parameters["MHPMCounterNum"])
    return SimulateResult(
        verification=case.basis,
        output_hex=called.output.hex() if has_output and not refused else None,
        refused=refused,
        proof=spec.contract.proof,
        deterministic=bench.is_deterministic,
        cycles=run.cycles,
        instructions=run.instructions,
        fetched_bytes=_BUS_BYTES * run.fetches,
        loaded_bytes=_BUS_BYTES * run.loads,
        stored_bytes=_BUS_BYTES * run.stores,
        cache_read_bits=run.cache_read_bits,
        cache_written_bits=run.cache_written_bits,
        stack_bytes=max(run.stack_bytes, called.first.stack_bytes) if has_stack else None,
        heap_bytes=heap_bytes(bench.program, called.first.heap) if bench.program.addresses else None,
        further_symbols=watched.further_symbols(
            [run, called.first], whole_program=bool(spec.procedure.program)
        ),
        setup_cycles=None if prebuilt else called.setup_cycles,
        regions=run.windows if spec.procedure.program and not run.implied else 0,
        discarded_cycles=run.discarded_cycles,
        missing_counters=tuple(n for n in range(counters_end, 32) if run.counters_read >> n & 1),
        left_to_compiler=(spec.uploaded or prebuilt) and not needed,
        buffer_bytes=buffer_bytes(spec, case),
        profile=profile,
        unused_extensions=tuple(extension.name for extension in built_in if extension.name not in used),
        timing=check_timing(bench, case, run, _accept) if spec.timing_check else None,
    )


def _other_length(spec: SimulateSpec, called: Called) -> str | None:
    """Where a tag's length varies, a given ciphertext does not say how long its message is."""
    length, planned = len(called.output), spec.workload.message_bytes
    if spec.procedure.overhead_bytes != 0 or called.run.returned or length == planned:
        return None
    return f"this ciphertext holds {length} bytes of message, not {planned}: give `message_bytes` as {length}"


def _accept(context: Context, case: Case, called: Called) -> None:
    """Logs all that is needed to repeat the call by hand, and fails the step if the call went wrong."""
    data = {name: getattr(case.inputs, name) for name in BYTE_INPUTS}
    for name, value in (
        data | {"expected": case.expected if case.checked else None, "output": called.output}
    ).items():
        if value:
            ending = "..." if len(value) > _LOGGED_BYTES else ""
            context.log(f"{name:<8} {value[:_LOGGED_BYTES].hex()}{ending}")
    run = called.run
    if run.console:
        context.log(run.console.decode(errors="replace"))
    context.log(f"{run.cycles:,} cycles measured, of {run.total_cycles:,} since reset")
    if called.problem:
        raise StepError(called.problem)


STEP = StepDefinition(SimulateSpec, SimulateResult, simulate, files=(MODELS,))
