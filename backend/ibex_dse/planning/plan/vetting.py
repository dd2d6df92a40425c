"""The checks on uploaded extensions. A core with none gets no step from here."""

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.uploads.extension import MODEL
from ibex_dse.domain.core import Core
from ibex_dse.domain.extension import Encoding
from ibex_dse.domain.steps.lint import LintResult, LintSpec
from ibex_dse.domain.steps.operands import OperandsSpec
from ibex_dse.planning.cores import core_settings, hardware
from ibex_dse.planning.plan.builder import PlanBuilder
from ibex_dse.planning.plan.sheet import Sheet
from ibex_dse.planning.plan.titles import core_title


def plan_lint(builder: PlanBuilder, catalog: Catalog, core: Core) -> list[str]:
    """The roles that every step which reads the core's RTL must wait for."""
    uploads = tuple(name for name in core.extensions if name in catalog.current)
    if not uploads:
        return []
    files = {name: catalog.uploads[catalog.current[name]].files for name in uploads}
    formulas = tuple(each for name in uploads for each in _formulas(catalog, name))
    spec = LintSpec(hardware=hardware(catalog, core), uploads=uploads, files=files, formulas=formulas)
    builder.add("lint", spec, f"{' and '.join(uploads)} in {core_title(catalog, core)}")
    return ["lint"]


def plan_operands(builder: PlanBuilder, catalog: Catalog, core: Core) -> list[str]:
    """The roles that the measured call must wait for."""
    settings = core_settings(catalog, core)
    roles: list[str] = []
    for name in core.extensions:
        extension = catalog.extensions[name]
        files = catalog.uploads[catalog.current[name]].files if name in catalog.current else {}
        formulas = _formulas(catalog, name) if files else ()
        if not (MODEL in files or formulas) or not extension.instructions:
            continue
        spec = OperandsSpec(
            extension=extension.use(settings),
            model=files.get(MODEL),
            formulas=formulas,
            headers=tuple(source for path, source in files.items() if path.endswith((".h", ".inc"))),
            registers=16 if settings["RV32E"] else 32,
        )
        roles.append(f"operands-{len(roles) + 1}" if roles else "operands")
        title = f"{name} against its {'model' if spec.model else 'formulas'}, on {core_title(catalog, core)}"
        builder.add("operands", spec, title, ["lint", "verilate"], roles[-1])
    return roles


def _formulas(catalog: Catalog, name: str) -> tuple[Encoding, ...]:
    return tuple(each for each in catalog.extensions[name].encodings if each.computes)


def read(sheet: Sheet) -> None:
    lint = sheet.result("lint", LintResult)
    if lint and lint.warnings:
        message, *others = lint.warnings
        if others:
            message += f" (and {len(others)} more in the lint step's log)"
        sheet.flag("lint-warning", message)
