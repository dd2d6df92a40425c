"""Testing an uploaded extension's instructions against its C model and its formulas."""

from ibex_dse.domain.extension import Encoding, ExtensionUse
from ibex_dse.domain.values import Frozen, Source


class OperandsSpec(Frozen):
    extension: ExtensionUse
    model: Source | None
    formulas: tuple[Encoding, ...] = ()
    headers: tuple[Source, ...]
    registers: int
    """How many the core has."""


class OperandsResult(Frozen):
    cases: int
