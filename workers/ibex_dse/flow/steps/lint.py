"""Judges a core's uploaded extensions, before any tool builds them."""

from ibex_dse.domain.steps.lint import LintResult, LintSpec
from ibex_dse.domain.unit_register import UnitRegister
from ibex_dse.flow import rtl, tools
from ibex_dse.flow.step import Context, StepDefinition
from ibex_dse.flow.vetting import constructs
from ibex_dse.flow.vetting.elaboration import RUN_YOSYS, elaborate
from ibex_dse.flow.vetting.messages import refuse
from ibex_dse.flow.vetting.preprocessing import TESTBENCH, preprocess, tokens

_MOST_WARNINGS = 100


def lint(spec: LintSpec, context: Context) -> LintResult:
    folder = (context.scratch / "design").resolve()
    design = rtl.stage(spec.hardware, folder, context.path)
    uploads = [each for each in spec.hardware.extensions if each.name in spec.uploads]
    staged = {source.path: folder / source.path for each in uploads for source in each.sources}
    for name, path in staged.items():
        refuse(constructs.refused_pragmas(name, path.read_text(errors="replace")))
    texts = preprocess(context, design, [file for file in design.files if file in staged.values()])
    names = {file: list(constructs.declared(tokens(text))) for file, text in texts.items()}

    warnings: list[str] = []
    switched_off: list[str] = []
    registers: list[UnitRegister] = []
    for extension in uploads:
        own = [staged[source.path] for source in extension.sources if staged[source.path] in texts]
        text = "".join(texts[file] for file in own)
        refuse(constructs.refused_constructs(list(tokens(text))))
        declared = [name for file in own for name in names[file]]
        refuse(
            constructs.taken_names(declared, (n for file in names if file not in own for n in names[file]))
        )
        if extension.module not in (name.text for name in declared):
            refuse([f"extension.toml: no file in `sources` declares the module {extension.module}"])
        found, absent, stored = elaborate(context, extension, text)
        warnings += found
        switched_off += absent
        registers += stored
    for warning in warnings:
        context.log(f"Warning: {warning}")
    return LintResult(
        warnings=tuple(warnings[:_MOST_WARNINGS]),
        switched_off=tuple(switched_off),
        registers=tuple(registers),
    )


STEP = StepDefinition(
    LintSpec,
    LintResult,
    lint,
    tools=(tools.IBEX, tools.VERILATOR, tools.YOSYS),
    files=(*rtl.FILES, TESTBENCH, RUN_YOSYS),
)
