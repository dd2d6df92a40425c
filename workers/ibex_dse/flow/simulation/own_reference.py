"""The right answer for an uploaded cipher or hash: from its reference, or else from its known-answer file."""

import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.inputs import Inputs
from ibex_dse.domain.steps.reference import EXECUTABLE
from ibex_dse.domain.steps.simulate import SimulateSpec
from ibex_dse.domain.values import Source
from ibex_dse.domain.workload import Workload
from ibex_dse.flow.simulation.kat import KatError, KnownAnswer, read_kat
from ibex_dse.flow.simulation.reference import Case, plain_inputs
from ibex_dse.flow.step import Context

_DATA = ("key", "nonce", "ad", "message")


def own_case(context: Context, spec: SimulateSpec, workload: Workload) -> Case:
    assert spec.own_check
    check, inputs = spec.own_check, plain_inputs(spec.contract, workload)
    needs_ciphertext = check.operation == "decrypt" and workload.message is None
    if "reference" in context.needs:
        if needs_ciphertext:
            sealed = replace(inputs, message=_ask_reference(context, "encrypt", inputs) or b"")
            if _ask_reference(context, "decrypt", sealed) != inputs.message:
                raise StepError(
                    "the reference implementation, built for RV32, cannot decrypt its own ciphertext"
                )
            return Case(sealed, inputs.message)
        return Case(inputs, _ask_reference(context, check.operation, inputs))
    known = known_cases(context, check.known_answers, check.operation) if check.known_answers else []
    if found := next((case for case in known if _serves(case, workload, inputs, check.operation)), None):
        return found
    if needs_ciphertext:
        raise StepError(
            "there is no valid ciphertext of these sizes to decrypt: give one as the message, "
            "or add a reference implementation in a folder named ref"
        )
    return Case(inputs, bytes(_output_bytes(check.operation, inputs)), "unverified")


def _output_bytes(operation: str, inputs: Inputs) -> int:
    if operation == "hash":
        return inputs.output_bytes
    return len(inputs.message) + (inputs.tag_bytes if operation == "encrypt" else -inputs.tag_bytes)


def _serves(case: Case, workload: Workload, wanted: Inputs, operation: str) -> bool:
    """A known answer stands in for the default random data, but never for data that was asked for."""
    chosen = workload.fill != "random" or workload.seed != 0
    for name in _DATA:
        known, asked = getattr(case.inputs, name), getattr(wanted, name)
        given = getattr(workload, name) is not None
        if name == "message" and operation == "decrypt" and not (given or chosen):
            known = case.expected or b""
        if (known != asked) if given or chosen else (len(known) != len(asked)):
            return False
    return True


def known_cases(context: Context, file: Source, operation: str) -> list[Case]:
    try:
        return [_known_case(answer, operation) for answer in read_kat(context.path(file))]
    except KatError as error:
        raise StepError(f"the known-answer file cannot be read: {error}") from None


def _known_case(answer: KnownAnswer, operation: str) -> Case:
    if operation == "hash":
        return Case(
            Inputs(message=answer["Msg"], output_bytes=len(answer["MD"])), answer["MD"], "known-answer"
        )
    plain, sealed = answer["PT"], answer["CT"]
    if len(sealed) < len(plain):
        raise KatError(f"line {answer.line}: CT is shorter than PT")
    message, expected = (plain, sealed) if operation == "encrypt" else (sealed, plain)
    inputs = Inputs(
        key=answer["Key"],
        nonce=answer["Nonce"],
        ad=answer["AD"],
        message=message,
        tag_bytes=len(sealed) - len(plain),
    )
    return Case(inputs, expected, "known-answer")


def run_reference(context: Context, operation: str, data: Mapping[str, bytes]) -> Path:
    """Gives the folder with the files that it wrote."""
    folder = context.scratch / "reference-call"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, value in data.items():
        (folder / name).write_bytes(value)
    (folder / "operation").write_text(operation)
    program = context.needs["reference"].folder / EXECUTABLE
    context.run(["qemu-riscv32", program], cwd=folder, name="The reference implementation")
    return folder


def _ask_reference(context: Context, operation: str, inputs: Inputs) -> bytes | None:
    output = run_reference(context, operation, {name: getattr(inputs, name) for name in _DATA}) / "output"
    if operation == "decrypt" and not output.exists():
        return None
    if not output.is_file():
        raise StepError(f"the reference implementation failed to {operation}")
    size, length = output.stat().st_size, len(inputs.message)
    added = size - length if operation == "encrypt" else length - size
    if operation != "hash" and not 0 <= added <= inputs.tag_bytes:
        raise StepError(f"the reference made {size} bytes out of {length}, which CRYPTO_ABYTES forbids")
    return output.read_bytes()
