"""Writes the waveform and the instruction trace of a point's call."""

from ibex_dse.domain.steps.compile import FirmwareSpec
from ibex_dse.domain.steps.trace import TraceResult, TraceSpec
from ibex_dse.flow.simulation.bench import Bench
from ibex_dse.flow.simulation.instruction_trace import write_instruction_trace
from ibex_dse.flow.simulation.reference import MODELS
from ibex_dse.flow.step import Context, StepDefinition

WAVEFORM = "waveform.fst"
INSTRUCTIONS = "instructions.txt"


def trace(spec: TraceSpec, context: Context) -> TraceResult:
    bench = Bench(context, context.needs["verilate"], context.needs["compile"], spec.call)
    events = context.scratch / "events.txt"
    (called,) = bench.call(
        [bench.case()],
        waveform=context.folder / WAVEFORM,
        instruction_trace=events,
        trace_skip=spec.first_cycle,
        trace_cycles=spec.cycles,
    )
    extensions = bench.compiled.spec(FirmwareSpec).extensions
    instructions = write_instruction_trace(
        events, context.folder / INSTRUCTIONS, bench.program, bench.listing, extensions
    )
    return TraceResult(
        first_cycle=spec.first_cycle,
        cycles=max(0, min(spec.cycles, called.run.cycles - spec.first_cycle)),
        instructions=instructions,
        fault=called.problem,
    )


STEP = StepDefinition(TraceSpec, TraceResult, trace, files=(MODELS,))
