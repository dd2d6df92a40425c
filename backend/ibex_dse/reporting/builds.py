"""How firmware was built, in words."""

from ibex_dse.domain.parts import CallReport
from ibex_dse.domain.report import PointReport
from ibex_dse.reporting.inputs import phrase_of


def options_of(call: PointReport | CallReport) -> str:
    """All of them, once the build is known, and else what was asked for."""
    if call.build:
        return call.build.options
    return " ".join(filter(None, [phrase_of("optimisation", call.optimisation or ""), call.compiler_flags]))


def firmware_text(call: PointReport | CallReport) -> str:
    name = f"{call.algorithm}/{call.implementation}"
    if call.compiler is None:
        return f"{name}, prebuilt"
    return (
        f"{name}, with Clang {options_of(call)}" if call.compiler == "clang" else f"{name} {options_of(call)}"
    )
