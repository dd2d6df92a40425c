"""The memory of all a device's firmware together."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from ibex_dse.domain.metrics import OF_MEMORY
from ibex_dse.domain.steps.compile import CompileResult
from ibex_dse.domain.steps.simulate import SimulateResult
from ibex_dse.domain.steps.symbols import SymbolsResult
from ibex_dse.planning.plan.sheet import Sheet

_Piece = tuple[str, Literal["code", "data"], str]
"""A symbol's name and kind, and a hash of what it holds."""


def read(whole: Sheet, calls: Sequence[Sequence[Sheet]]) -> int | None:
    """From each call's runs. Returns the bytes that the SRAM must hold, with buffers, once that is known.

    Calls take turns, so they share one stack and one set of buffers. Each firmware keeps its own heap.
    """
    pieces: dict[_Piece, int] = {}
    heaps: dict[str, int] = {}
    runs: list[SimulateResult] = []
    for sheet in (sheet for call in calls for sheet in call):
        build, run = sheet.result("compile", CompileResult), sheet.result("simulate", SimulateResult)
        contents = sheet.result("symbols", SymbolsResult)
        if build is None or run is None or contents is None:
            return None
        runs.append(run)
        heaps[contents.whole] = max(heaps.get(contents.whole, 0), run.heap_bytes or 0)
        own: Counter[_Piece] = Counter()
        for symbol in (*build.symbols, *run.further_symbols):
            own[symbol.name, symbol.kind, contents.hashes.get(symbol.name, contents.whole)] += symbol.bytes
        pieces |= {piece: max(size, pieces.get(piece, 0)) for piece, size in own.items()}

    code, data = (sum(n for (_, each, _), n in pieces.items() if each == kind) for kind in ("code", "data"))
    stack, heap = max(run.stack_bytes or 0 for run in runs), sum(heaps.values())
    whole.put(code_bytes=code, data_bytes=data)
    if any(run.stack_bytes is None for run in runs):
        whole.miss(set(OF_MEMORY) - {"code_bytes", "data_bytes"}, "the stack of one call could not be found")
    else:
        whole.put(stack_bytes=stack, heap_bytes=heap, memory_bytes=code + data + stack + heap)
        by_symbol = Counter({"(stack)": stack, "(heap)": heap})
        for (name, _, _), size in pieces.items():
            by_symbol[name] += size
        whole.breakdowns["memory_bytes_by_symbol"] = dict((+by_symbol).most_common())
    return code + data + stack + heap + max(run.buffer_bytes for run in runs)
