"""Runs the whole of an upload's known-answer file on the RTL."""

from dataclasses import replace
from pathlib import PurePosixPath

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.kat import KatResult, KatSpec
from ibex_dse.flow.simulation.bench import Bench
from ibex_dse.flow.simulation.own_reference import known_cases
from ibex_dse.flow.simulation.reference import Case
from ibex_dse.flow.step import Context, StepDefinition

_FORGE_EVERY = 16
_LARGEST_BATCH = 512


def run_known_answers(spec: KatSpec, context: Context) -> KatResult:
    bench = Bench(context, context.needs["verilate"], context.needs["compile"], spec.call)
    entries = known_cases(context, spec.file, spec.operation)
    cases = [(f"entry {number}", case) for number, case in enumerate(entries, start=1)]
    if spec.operation == "decrypt":
        cases += [(f"{name} with a forged tag", _forged(case)) for name, case in cases[::_FORGE_EVERY]]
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


def _forged(case: Case) -> Case:
    message = case.inputs.message
    changed = message[:-1] + bytes(byte ^ 1 for byte in message[-1:])
    return Case(replace(case.inputs, message=changed), None, "known-answer")


STEP = StepDefinition(KatSpec, KatResult, run_known_answers)
