"""Tests an uploaded extension's instructions, inside the core, against the user's C model and formulas."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.lint import LintResult
from ibex_dse.domain.steps.operands import OperandsResult, OperandsSpec
from ibex_dse.flow import tools
from ibex_dse.flow.simulation import faults
from ibex_dse.flow.simulation.outcome import Run
from ibex_dse.flow.simulation.power_up import Trials
from ibex_dse.flow.simulation.testbench import Job, Options, run_jobs
from ibex_dse.flow.step import Context, StepDefinition
from ibex_dse.flow.vetting.cases import Case, make_cases
from ibex_dse.flow.vetting.exercise import Exercise, Words
from ibex_dse.flow.vetting.model import ask_model
from ibex_dse.formulas.formula import evaluate
from ibex_dse.formulas.parsing import parse

_CYCLES_PER_CASE = 20_000


def compare_with_model(spec: OperandsSpec, context: Context) -> OperandsResult:
    extension, wide = spec.extension, spec.extension.registers
    switched_off = context.needs["lint"].result(LintResult).switched_off
    present = [each for each in extension.instructions if each.mnemonic not in switched_off]
    if spec.model is None:
        present = [each for each in present if any(f.mnemonic == each.mnemonic for f in spec.formulas)]
    exercise = Exercise(make_cases(present, len(wide)), wide, spec.registers)
    cases, program = exercise.cases, exercise.program
    expected: dict[str, Sequence[Words | None]] = {}
    if spec.model:
        expected["model.c"] = ask_model(context, spec, spec.model, cases)
    if spec.formulas:
        expected["`computes`"] = _by_formula(spec, cases)

    options, job = Options(_CYCLES_PER_CASE * len(cases)), Job(reads=[exercise.results])
    (run,) = run_jobs(context, context.needs["verilate"], program, options, [job])
    trials = Trials(context, context.needs["verilate"], program, options, job)
    differences = (_difference(exercise, run, name, words, wide) for name, words in expected.items())
    if problem := _fault(exercise, run) or next(filter(None, differences), None):
        # The cause may be an initial value, which the model has and gates lack.
        raise StepError("\n".join([problem, *trials.findings(run)]))
    replace(trials, effect=partial(_lasting_effect, exercise)).check(run)
    context.log(f"All {len(cases):,} cases agree with {' and '.join(expected)}.")
    return OperandsResult(cases=len(cases))


def _by_formula(spec: OperandsSpec, cases: Sequence[Case]) -> list[Words | None]:
    """None for an instruction that states no formula."""
    formulas = {
        (each.mnemonic, *each.constants.values()): parse(str(each.computes), each.constants)
        for each in spec.formulas
    }
    found = (
        formulas.get(
            (case.instruction.mnemonic, *(case.values[name] for name in case.instruction.immediates))
        )
        for case in cases
    )
    return [(evaluate(f, case.values),) if f else None for f, case in zip(found, cases, strict=True)]


def _fault(exercise: Exercise, run: Run) -> str | None:
    if run.fault is None:
        return None
    cause = str(faults.describe(run, exercise.program, {})).partition(" at pc ")[0]
    return f"{exercise.case_at(run.fault.pc)}: {cause}"


def _difference(
    exercise: Exercise, run: Run, source: str, expected: Sequence[Words | None], wide: Sequence[int]
) -> str | None:
    cases, pairs = exercise.cases, enumerate(zip(exercise.answers(run), expected, strict=True))
    wrong = [(number, ours, theirs) for number, (ours, theirs) in pairs if theirs and ours != theirs]
    if not wrong:
        return None
    index, ours, theirs = wrong[0]
    words = zip(["rd", *(f"x{number}" for number in wide)], ours, theirs, strict=True)
    name, rtl, model = next(each for each in words if each[1] != each[2])
    before = f"; the one before it was {cases[index - 1]}" if index else ""
    return (
        f"{cases[index]}: the RTL gives {name} = {rtl:#010x}, but {source} gives {model:#010x}\n"
        f"{len(wrong):,} of {len(cases):,} cases differ. This is case {index + 1}{before}"
    )


def _lasting_effect(exercise: Exercise, usual: Run, other: Run) -> str | None:
    """The cases may read a register before they write it, which firmware need not do. So a power-up value
    counts only if nothing clears it: in the second half, it still changes every result of some instruction.
    """
    if other.fault:
        return None
    answers = list(zip(exercise.cases, exercise.answers(usual), exercise.answers(other), strict=True))
    late = answers[len(answers) // 2 :]
    cleared = {case.instruction.mnemonic for case, ours, theirs in late if ours == theirs}
    return "the result" if any(case.instruction.mnemonic not in cleared for case, _, _ in late) else None


STEP = StepDefinition(OperandsSpec, OperandsResult, compare_with_model, tools=(tools.HOST_CXX,))
