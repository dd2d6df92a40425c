"""What the testbench makes of a call of each function that it knows."""

from ibex_dse.flow.simulation.hook_names import FATAL, UNHANDLED
from ibex_dse.flow.simulation.outcome import Fault
from ibex_dse.flow.simulation.program import Program
from ibex_dse.flow.simulation.testbench import Hook

_LONGEST_TEXT = 200


def of(program: Program) -> list[tuple[int, Hook]]:
    has = program.addresses
    named: dict[str, Hook] = dict.fromkeys(FATAL, "fatal")
    named |= {"exit": "exit", "_exit": "exit", "_sbrk" if "_sbrk" in has else "sbrk": "sbrk"}
    if "start_trigger" in has and "stop_trigger" in has:
        named |= {"start_trigger": "start-trigger", "stop_trigger": "stop-trigger"}
    return [(has[name], hook) for name, hook in named.items() if name in has]


def describe_fatal(fault: Fault, program: Program) -> str:
    function = next(name for name in FATAL if program.addresses.get(name) == fault.value)
    if function == UNHANDLED:
        return "an interrupt has no handler: point mtvec at one. It came to the vector"
    if function == "abort":
        return "the program called abort"
    file, line, third, fourth = fault.arguments
    condition = _text(program, fourth if function == "__assert_func" else third)
    return f"{_text(program, file)}:{line}: the assertion `{condition}` failed"


def _text(program: Program, address: int) -> str:
    for start, data in program.image:
        if start <= address < start + len(data):
            return data[address - start :][:_LONGEST_TEXT].partition(b"\0")[0].decode(errors="replace")
    return "?"
