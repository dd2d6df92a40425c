"""Tests an uploaded extension's instructions, inside the core, against the user's C model."""

import struct

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.lint import LintResult
from ibex_dse.domain.steps.operands import OperandsResult, OperandsSpec
from ibex_dse.flow import tools
from ibex_dse.flow.simulation import faults
from ibex_dse.flow.simulation.testbench import Job, Options, run_jobs
from ibex_dse.flow.step import Context, StepDefinition
from ibex_dse.flow.vetting.cases import make_cases
from ibex_dse.flow.vetting.exercise import Exercise
from ibex_dse.flow.vetting.model import ask_model

_CYCLES_PER_CASE = 20_000


def compare_with_model(spec: OperandsSpec, context: Context) -> OperandsResult:
    extension, wide = spec.extension, spec.extension.registers
    switched_off = context.needs["lint"].result(LintResult).switched_off
    present = [each for each in extension.instructions if each.mnemonic not in switched_off]
    exercise = Exercise(make_cases(present, len(wide)), wide, spec.registers)
    cases, program = exercise.cases, exercise.program
    expected = ask_model(context, spec, cases)

    options, job = Options(_CYCLES_PER_CASE * len(cases)), Job(reads=[exercise.results])
    (run,) = run_jobs(context, context.needs["verilate"], program, options, [job])
    if run.fault:
        cause = str(faults.describe(run, program, {})).partition(" at pc ")[0]
        raise StepError(f"{exercise.case_at(run.fault.pc)}: {cause}")

    results = struct.iter_unpack(f"<{1 + len(wide)}I", run.memory[0])
    wrong = [(n, *pair) for n, pair in enumerate(zip(results, expected, strict=True)) if pair[0] != pair[1]]
    if wrong:
        index, ours, theirs = wrong[0]
        words = zip(["rd", *(f"x{number}" for number in wide)], ours, theirs, strict=True)
        name, rtl, model = next(each for each in words if each[1] != each[2])
        before = f"; the one before it was {cases[index - 1]}" if index else ""
        raise StepError(
            f"{cases[index]}: the RTL gives {name} = {rtl:#010x}, but model.c gives {model:#010x}\n"
            f"{len(wrong):,} of {len(cases):,} cases differ. This is case {index + 1}{before}"
        )
    context.log(f"All {len(cases):,} cases agree with model.c.")
    return OperandsResult(cases=len(cases))


STEP = StepDefinition(OperandsSpec, OperandsResult, compare_with_model, tools=(tools.HOST_CXX,))
