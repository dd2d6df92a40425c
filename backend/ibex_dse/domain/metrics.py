"""Every metric, declared once. The order is that of tables and CSV columns, so new ones go last."""

from typing import Literal

from ibex_dse.domain.point import Measure
from ibex_dse.domain.values import Frozen


class Metric(Frozen):
    name: str
    title: str
    unit: str
    better: Literal["lower", "higher"]
    measure: Measure
    method: str
    metrics21: str | None = None
    metrics21_scale: float = 1
    """What to multiply by for the unit that METRICS2.1 reports use."""


_HIGHER_IS_BETTER = {
    "fmax_mhz",
    "throughput_mbps",
    "coremark_per_mhz",
    "slack_ns",
    "hold_slack_ns",
    "closed_mhz",
}

_METRICS21 = {
    "area_um2": ("synth__design__instance__area__stdcell", 1),
    "cells": ("synth__design__instance__count__stdcell", 1),
    "slack_ns": ("synth__timing__setup__ws", 1),
    "power_mw": ("synth__power__total", 1e-3),
    "die_area_um2": ("finish__design__die__area", 1),
    "wirelength_um": ("detailedroute__route__wirelength", 1),
}

# fmt: off
_TABLE: tuple[tuple[str, str, str, Measure, str], ...] = (
    ("cycles", "Cycles", "cycles", "cycles", "Clock cycles of one whole call, counted by the testbench"),
    ("instructions", "Instructions", "instructions", "cycles", "Instructions retired in that call"),
    ("cycles_per_byte", "Cycles per byte", "cycles/B", "cycles", "Cycles over message bytes"),
    ("fetched_bytes", "Fetched", "B", "cycles", "Four bytes per instruction-bus transfer, prefetches too"),
    ("loaded_bytes", "Loaded", "B", "cycles", "Four bytes per read on the data bus"),
    ("stored_bytes", "Stored", "B", "cycles", "Four bytes per write on the data bus"),
    ("code_bytes", "Code", "B", "cycles", "Code that the call reaches, library routines included"),
    ("data_bytes", "Static data", "B", "cycles", "Constants and variables that the call reaches"),
    ("stack_bytes", "Stack", "B", "cycles", "Deepest stack observed in the call"),
    ("memory_bytes", "Memory", "B", "cycles", "Code, static data and stack together"),
    ("area_um2", "Area", "µm²", "area", "Cell area of the core and its extensions, every port live"),
    ("area_kge", "Area", "kGE", "area", "Cell area in thousands of the library's smallest NAND2"),
    ("cells", "Cells", "cells", "area", "Standard cells in the mapped netlist"),
    ("fmax_mhz", "Fmax", "MHz", "area", "Fastest clock that the netlist or layout meets in OpenSTA"),
    ("time_us", "Time", "µs", "cycles", "Cycles at the point's clock"),
    ("throughput_mbps", "Throughput", "Mbit/s", "cycles", "Message bits over time at the point's clock"),
    ("power_mw", "Core power", "mW", "energy", "Core energy over time at the point's clock"),
    ("energy_core_nj", "Core energy", "nJ", "energy", "Toggles of the netlist running the call, and leakage"),
    ("energy_imem_nj", "Instruction memory energy", "nJ", "energy", "Bits fetched times energy per bit"),
    ("energy_dmem_nj", "Data memory energy", "nJ", "energy", "Bits loaded and stored times energy per bit"),
    ("energy_nj", "Energy", "nJ", "energy", "Core, instruction memory and data memory together"),
    ("luts", "LUTs", "LUTs", "area", "Look-up tables after Yosys maps the core to the FPGA family"),
    ("ffs", "Flip-flops", "FFs", "area", "Flip-flops after Yosys maps the core to the FPGA family"),
    ("die_area_um2", "Die area", "µm²", "layout", "Area of the placed and routed die"),
    ("wirelength_um", "Wire length", "µm", "layout", "Total length of the routed wires"),
    ("coremark_per_mhz", "CoreMark", "CoreMark/MHz", "cycles", "CoreMark iterations per million cycles"),
    ("cpi", "CPI", "cycles/instruction", "cycles", "Cycles over instructions"),
    ("slack_ns", "Slack", "ns", "area", "The point's period less the shortest that is met"),
    ("time_at_fmax_us", "Time at Fmax", "µs", "area", "Cycles at the fastest clock that the netlist meets"),
    ("area_time_kge_us", "Area × time", "kGE·µs", "area", "Area times time at the point's clock"),
    ("area_spread_kge", "Area spread", "kGE", "area", "Largest less smallest area of the repeated syntheses"),
    ("cache_ram_area_um2", "Cache RAM area", "µm²", "area", "Cache RAM bits times SRAM area per bit"),
    ("sram_area_um2", "Firmware SRAM area", "µm²", "area", "The firmware's memory times SRAM area per bit"),
    ("dsps", "DSPs", "DSPs", "area", "DSP slices after Yosys maps the core to the FPGA family"),
    ("brams", "Block RAMs", "RAMs", "area", "Block RAMs after Yosys maps the core to the FPGA family"),
    ("energy_per_byte_nj", "Energy per byte", "nJ/B", "energy", "Energy over message bytes"),
    ("energy_delay_nj_us", "Energy × delay", "nJ·µs", "energy", "Energy times time at the point's clock"),
    ("energy_core_correlated_nj", "Core energy, Q and QN correlated", "nJ", "energy",
     "Core energy with each flip-flop's Q and QN taken as inverses, which OpenSTA does not do"),
    ("final_utilisation", "Final utilisation", "%", "layout", "Share of the rows that the final cells fill"),
    ("hold_slack_ns", "Hold slack", "ns", "layout", "Worst hold slack between the core's registers"),
    ("clock_buffers", "Clock buffers", "cells", "layout", "Buffers and inverters in the clock tree"),
    ("clock_latency_ns", "Clock latency", "ns", "layout", "Mean delay from the clock port to a flip-flop"),
    ("congestion", "Congestion", "%", "layout", "Tracks taken, blocked or reserved in the busiest tile"),
    ("rule_violations", "Rule violations", "violations", "layout", "Rules broken after detailed routing"),
    ("closed_mhz", "Highest clock closed", "MHz", "layout", "Tightest clock that the Fmax search met"),
)
# fmt: on

METRICS = {
    name: Metric(
        name=name,
        title=title,
        unit=unit,
        better="higher" if name in _HIGHER_IS_BETTER else "lower",
        measure=measure,
        method=method,
        metrics21=_METRICS21[name][0] if name in _METRICS21 else None,
        metrics21_scale=_METRICS21[name][1] if name in _METRICS21 else 1,
    )
    for name, title, unit, measure, method in _TABLE
}

# fmt: off
REPLACED_BY_LAYOUT = (
    "area_um2", "area_kge", "cells", "fmax_mhz", "slack_ns", "power_mw", "energy_core_nj", "energy_nj",
    "time_at_fmax_us", "area_time_kge_us", "energy_per_byte_nj", "energy_delay_nj_us",
    "energy_core_correlated_nj",
)
# fmt: on
"""Synthesis estimates these, and a routed point has the layout's values in their place."""
