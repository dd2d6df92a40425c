"""Lays out the buffers and the list of calls that firmware/harness/harness.S works through."""

import struct
from collections.abc import Mapping
from dataclasses import dataclass

from ibex_dse.domain.algorithm import MAX_ARGUMENTS, Procedure
from ibex_dse.domain.errors import StepError
from ibex_dse.domain.values import Scalar
from ibex_dse.domain.workload import BYTE_INPUTS
from ibex_dse.flow.simulation.memory_map import BUFFERS, INPUT, RAM, Span
from ibex_dse.flow.simulation.program import Program
from ibex_dse.flow.simulation.reference import Case
from ibex_dse.flow.simulation.testbench import Job

CALL_SITE = "dse_measured_call"

_LIST_BYTES = 0x400
_CONTEXT_BYTES = 1024
_GAP_BYTES = 64
# Not zeros, so that code which relies on the bytes around its input, or in its output, gets a wrong answer.
_FILLER = b"\xa5"

_CACHE_ON, _DATA_INDEPENDENT_TIMING, _DUMMY_INSTRUCTIONS = 1, 2, 4


@dataclass(frozen=True)
class Layout:
    job: Job
    buffers: dict[str, Span]


def lay_out(
    program: Program, procedure: Procedure, case: Case, alignment: int, settings: Mapping[str, Scalar]
) -> Layout:
    if procedure.program:
        return _for_program(program, procedure, case.inputs.message, settings)
    inputs = case.inputs
    contents: dict[str, bytes] = {
        "context": _FILLER * _CONTEXT_BYTES,
        **{name: getattr(inputs, name) for name in BYTE_INPUTS},
        "output": _FILLER * case.output_bytes,
    }
    base = BUFFERS.start + _LIST_BYTES
    memory = bytearray()
    buffers = {}
    for name, content in contents.items():
        memory += _FILLER * (-len(memory) % 16 + _GAP_BYTES + (0 if name == "context" else alignment))
        buffers[name] = Span(base + len(memory), len(content))
        memory += content
    memory += _FILLER * _GAP_BYTES
    if base + len(memory) > BUFFERS.end:
        raise StepError(
            f"the inputs and the output take {len(memory):,} bytes, "
            f"and the simulated RAM has room for {BUFFERS.end - base:,}"
        )

    values = {name: span.start for name, span in buffers.items()}
    values |= {f"{name}_bytes": buffers[name].size for name in BYTE_INPUTS}
    values |= {"tag_bytes": inputs.tag_bytes, "output_bytes": inputs.output_bytes, "rounds": inputs.rounds}
    job = Job(
        writes=[(BUFFERS.start, _call_list(program, procedure, values, settings)), (base, bytes(memory))],
        writable=[buffers["output"], buffers["context"], *_variables(program)],
        reads=[buffers["output"]],
    )
    return Layout(job, buffers)


def buffer_bytes(procedure: Procedure, case: Case) -> int:
    """What a device would have to hold for the call, besides the firmware itself."""
    takes_context = any("context" in call.arguments for call in procedure.calls)
    inputs = sum(len(getattr(case.inputs, name)) for name in BYTE_INPUTS)
    return inputs + case.output_bytes + (_CONTEXT_BYTES if takes_context else 0)


def _for_program(
    program: Program, procedure: Procedure, data: bytes, settings: Mapping[str, Scalar]
) -> Layout:
    given = (INPUT.start, struct.pack("<I", len(data)) + data)
    if procedure.program == "source":
        calls = (BUFFERS.start, _call_list(program, procedure, {}, settings))
        return Layout(Job(writes=[calls, given], writable=[INPUT, *_variables(program)]), {})
    if not data:
        return Layout(Job(), {})
    if any(section.span.end > INPUT.start for section in program.sections):
        raise StepError(f"the input goes to {INPUT.start:#x}, where this program has code or data of its own")
    return Layout(Job(writes=[given]), {})


def _variables(program: Program) -> list[Span]:
    """Only firmware that can call malloc has a heap."""
    start, end = program.addresses["__heap_start"], program.addresses["__heap_end"]
    heap = Span(start, end - start if "sbrk" in program.addresses else 0)
    return [heap, *(section.span for section in program.sections if section.writable)]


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
    program: Program, procedure: Procedure, values: Mapping[str, int], settings: Mapping[str, Scalar]
) -> bytes:
    control = _CACHE_ON
    if settings.get("DataIndependentTiming"):
        control |= _DATA_INDEPENDENT_TIMING
    if settings.get("DummyInstructions"):
        control |= _DUMMY_INSTRUCTIONS
    words = [control]
    for index, call in enumerate(procedure.calls):
        arguments = [values[name] for name in call.arguments]
        words += [program.addresses[call.function], index == len(procedure.before)]
        words += arguments + [0] * (MAX_ARGUMENTS - len(arguments))
    return struct.pack(f"<{len(words) + 1}I", *words, 0)
