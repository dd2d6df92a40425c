"""Code and data size, from a program linked with nothing but what the measured function reaches."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from ibex_dse.domain.steps.compile import CompileResult, SymbolSize
from ibex_dse.flow.simulation.memory_map import RAM, Span
from ibex_dse.flow.simulation.program import Program

# The harness is not the firmware's, and the room for .tbss is part of .bss. A prebuilt program may
# reserve a stack and a heap.
_NOT_COUNTED = (".runtime", ".tbss", ".stack", ".heap")
_UNNAMED: dict[Literal["code", "data"], str] = {"code": "(padding)", "data": "(unnamed data)"}


def footprint(program: Program, without: Sequence[Span] = ()) -> CompileResult:
    counts = bytearray(b"\1") * RAM.size
    for span in without:
        counts[span.start - RAM.start : span.end - RAM.start] = bytes(span.size)

    def counted(start: int, end: int) -> int:
        return counts.count(1, start - RAM.start, end - RAM.start) if without else end - start

    sizes: Counter[tuple[str, Literal["code", "data"]]] = Counter()
    for section in program.sections:
        if section.name in _NOT_COUNTED:
            continue
        kind: Literal["code", "data"] = "code" if section.executable else "data"
        sizes[_UNNAMED[kind], kind] += counted(section.span.start, section.span.end)
        covered = section.span.start
        for symbol in program.symbols:
            # A symbol inside another, such as a second entry point, adds only what lies beyond it.
            start, end = max(covered, symbol.span.start), min(symbol.span.end, section.span.end)
            if section.span.holds(symbol.span.start) and start < end:
                own = counted(start, end)
                sizes[symbol.name, kind] += own
                sizes[_UNNAMED[kind], kind] -= own
                covered = symbol.span.end
    symbols = [SymbolSize(name=name, kind=kind, bytes=n) for (name, kind), n in sizes.most_common() if n]
    return CompileResult(
        code_bytes=sum(symbol.bytes for symbol in symbols if symbol.kind == "code"),
        data_bytes=sum(symbol.bytes for symbol in symbols if symbol.kind == "data"),
        symbols=tuple(symbols),
    )


def heap_bytes(program: Program, heap: Span) -> int:
    """A heap that the program keeps in an array of its own is already part of its data."""
    counted = (each.span for each in program.sections if each.name not in _NOT_COUNTED)
    return 0 if any(span.holds(heap.start) for span in counted) else heap.size
