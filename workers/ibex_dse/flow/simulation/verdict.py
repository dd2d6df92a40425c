"""Whether a run that ended without a fault did what was asked."""

from ibex_dse.domain.algorithm import Procedure
from ibex_dse.domain.contract import Contract
from ibex_dse.domain.steps.simulate import SimulateSpec
from ibex_dse.domain.workload import noun
from ibex_dse.flow.simulation.outcome import Run
from ibex_dse.flow.simulation.program import Program
from ibex_dse.flow.simulation.reference import Case

_SHOWN_BYTES = 16
_SHOWN_CHARACTERS = 120
_EMPTY_REGION = (
    "the region to measure holds no instruction. If the compiler has removed its work, "
    "pin the inputs and the results inside it with DSE_PIN"
)

# The statuses of firmware/adapters/status.h.
_ADAPTER = {
    0x0D5E0001: "wrong output: the length that the call reported is not one that its output can have",
    0x0D5E0002: "the sizes of the key, nonce, tag or digest are not those that api.h gives in this build",
    0x0D5E0003: "wrong output: crypto_sign_open gave another message than the one that was signed",
}


def status_of(procedure: Procedure, program: Program, run: Run, *, void_main: bool) -> int:
    """What the call returned, or the program ended with."""
    if void_main and run.call_returned:
        return 0
    word = run.returned
    # In assembly that has symbols and no `main`, the last call may return anything.
    if procedure.program == "elf" and ("main" in program.addresses or not program.addresses):
        word = run.status or 0
    return int.from_bytes(word.to_bytes(4), signed=True)


def problem(
    spec: SimulateSpec, program: Program, run: Run, case: Case, output: bytes, status: int
) -> str | None:
    procedure = spec.procedure
    function = procedure.window or procedure.call.function
    last = program.locate(run.last_pc)
    if procedure.window and run.returned in _ADAPTER:
        return _ADAPTER[run.returned]
    if procedure.window and not run.windows:
        return f"{procedure.call.function} never called {function}, which is what this operation measures"
    if not run.call_returned and not procedure.program:
        return f"the program halted at pc {last} before {function} returned"
    if not run.instructions:
        return _EMPTY_REGION if run.windows else f"{function} marked no region"
    wrong = _wrong_answer(spec, case, output, status)
    said = run.console.decode(errors="replace").strip().rpartition("\n")[2][-_SHOWN_CHARACTERS:]
    if wrong and status and said:
        wrong += f"; it last printed {said!r}"
    return wrong and f"{wrong}; the measured code ended at pc {last}"


def _wrong_answer(spec: SimulateSpec, case: Case, output: bytes, status: int) -> str | None:
    procedure = spec.procedure
    if procedure.program and status:
        return f"the program ended with status {status}, not 0"
    refused = procedure.returns_status and status != 0
    if case.expected is None:
        return None if refused else f"wrong output: a forged {spec.contract.proof} was accepted"
    if refused and spec.contract.checks:
        valid = f"wrong output: a valid {spec.contract.proof} was refused (status {status})"
        return valid if case.checked else None
    if refused:
        checks_itself = case.basis == "self-checked" and not procedure.adapter
        what = "the program's own check failed" if checks_itself else "the call failed"
        return f"wrong output: {what} (status {status})"
    if not case.checked or output == case.expected:
        return None
    if procedure.overhead_bytes is not None and len(output) != len(case.expected):
        reported = f"the length that the call reported is {len(output)}"
        return f"wrong output: {reported}, where {len(case.expected)} is expected"
    return f"wrong output: the firmware {difference_in(spec.contract, output, case.expected)}"


def difference_in(contract: Contract, output: bytes, expected: bytes) -> str:
    """Names the output that differs, if there are several."""
    if len(contract.outputs) < 2:
        return difference(output, expected)
    got, wanted = (contract.split(contract.outputs, each) for each in (output, expected))
    name = next(name for name in contract.outputs if got[name] != wanted[name])
    return f"{difference(got[name], wanted[name])}, in the {noun(name)}"


def difference(output: bytes, expected: bytes) -> str:
    pairs = enumerate(zip(output, expected, strict=False))
    first = next((index for index, (a, b) in pairs if a != b), min(len(output), len(expected)))
    got, wanted = (data[first : first + _SHOWN_BYTES].hex() or "nothing" for data in (output, expected))
    return f"gives {got} from byte {first} of {len(output)}, where {wanted} is expected"
