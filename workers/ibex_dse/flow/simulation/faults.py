"""Says in words why a run failed."""

from collections.abc import Mapping

from ibex_dse.flow.simulation.hooks import describe_fatal
from ibex_dse.flow.simulation.memory_map import Span
from ibex_dse.flow.simulation.outcome import Fault, Run
from ibex_dse.flow.simulation.program import Program
from ibex_dse.flow.simulation.registers import REGISTER_NAMES

_TRAPS = {
    1: "instruction fetch from {value:#010x}, where there is no memory",
    2: "illegal instruction {value:#010x}",
    3: "breakpoint",
    5: "load from {value:#010x} was refused",
    7: "store to {value:#010x} was refused",
    8: "environment call",
    11: "environment call",
}
_ALERTS = ("a minor alert", "a major internal alert", "a major bus alert")
_MEMORY_STALL, _EXTENSION_STALL = 1 << 0, 1 << 6
_NEAR_BYTES = 32
_ILLEGAL_INSTRUCTION, _SYSTEM_OPCODE = 2, 0x73
_USER_COUNTERS = {
    0: ("cycle", "mcycle"),
    1: ("time", "the timer's mtime at 0x30000"),
    2: ("instret", "minstret"),
}


def describe(
    run: Run, program: Program, listing: Mapping[int, str], buffers: Mapping[str, Span] | None = None
) -> str | None:
    """None if the run ended well."""
    fault = run.fault
    if fault is None:
        return None
    instruction = listing.get(fault.pc, "").partition(" #")[0]
    where = f"at pc {program.locate(fault.pc)}" + (f", `{instruction}`" if instruction else "")
    return f"{_cause(fault, run, program, buffers or {})} {where}{_advice(fault)}"


def _advice(fault: Fault) -> str:
    if fault.kind == "cycle-limit":
        return ". If it needs longer and does not hang, raise `cycle_limit` in implementation.toml"
    if fault.kind != "trap" or fault.cause != _ILLEGAL_INSTRUCTION or fault.value & 0x7F != _SYSTEM_OPCODE:
        return ""
    register = fault.value >> 20
    if register & ~0x9F != 0xC00:
        return ""
    number = register & 31
    lacks, has = _USER_COUNTERS.get(number, (f"hpmcounter{number}", f"mhpmcounter{number}"))
    return f". Ibex has {has} but no {lacks}"


def _cause(fault: Fault, run: Run, program: Program, buffers: Mapping[str, Span]) -> str:
    match fault.kind:
        case "trap":
            return "trap: " + _TRAPS.get(fault.cause, f"cause {fault.cause}").format(value=fault.value)
        case "alert":
            raised = [name for bit, name in enumerate(_ALERTS) if fault.value >> bit & 1]
            return f"the core raised {' and '.join(raised)}"
        case "stack-overflow":
            return f"stack overflow: it took all the free RAM, down to {fault.value:#010x},"
        case "heap-overflow":
            return f"out of memory: a heap of {fault.value:,} bytes ran into the stack"
        case "fatal":
            return describe_fatal(fault, program)
        case "stray-write":
            return f"write outside the call's own memory, to {_place(fault.value, program, buffers)},"
        case "saved-register":
            return f"broken calling convention: the call returned with {REGISTER_NAMES[fault.value]} changed"
        case "loop":
            return "hang: an endless loop"
        case "asleep":
            return "hang: the core went to sleep with nothing to wake it"
        case "cycle-limit":
            return f"still running at the limit of {run.total_cycles:,} cycles"
        case "stuck" if fault.value & _EXTENSION_STALL:
            return "hang: an extension accepted an instruction and never answered"
        case "stuck" if fault.value & _MEMORY_STALL:
            return "hang: a device on the bus never answered"
        case "stuck":
            return "hang: the core stopped retiring instructions"


def _place(address: int, program: Program, buffers: Mapping[str, Span]) -> str:
    for name, span in buffers.items():
        if span.start - _NEAR_BYTES <= address < span.end + _NEAR_BYTES:
            return f"{name}[{address - span.start}] (the {name} has {span.size} bytes)"
    return program.locate(address)
