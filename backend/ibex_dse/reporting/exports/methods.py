"""A paragraph for a paper, stating the tools, library, clock and limits behind a set of points."""

from collections import defaultdict
from collections.abc import Iterable

from ibex_dse.domain.compiler_options import FOR_IBEX
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.values import spell
from ibex_dse.reporting.builds import options_of

IBEX_COMMIT = "5da1679f"
_ESTIMATE = "synthesis-estimate"
_COMPILERS = {"gcc": "GCC", "clang": "Clang"}

_Facts = defaultdict[str, dict[str, None]]


def methods_text(reports: Iterable[PointReport]) -> str:
    facts: _Facts = defaultdict(dict)
    for report in reports:
        if report.verification:
            for name, value in _facts(report):
                facts[name][value] = None
    if not facts:
        return "None of these points has a result yet.\n"
    parts = (
        _simulation(facts),
        _area(facts),
        _layout(facts),
        _energy(facts),
        _several_runs(facts),
        _caveats(facts),
    )
    return " ".join(sentence for part in parts for sentence in part) + "\n"


def _facts(report: PointReport) -> Iterable[tuple[str, str]]:
    yield from report.tools.items()
    yield "core", report.core
    for call in report.device.calls if report.device else [report]:
        options, ours = options_of(call), " ".join(FOR_IBEX[call.compiler or "gcc"])
        if f" {ours}" in options:
            options = f"{options.replace(f' {ours}', '')} with our defaults"
            yield "our defaults", f"{ours} for {_COMPILERS[call.compiler or 'gcc']}"
        yield f"built by {call.compiler}", options
        if call.compiler_defaults:
            yield "defaults", call.compiler_defaults
        if call.build and call.build.goal:
            yield "goal", call.build.goal
    if report.over_seeds:
        yield "seeds", str(report.over_seeds.runs)
    if report.device and report.metrics.get("idle_power_uw") is not None:
        yield "idle", report.device.idle
    yield "verification", str(report.verification)
    yield "wait states", spell(report.parameters.get("WaitStates", 0))
    yield from (("flag", flag.code) for flag in report.flags)
    if report.timing_evidence and report.timing_evidence.verdict != "no-verdict":
        yield "timing check", ""
    version = f" (library version {report.library_version})" if report.library_version else ""
    target = f"{report.technology}{version} at {spell(report.clock_mhz)} MHz"
    if report.metrics.get("area_um2") is not None:
        gating = "with" if report.clock_gating else "without"
        yield "library", target
        yield "mapping", f"the {report.strategy} strategy {gating} inserted clock gates"
        if (report.metrics.get("slack_ns") or 0) < 0:
            yield "unmet", target
        yield "method", str(report.method)
        yield "version", str(report.method_version)
        if report.wires:
            yield "wires", report.wires
    if report.method == "routed":
        yield "utilisation", f"{spell(report.utilisation or 0)}%"
        yield "effort", str(report.effort)
    if report.metrics.get("luts") is not None:
        yield "fpga", report.technology
    calls = [call.metrics for call in report.device.calls] if report.device else [report.metrics]
    if any(metrics.get("energy_core_nj") is not None for metrics in calls):
        yield "energy", str(report.method)
        yield "delays", str(report.delays)
        if any(metrics.get("energy_error_nj") for metrics in calls):
            yield "sampled", ""
        if memory := report.memory_energy:
            read, write = memory.read_fj_per_bit, memory.write_fj_per_bit
            figures = f"{read:.5g} fJ per bit read and {write:.5g} per bit written"
            if memory.leakage_mw is not None:
                figures += f", plus {memory.leakage_mw:.3g} mW of leakage,"
            yield "memory", f"{figures} on {report.technology} ({memory.origin.rstrip('.')})"


def _simulation(facts: _Facts) -> Iterable[str]:
    waits = "no" if list(facts["wait states"]) == ["0"] else _and(facts["wait states"])
    noun = "configurations" if len(facts["core"]) > 1 else "configuration"
    yield (
        f"We measured with ibex-dse on lowRISC's Ibex (commit {IBEX_COMMIT}; {noun} {_and(facts['core'])})."
    )
    yield (
        f"Firmware was {_builds(facts)} and run on the RTL in Verilator {_and(facts['verilator'])}, "
        f"from memory with {waits} wait states."
    )
    if facts["our defaults"]:
        yield f"Our defaults, which any other option overrides, are {_and(facts['our defaults'])}."
    if "ibex" in facts["defaults"]:
        which = "Except where marked as stock options, builds" if "stock" in facts["defaults"] else "Builds"
        yield f"{which} for speed had word-wise memory routines in place of picolibc's."
    if facts["goal"]:
        yield (
            f"Where several builds were tried, the {' or '.join(facts['goal'])} that gave the right output "
            "was kept."
        )
    if "rewritten" in facts["flag"]:
        yield (
            "In points marked as rewritten, sequences of the assembled code were replaced with instructions "
            f"of the core's extensions, each proved equal to its instruction by Z3 {_and(facts['z3'])}."
        )
    yield (
        "Cycles were counted in the testbench over one call, and memory is the code, static data and "
        "observed stack of that call."
    )
    if "model" in facts["verification"]:
        each = "Except where marked, each" if len(facts["verification"]) > 1 else "Each"
        yield f"{each} output was checked against an independent reference model."
    if "known-answer" in facts["verification"]:
        yield "Points marked known-answer were checked against outputs that were given with them."
    if "self-checked" in facts["verification"]:
        yield "Points marked self-checked rely on the program's own check."
    if "unverified" in facts["verification"]:
        yield "Points marked unverified had nothing to be checked against."
    if facts["timing check"]:
        yield (
            "The timing check followed the secret inputs through the retired instructions, for random and "
            "chosen values, and looked for branches, addresses and variable-time operands that depend on "
            "them; it covers only the paths that those values took."
        )


