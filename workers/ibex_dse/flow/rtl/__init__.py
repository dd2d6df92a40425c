"""Turns a core's description into SystemVerilog that Verilator and Yosys both read."""

from ibex_dse.flow.rtl.design import Design, Ram
from ibex_dse.flow.rtl.staging import FILES, stage, stage_for

__all__ = ["FILES", "Design", "Ram", "stage", "stage_for"]
