"""Judges a core's uploaded extensions, and leaves the text of each for the tools that build them."""

from ibex_dse.domain.steps.lint import LintResult, LintSpec
from ibex_dse.flow import rtl, tools
from ibex_dse.flow.rtl.uploads import vetted_file
from ibex_dse.flow.solver import Z3
from ibex_dse.flow.step import Context, StepDefinition
from ibex_dse.flow.vetting.elaboration import RUN_YOSYS, SLANG_OPTIONS, elaborate
from ibex_dse.flow.vetting.messages import refuse
from ibex_dse.flow.vetting.plain_text import READER

_MOST_WARNINGS = 100


def lint(spec: LintSpec, context: Context) -> LintResult:
    verdicts = {
        each.name: elaborate(
            context,
            each,
            spec.files.get(each.name, {}),
            [f for f in spec.formulas if f.extension == each.name],
        )
        for each in spec.hardware.extensions
        if each.name in spec.uploads
    }
    warnings = [each for verdict in verdicts.values() for each in verdict.warnings]
    problems = [
        f"{name}: {each}" if len(verdicts) > 1 else each
        for name, verdict in verdicts.items()
        for each in dict.fromkeys(verdict.problems)
    ]
    for warning in warnings:
        context.log(f"Warning: {warning}")
    for problem in problems:
        context.log(f"Refused: {problem}")
    refuse(problems)
    for name, verdict in verdicts.items():
        vetted_file(context.folder, name).write_text(verdict.text)
    return LintResult(
        warnings=tuple(warnings[:_MOST_WARNINGS]),
        switched_off=tuple(each for verdict in verdicts.values() for each in verdict.switched_off),
        registers=tuple(each for verdict in verdicts.values() for each in verdict.registers),
    )


STEP = StepDefinition(
    LintSpec,
    LintResult,
    lint,
    tools=(tools.IBEX, tools.SLANG, tools.VERILATOR, tools.YOSYS, Z3),
    files=(*rtl.FILES, READER, RUN_YOSYS, SLANG_OPTIONS),
)
