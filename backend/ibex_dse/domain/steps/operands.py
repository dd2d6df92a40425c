"""Testing an uploaded extension's instructions against its C model."""

from ibex_dse.domain.extension import ExtensionUse
from ibex_dse.domain.values import Frozen, Source


class OperandsSpec(Frozen):
    extension: ExtensionUse
    model: Source
    headers: tuple[Source, ...]
    registers: int
    """How many the core has."""


class OperandsResult(Frozen):
    cases: int
