"""Lays out the buffers and the list of calls that firmware/harness/harness.S works through."""

import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ibex_dse.domain.algorithm import MAX_ARGUMENTS, Call, Procedure
from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.simulate import SimulateSpec
from ibex_dse.flow.simulation.memory_map import BUFFERS, INPUT, RAM, Span
from ibex_dse.flow.simulation.outcome import Run
from ibex_dse.flow.simulation.program import Program
from ibex_dse.flow.simulation.reference import Case
from ibex_dse.flow.simulation.testbench import Job

CALL_SITE = "dse_measured_call"
SETUP_SITE = "dse_setup_call"
DUMMY_SEED = "DummySeed"
"""A setting that only the timing check gives."""

_STACK_TOP = "dse_stack_top"
_REPORTED_LENGTH = "dse_output_length"

_LIST_BYTES = 0x400
_STATE_BYTES = 1024
_GAP_BYTES = 64
_LEAST_STACK_BYTES = 1024
_SHIFT_BYTES = 16
# Not zeros, so that code which relies on the bytes around its input, or in its output, gets a wrong answer.
_FILLER = b"\xa5"

_CACHE_ON, _DATA_INDEPENDENT_TIMING, _DUMMY_INSTRUCTIONS = 1, 2, 4


@dataclass(frozen=True)
class Layout:
    job: Job
    buffers: dict[str, Span]


def lay_out(program: Program, spec: SimulateSpec, case: Case, *, warm: bool = False) -> Layout:
    """With `warm`, the operation is done twice before it is measured."""
    procedure, inputs = spec.procedure, case.inputs
    if procedure.program:
        return _for_program(program, spec, inputs.message)
    contract, overhead = spec.contract, procedure.overhead_bytes
    room = _FILLER * (case.output_bytes if overhead is None else len(inputs.message) + overhead)
    contents: dict[str, bytes] = {
        "state": _FILLER * _STATE_BYTES,
        **{name: getattr(inputs, name) for name in contract.inputs},
        **contract.split(contract.outputs, room),
    }
    memory = bytearray()
    offsets = {}
    for name, content in contents.items():
        alignment = 0 if name == "state" else spec.workload.alignment
        memory += _FILLER * (-len(memory) % 16 + _GAP_BYTES + alignment)
        offsets[name] = len(memory)
        memory += content
    memory += _FILLER * _GAP_BYTES
    base = (RAM.end - len(memory)) // 16 * 16 if spec.uploaded else BUFFERS.start + _LIST_BYTES
    if base + len(memory) > RAM.end:
        raise StepError(
            f"the inputs and the output take {len(memory):,} bytes, "
            f"and the simulated RAM has room for {RAM.end - base:,}"
        )
    buffers = {name: Span(base + offsets[name], len(content)) for name, content in contents.items()}

    values = {name: span.start for name, span in buffers.items()}
    values |= {f"{name}_bytes": buffers[name].size for name in contract.inputs}
    values |= {"tag_bytes": inputs.tag_bytes, "output_bytes": inputs.output_bytes, "rounds": inputs.rounds}
    # The second time has other inputs, so that code which remembers its last key gains nothing by that.
    others = values | {name: values[name] + _SHIFT_BYTES for name in contract.inputs}
    stack = _free_ram(program, base - _LIST_BYTES)
    calls = _call_list(program, spec, values, rehearsals=(values, others) if warm else ())
    length = [] if overhead is None else [Span(program.addresses[_REPORTED_LENGTH], 4)]
    outputs = [buffers[name] for name in contract.outputs]
    job = Job(
        writes=[_stack_top(program, stack), (stack.end, calls), (base, bytes(memory))],
        writable=[*outputs, buffers["state"], *_variables(program)],
        reads=[*outputs, *length],
        stack=stack,
    )
    return Layout(job, buffers)


def output_of(procedure: Procedure, run: Run) -> bytes:
    if procedure.program:
        return run.console
    if procedure.overhead_bytes is None:
        return b"".join(run.memory)
    return run.memory[0][: int.from_bytes(run.memory[1], "little")]


def buffer_bytes(spec: SimulateSpec, case: Case) -> int:
    """What a device would have to hold for the call, besides the firmware itself."""
    takes_state = any("state" in call.arguments for call in spec.procedure.calls)
    inputs = sum(len(getattr(case.inputs, name)) for name in spec.contract.inputs)
    return inputs + case.output_bytes + (_STATE_BYTES if takes_state else 0)


def _for_program(program: Program, spec: SimulateSpec, data: bytes) -> Layout:
    given = (INPUT.start, struct.pack("<I", len(data)) + data)
    if spec.procedure.program == "source":
        stack = _free_ram(program, INPUT.start - _LIST_BYTES)
        writes = [_stack_top(program, stack), (stack.end, _call_list(program, spec, {})), given]
        return Layout(Job(writes=writes, writable=[INPUT, *_variables(program)], stack=stack), {})
    if data and any(section.span.end > INPUT.start for section in program.sections):
        raise StepError(f"the input goes to {INPUT.start:#x}, where this program has code or data of its own")
    return Layout(Job(writes=[given] if data else [], stack=prebuilt_stack(program)), {})


def _free_ram(program: Program, top: int) -> Span:
    bottom = program.addresses["__heap_start"]
    if top - bottom < _LEAST_STACK_BYTES:
        room = max(top - RAM.start - _LEAST_STACK_BYTES, 0)
        raise StepError(
            f"the code and data take {bottom - RAM.start:,} bytes, "
            f"and beside the inputs and the output the simulated RAM has room for {room:,}"
        )
    return Span(bottom, top - bottom)


def _stack_top(program: Program, stack: Span) -> tuple[int, bytes]:
    return program.addresses[_STACK_TOP], struct.pack("<I", stack.end)


def _variables(program: Program) -> list[Span]:
    return [section.span for section in program.sections if section.writable]


def prebuilt_stack(program: Program) -> Span | None:
    """From the symbols of Simple System's linker script, or else all the RAM above the program."""
    top = program.addresses.get("_stack_start")
    if top is None and "main" not in program.addresses:
        return None
    top = top if top and RAM.holds(top - 1) else RAM.end
    used = (each.span.end for each in program.sections if each.name != ".stack" and each.span.end <= top)
    bottom = max(used, default=RAM.start)
    return Span(bottom, top - bottom)


def _call_list(
    program: Program,
    spec: SimulateSpec,
    values: Mapping[str, int],
    rehearsals: Sequence[Mapping[str, int]] = (),
) -> bytes:
    def entry(call: Call, given: Mapping[str, int], *, measured: bool) -> list[int]:
        arguments = [given[name] for name in call.arguments]
        return [
            program.addresses[call.function],
            measured,
            *arguments,
            *[0] * (MAX_ARGUMENTS - len(arguments)),
        ]

    procedure = spec.procedure
    control = _CACHE_ON
    if spec.settings.get("DataIndependentTiming"):
        control |= _DATA_INDEPENDENT_TIMING
    if spec.settings.get("DummyInstructions"):
        control |= _DUMMY_INSTRUCTIONS
    words = [control, int(spec.settings.get(DUMMY_SEED, 0))]
    for given in rehearsals:
        words += [word for call in procedure.calls for word in entry(call, given, measured=False)]
    for index, call in enumerate(procedure.calls):
        words += entry(call, values, measured=index == len(procedure.before))
    return struct.pack(f"<{len(words) + 1}I", *words, 0)
