"""The steps that judge an uploaded extension."""

from ibex_dse.domain.core import Hardware
from ibex_dse.domain.extension import ExtensionUse
from ibex_dse.domain.values import Frozen, Source


class LintSpec(Frozen):
    hardware: Hardware
    """The whole core, since macros and names reach from one file to the next."""
    uploads: tuple[str, ...]
    """Which of its extensions to judge."""


class LintResult(Frozen):
    warnings: tuple[str, ...]
    switched_off: tuple[str, ...]
    """Mnemonics that their module does not accept with these parameters."""


class OperandsSpec(Frozen):
    extension: ExtensionUse
    model: Source
    headers: tuple[Source, ...]
    registers: int
    """How many the core has."""


class OperandsResult(Frozen):
    cases: int
