"""The memory of a call: what the build holds, and what the run took besides."""

from collections import Counter

from ibex_dse.domain.steps.compile import CompileResult
from ibex_dse.domain.steps.simulate import SimulateResult
from ibex_dse.planning.plan.sheet import Sheet


def read(sheet: Sheet, firmware: CompileResult, run: SimulateResult) -> None:
    code = firmware.code_bytes + sum(each.bytes for each in run.further_symbols if each.kind == "code")
    data = firmware.data_bytes + sum(each.bytes for each in run.further_symbols if each.kind == "data")
    sheet.put(code_bytes=code, data_bytes=data)
    if run.stack_bytes is None:
        reason = "the ELF file has no symbol `main` or `_stack_start`"
        sheet.miss(["stack_bytes", "heap_bytes", "memory_bytes"], reason)
        return
    sheet.put(stack_bytes=run.stack_bytes, memory_bytes=code + data + run.stack_bytes + (run.heap_bytes or 0))
    if run.heap_bytes is None:
        sheet.miss(["heap_bytes"], "measured before the heap was counted, so memory_bytes leaves it out")
    else:
        sheet.put(heap_bytes=run.heap_bytes)


def read_parts(sheet: Sheet, firmware: CompileResult, run: SimulateResult) -> None:
    parts = Counter({"(stack)": run.stack_bytes or 0, "(heap)": run.heap_bytes or 0})
    for symbol in (*firmware.symbols, *run.further_symbols):
        parts[symbol.name] += symbol.bytes
    sheet.breakdowns["memory_bytes_by_symbol"] = dict((+parts).most_common())
