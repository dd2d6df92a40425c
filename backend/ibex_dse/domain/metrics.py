"""Every metric, declared once. The order is that of tables and CSV columns, so new ones go last."""

from typing import Any

from ibex_dse.domain.measure import Measure
from ibex_dse.domain.metric import Metric, OnlyFor, Ratio

OF_NETLIST = (
    *("area_um2", "area_kge", "area_spread_kge", "cells", "fmax_mhz", "slack_ns", "cache_ram_area_um2"),
    *("luts", "ffs", "dsps", "brams"),
)
"""No firmware changes these."""

OF_MEMORY = ("code_bytes", "data_bytes", "stack_bytes", "heap_bytes", "memory_bytes", "sram_area_um2")


def _metric(name: str, title: str, unit: str, measure: Measure, method: str, **more: Any) -> Metric:
    of_call = not (measure == "layout" or more.get("of_device") or name in (*OF_NETLIST, *OF_MEMORY))
    return Metric(name=name, title=title, unit=unit, measure=measure, method=method, of_call=of_call, **more)


_DECLARED = (
    _metric(
        "cycles",
        "Cycles",
        "cycles",
        "cycles",
        "Clock cycles of one whole call, counted by the testbench",
        headline=True,
        ratios=[
            Ratio(
                name="speed_up", title="Speed-up", how="times", help="The baseline's cycles over this point's"
            )
        ],
    ),
    _metric("instructions", "Instructions", "instructions", "cycles", "Instructions retired in that call"),
    _metric("cycles_per_byte", "Cycles per byte", "cycles/B", "cycles", "Cycles over message bytes"),
    _metric(
        "fetched_bytes", "Fetched", "B", "cycles", "Four bytes per instruction-bus transfer, prefetches too"
    ),
    _metric("loaded_bytes", "Loaded", "B", "cycles", "Four bytes per read on the data bus"),
    _metric("stored_bytes", "Stored", "B", "cycles", "Four bytes per write on the data bus"),
    _metric("code_bytes", "Code", "B", "cycles", "Code that the call reaches, library routines included"),
    _metric("data_bytes", "Static data", "B", "cycles", "Constants and variables that the call reaches"),
    _metric("stack_bytes", "Stack", "B", "cycles", "Deepest stack observed in the call"),
    _metric(
        "memory_bytes",
        "Memory",
        "B",
        "cycles",
        "Code, static data, stack and heap together",
        headline=True,
        ratios=[
            Ratio(
                name="memory_saved",
                title="Memory saved",
                how="saved",
                help="The share of the baseline's memory that this point does not need",
            )
        ],
    ),
    _metric(
        "area_um2",
        "Area",
        "µm²",
        "area",
        "Cell area of the core and its extensions, every port live",
        replaced_by_layout=True,
        metrics21="synth__design__instance__area__stdcell",
    ),
    _metric(
        "area_kge",
        "Area",
        "kGE",
        "area",
        "Cell area in thousands of the library's smallest NAND2",
        headline=True,
        noise=0.006,
        replaced_by_layout=True,
        ratios=[
            Ratio(
                name="area_overhead", title="Area overhead", how="overhead", help="Area beyond the baseline's"
            ),
            Ratio(name="area_added_kge", title="Area added", how="added", help="Area minus the baseline's"),
        ],
    ),
    _metric(
        "cells",
        "Cells",
        "cells",
        "area",
        "Standard cells in the mapped netlist",
        replaced_by_layout=True,
        metrics21="synth__design__instance__count__stdcell",
    ),
    _metric(
        "fmax_mhz",
        "Fmax",
        "MHz",
        "area",
        "Fastest clock that the netlist or layout meets in OpenSTA",
        better="higher",
        headline=True,
        replaced_by_layout=True,
    ),
    _metric("time_us", "Time", "µs", "cycles", "Cycles at the point's clock"),
    _metric(
        "throughput_mbps",
        "Throughput",
        "Mbit/s",
        "cycles",
        "Message bits over time at the point's clock",
        better="higher",
    ),
    _metric(
        "power_mw",
        "Core power",
        "mW",
        "energy",
        "Core energy over time at the point's clock",
        replaced_by_layout=True,
        metrics21="synth__power__total",
        metrics21_scale=1e-3,
    ),
    _metric(
        "energy_core_nj",
        "Core energy",
        "nJ",
        "energy",
        "Toggles and glitches of the netlist running the call, and leakage",
        replaced_by_layout=True,
    ),
    _metric(
        "energy_imem_nj", "Instruction memory energy", "nJ", "energy", "Bits fetched times energy per bit"
    ),
    _metric(
        "energy_dmem_nj", "Data memory energy", "nJ", "energy", "Bits loaded and stored times energy per bit"
    ),
    _metric(
        "energy_nj",
        "Energy",
        "nJ",
        "energy",
        "Core, instruction memory, data memory and memory leakage together",
        headline=True,
        replaced_by_layout=True,
        ratios=[
            Ratio(
                name="energy_saved",
                title="Energy saved",
                how="saved",
                help="The share of the baseline's energy that this point does not need",
            )
        ],
    ),
    _metric(
        "luts",
        "LUTs",
        "LUTs",
        "area",
        "Look-up tables after Yosys maps the core to the FPGA family",
        headline=True,
        ratios=[
            Ratio(
                name="lut_overhead",
                title="LUT overhead",
                how="overhead",
                help="Look-up tables beyond the baseline's",
            )
        ],
    ),
    _metric("ffs", "Flip-flops", "FFs", "area", "Flip-flops after Yosys maps the core to the FPGA family"),
    _metric(
        "die_area_um2",
        "Die area",
        "µm²",
        "layout",
        "Area of the placed and routed die",
        metrics21="finish__design__die__area",
    ),
    _metric(
        "wirelength_um",
        "Wire length",
        "µm",
        "layout",
        "Total length of the routed wires",
        metrics21="detailedroute__route__wirelength",
    ),
    _metric(
        "coremark_per_mhz",
        "CoreMark",
        "CoreMark/MHz",
        "cycles",
        "CoreMark iterations per million cycles",
        better="higher",
        headline=True,
    ),
    _metric("cpi", "CPI", "cycles/instruction", "cycles", "Cycles over instructions", better=None),
    _metric(
        "slack_ns",
        "Slack",
        "ns",
        "area",
        "The point's period less the shortest that is met",
        better="higher",
        replaced_by_layout=True,
        metrics21="synth__timing__setup__ws",
    ),
    _metric(
        "time_at_fmax_us",
        "Time at Fmax",
        "µs",
        "area",
        "Cycles at the fastest clock that the netlist meets",
        replaced_by_layout=True,
        ratios=[
            Ratio(
                name="speed_up_at_fmax",
                title="Speed-up at Fmax",
                how="times",
                help="The same in time, each core at its own Fmax, so that a slow instruction cannot hide",
                only_for=OnlyFor(
                    input="strategy",
                    value="speed",
                    reason="a netlist that is mapped for area has an Fmax by chance: map both for speed",
                ),
            )
        ],
    ),
    _metric(
        "area_time_kge_us",
        "Area × time",
        "kGE·µs",
        "area",
        "Area times time at the point's clock",
        replaced_by_layout=True,
    ),
    _metric(
        "area_spread_kge",
        "Area spread",
        "kGE",
        "area",
        "Largest less smallest area of the repeated syntheses",
        better=None,
    ),
    _metric("cache_ram_area_um2", "Cache RAM area", "µm²", "area", "Cache RAM bits times SRAM area per bit"),
    _metric(
        "sram_area_um2", "Firmware SRAM area", "µm²", "area", "The firmware's memory times SRAM area per bit"
    ),
    _metric("dsps", "DSPs", "DSPs", "area", "DSP slices after Yosys maps the core to the FPGA family"),
    _metric("brams", "Block RAMs", "RAMs", "area", "Block RAMs after Yosys maps the core to the FPGA family"),
    _metric(
        "energy_per_byte_nj",
        "Energy per byte",
        "nJ/B",
        "energy",
        "Energy over message bytes",
        replaced_by_layout=True,
    ),
    _metric(
        "energy_delay_nj_us",
        "Energy × delay",
        "nJ·µs",
        "energy",
        "Energy times time at the point's clock",
        replaced_by_layout=True,
    ),
    _metric(
        "energy_glitch_nj",
        "Glitch energy",
        "nJ",
        "energy",
        "The part of the core's energy that nets spend before they settle",
        replaced_by_layout=True,
    ),
    _metric(
        "energy_error_nj",
        "Energy sampling error",
        "nJ",
        "energy",
        "Half-width of the 95% interval from timing only a sample of the cycles; otherwise 0",
        better=None,
        replaced_by_layout=True,
    ),
    _metric(
        "energy_memory_leakage_nj",
        "Memory leakage",
        "nJ",
        "energy",
        "The SRAM's leakage for the time of the call",
    ),
    _metric(
        "final_utilisation",
        "Final utilisation",
        "%",
        "layout",
        "Share of the rows that the final cells fill",
        better=None,
    ),
    _metric(
        "hold_slack_ns",
        "Hold slack",
        "ns",
        "layout",
        "Worst hold slack between the core's registers",
        better="higher",
    ),
    _metric("clock_buffers", "Clock buffers", "cells", "layout", "Buffers and inverters in the clock tree"),
    _metric(
        "clock_latency_ns", "Clock latency", "ns", "layout", "Mean delay from the clock port to a flip-flop"
    ),
    _metric(
        "congestion", "Congestion", "%", "layout", "Tracks taken, blocked or reserved in the busiest tile"
    ),
    _metric(
        "rule_violations", "Rule violations", "violations", "layout", "Rules broken after detailed routing"
    ),
    _metric(
        "closed_mhz",
        "Highest clock closed",
        "MHz",
        "layout",
        "Tightest clock that the Fmax search met",
        better="higher",
    ),
    _metric("heap_bytes", "Heap", "B", "cycles", "Most RAM that the allocator took from the system"),
    _metric(
        "setup_cycles",
        "One-time set-up",
        "cycles",
        "cycles",
        "Constructors, and what a first call takes beyond a later one; no part of cycles",
    ),
    _metric(
        "battery_days",
        "Battery life",
        "days",
        "energy",
        "The battery's rated energy over the average power",
        better="higher",
        headline=True,
        of_device=True,
        replaced_by_layout=True,
    ),
    _metric(
        "average_power_uw",
        "Average power",
        "µW",
        "energy",
        "Each call's energy times its rate, and idle power for the rest of the time",
        headline=True,
        of_device=True,
        replaced_by_layout=True,
        ratios=[
            Ratio(
                name="power_saved",
                title="Power saved",
                how="saved",
                help="The share of the baseline's average power that this design does not need",
            )
        ],
    ),
    _metric(
        "idle_power_uw",
        "Idle power",
        "µW",
        "energy",
        "The netlist asleep, with its clock running or stopped, and the SRAM's leakage",
        headline=True,
        of_device=True,
        replaced_by_layout=True,
    ),
    _metric(
        "duty_cycle",
        "Duty cycle",
        "s/s",
        "cycles",
        "Each call's time times its rate",
        headline=True,
        of_device=True,
    ),
    _metric(
        "keeps_up",
        "Keeps up",
        "0 or 1",
        "cycles",
        "1 if the duty cycle is at most 1, and otherwise 0",
        better="higher",
        of_device=True,
    ),
)

METRICS = {metric.name: metric for metric in _DECLARED}

RATIOS = {ratio.name: (metric, ratio) for metric in _DECLARED for ratio in metric.ratios}

REPLACED_BY_LAYOUT = tuple(metric.name for metric in _DECLARED if metric.replaced_by_layout)
