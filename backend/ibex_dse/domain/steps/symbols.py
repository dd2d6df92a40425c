"""Telling which functions and tables two builds have in common."""

from ibex_dse.domain.values import Frozen


class SymbolsSpec(Frozen):
    pass


class SymbolsResult(Frozen):
    hashes: dict[str, str]
    """By name: of what a symbol holds, and all that it refers to, wherever the linker put them."""
    whole: str
    """Of the program, for what no symbol names."""
