"""Reads Liberty cell libraries into typed values, in ns, pF, pJ, nW and volts."""

from ibex_dse.cells.liberty.expression import Expression, parse_expression
from ibex_dse.cells.liberty.includes import whole_files
from ibex_dse.cells.liberty.model import (
    Cell,
    InternalPower,
    Leakage,
    Library,
    Pin,
    Storage,
    Table,
    TimingArc,
    Units,
    WireLoad,
)
from ibex_dse.cells.liberty.reader import read_library
from ibex_dse.cells.liberty.source import MAX_BYTES, LibertyError, read_text

__all__ = [
    "MAX_BYTES",
    "Cell",
    "Expression",
    "InternalPower",
    "Leakage",
    "LibertyError",
    "Library",
    "Pin",
    "Storage",
    "Table",
    "TimingArc",
    "Units",
    "WireLoad",
    "parse_expression",
    "read_library",
    "read_text",
    "whole_files",
]