def _builds(facts: _Facts) -> str:
    compilers = [
        f"{title} {_and(facts[name])} ({'; '.join(facts[f'built by {name}'])})"
        for name, title in _COMPILERS.items()
        if facts[f"built by {name}"]
    ]
    ways = [f"built with {' or '.join(compilers)}"] if compilers else []
    if facts["built by None"]:
        ways.append("given prebuilt")
    return ", or ".join(ways)


def _area(facts: _Facts) -> Iterable[str]:
    if facts["library"]:
        yield (
            f"Area is the cell area of the core and its extensions with every port live and no memories, "
            f"synthesised by Yosys {_and(facts['yosys'])} for {_and(facts['library'])}, using "
            f"{_and(facts['mapping'])}; one gate equivalent is the library's smallest NAND2."
        )
    if _ESTIMATE in facts["method"]:
        if facts["opensta"]:
            yield f"Timing is from OpenSTA {_and(facts['opensta'])} with an ideal clock."
        which = "Points that are not marked as routed" if "routed" in facts["method"] else "These"
        yield f"{which} are estimates before placement and routing."
        if facts["wires"]:
            yield f"Their wires and clock tree are a model: {_and(facts['wires'])}."
    if facts["fpga"]:
        yield (
            f"FPGA resources are those of Yosys {_and(facts['yosys'])} for {_and(facts['fpga'])}, "
            "before placement."
        )


def _layout(facts: _Facts) -> Iterable[str]:
    if "routed" not in facts["method"]:
        return
    which = "Points marked as routed" if _ESTIMATE in facts["method"] else "The netlists"
    yield (
        f"{which} were placed and routed with OpenROAD {_and(facts['openroad'])} at an initial utilisation "
        f"of {_and(facts['utilisation'])}; their area includes repair buffers, the clock tree and taps, and "
        "they meet set-up and hold times with the propagated clock at the library's one corner."
    )
    wires = {
        "global": "estimated from global routes, with no detailed routing",
        "detailed": "extracted after detailed routing",
    }
    if len(facts["effort"]) > 1:
        wires = {effort: f"{words} (effort {effort})" for effort, words in wires.items()}
    yield f"Wire parasitics were {' or '.join(wires[effort] for effort in facts['effort'])}."


def _energy(facts: _Facts) -> Iterable[str]:
    if "routed" in facts["energy"]:
        yield (
            "Routed core energy combines the toggles of the routed netlist running that same call with its "
            "wire capacitances and the library's internal, switching and leakage figures."
        )
    if _ESTIMATE in facts["energy"]:
        yield (
            "Core energy combines the toggles of the mapped netlist running that same call with the "
            "library's internal, switching and leakage figures, and includes an estimated clock tree."
        )
    if facts["delays"].keys() - {"zero"}:
        which = "Except where marked as zero delay, each" if "zero" in facts["delays"] else "Each"
        yield (
            f"{which} cell was timed with its library delay at its own slew and load, so glitches are "
            "counted, and a pulse that is too short for a full swing costs the charge that it moves."
        )
    if facts["sampled"]:
        yield (
            "In long calls the glitches were timed in a stratified sample of the cycles, which leaves a 95% "
            "error of at most 0.5% of the core's energy."
        )
    if list(facts["delays"]) == ["zero"]:
        yield "The simulation has no delays, so glitches are not counted."
    elif "zero" in facts["delays"]:
        yield "In points marked as zero delay, glitches are not counted."
    if facts["memory"]:
        yield f"Memory energy counts four bytes for each bus transfer, at {_and(facts['memory'])}."


def _several_runs(facts: _Facts) -> Iterable[str]:
    if facts["seeds"]:
        yield (
            f"A figure for a range of seeds is the mean of {_and(facts['seeds'])} runs on random inputs, "
            "and its memory is the most that any of them took."
        )
    states = {"wfi": "asleep in wfi with its clock running", "clock-stopped": "with its clock stopped"}
    if facts["idle"]:
        yield (
            "A device's average power is each call's energy times its rate, plus for the rest of the time "
            f"the power of its netlist {' or '.join(states[idle] for idle in facts['idle'])}, and the "
            "leakage of an SRAM that holds all its firmware. Battery life is the rated energy over that "
            "power, with no radio, regulator, clock source or self-discharge."
        )


def _caveats(facts: _Facts) -> Iterable[str]:
    if "1" in facts["version"]:
        which = "Points marked as method version 1" if len(facts["version"]) > 1 else "These points"
        yield f"{which} were measured by an earlier method, whose energy is too low and Fmax too high."
    if facts["unmet"]:
        yield f"Some netlists do not meet their clock ({_and(facts['unmet'])}), and those points are marked."
    if len({target.partition(" at ")[0] for target in facts["library"]}) > 1:
        yield "Absolute values are not comparable between technologies."


def _and(items: Iterable[str]) -> str:
    *rest, last = list(items) or ["(version not recorded)"]
    return f"{', '.join(rest)} and {last}" if rest else last
