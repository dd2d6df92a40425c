"""Flags on how the firmware was built, and on what it did with the core's counters and extensions."""

from ibex_dse.domain.compiler_options import LINK_TIME
from ibex_dse.domain.point import Point
from ibex_dse.domain.steps.compile import CompileResult
from ibex_dse.domain.steps.simulate import SimulateResult
from ibex_dse.planning.plan.sheet import Sheet

_NAMED_SOURCES = 5
_FEW_INSTRUCTIONS = 4
_LAST_EVENT_COUNTER = 12


def read(sheet: Sheet, point: Point, firmware: CompileResult, run: SimulateResult) -> None:
    for name in run.unused_extensions:
        unused = f"The call makes no use of {name}, but the core pays for its area"
        if name in firmware.rewritten:
            unused += _why_not_rewritten(point, firmware)
        elif run.left_to_compiler:
            unused += _why_unused(name, point)
        sheet.flag("extension-unused", unused)
    if rewritten := [name for name, is_used in firmware.rewritten.items() if is_used]:
        replaced = f"Instructions of {' and '.join(rewritten)} replace sequences in the firmware"
        sheet.flag("rewritten", f"{replaced}, each proved equal to its formula. The source is unchanged")
    if firmware.keccak:
        ours = f"our SHA-3, on the Keccak of `{firmware.keccak}`"
        sheet.flag("sha3-supplied", f"The package brings no fips202.h, so its figures include {ours}")
    if firmware.left_out:
        named = list(firmware.left_out[:_NAMED_SOURCES])
        named += [f"{more} more"] if (more := len(firmware.left_out) - len(named)) else []
        sheet.flag("source-left-out", f"Left out, since the call does not need it: {'; '.join(named)}")
    for source, options in firmware.restraints.items():
        why = "to keep its work between the markers"
        sheet.flag("compiler-restrained", f"{source} was built with {' '.join(options)}, {why}")
    if run.instructions <= _FEW_INSTRUCTIONS * run.regions:
        few = f"{run.instructions / run.regions:.3g} instructions"
        cure = (
            "the compiler has done the work beforehand or dropped it: pin its inputs and results with DSE_PIN"
        )
        sheet.flag("region-nearly-empty", f"A region holds only {few}. If it should hold more, {cure}")
    if run.discarded_cycles:
        thrown = f"{run.discarded_cycles:,} cycles that were counted before it are left out"
        sheet.flag("count-restarted", f"The program restarted its count, so {thrown}")
    if run.missing_counters:
        names = ", ".join(f"mhpmcounter{number}" for number in run.missing_counters)
        cure = "`--set MHPMCounterNum=10` adds the counters of all ten events"
        if min(run.missing_counters) > _LAST_EVENT_COUNTER:
            cure = f"Ibex has no event beyond mhpmcounter{_LAST_EVENT_COUNTER}"
        sheet.flag("counter-missing", f"The program read {names}, which this core lacks, and got 0: {cure}")


def _why_not_rewritten(point: Point, firmware: CompileResult) -> str:
    if point.compiler is None:
        return ". A prebuilt program is not rewritten"
    if LINK_TIME in firmware.options.split():
        return f". A build with {LINK_TIME} is not rewritten"
    return ". No sequence that it runs matches one of the formulas"


def _why_unused(name: str, point: Point) -> str:
    intrinsics = f"the intrinsics of <ext/{name}.h>"
    if name != "zbkb" or point.compiler == "clang":
        return f". From C, its instructions are reached through {intrinsics}"
    cure = f"use {intrinsics}, choose the compiler Clang, or set `rewrite` to all"
    return f". GCC 12 makes no rotate instruction from C for Zbkb alone: {cure}"
