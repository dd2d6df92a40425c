"""Runs an upload's known-answer file on the RTL."""

from pathlib import PurePosixPath

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.kat import KatResult, KatSpec
from ibex_dse.flow.simulation import pqc_reference
from ibex_dse.flow.simulation.bench import Bench
from ibex_dse.flow.simulation.own_reference import known_cases
from ibex_dse.flow.simulation.reference import Case, with_values
from ibex_dse.flow.step import Context, StepDefinition

_FORGE_EVERY = 16
_LARGEST_BATCH = 512
_PQC_ENTRIES = 4
"""Each takes seconds, and a file has a hundred."""


def run_known_answers(spec: KatSpec, context: Context) -> KatResult:
    bench = Bench(context, context.needs["verilate"], context.needs["compile"], spec.call)
    if spec.call.procedure.adapter == "pqc":
        entries = pqc_reference.known_cases(context, spec.call, _PQC_ENTRIES)
    else:
        entries = known_cases(context, spec.file, spec.operation)
    cases = [(f"entry {number}", case) for number, case in enumerate(entries, start=1)]
    if checked := spec.call.contract.checks:
        how = f"with a forged {spec.call.contract.proof}"
        cases += [(f"{name} {how}", _forged(case, checked)) for name, case in cases[::_FORGE_EVERY]]
    # Batches grow from one, so that firmware that hangs does not do so a thousand times.
    done = 0
    while batch := cases[done : done + min(done + 1, _LARGEST_BATCH)]:
        for (name, _), called in zip(
            batch, bench.call([case for _, case in batch], steady=False), strict=True
        ):
            if called.problem:
                raise StepError(f"{PurePosixPath(spec.file.path).name}, {name}: {called.problem}")
        done += len(batch)
    context.log(f"All {done:,} calls gave the known answer.")
    return KatResult(calls=done)


def _forged(case: Case, name: str) -> Case:
    """The last byte of a signature may be padding that nothing reads."""
    value = bytearray(getattr(case.inputs, name))
    if value:
        value[len(value) // 2 if name == "signature" else -1] ^= 1
    return Case(with_values(case.inputs, {name: bytes(value)}), None, "known-answer")


STEP = StepDefinition(KatSpec, KatResult, run_known_answers)
