"""Which registers may still be read after each block, over all of a program's own code.

Calls are followed into the callee and returns back to every caller, so assembly may pass values in any
register. Only code that we do not see, a library or the harness, is taken to keep the calling convention.
"""

from collections import defaultdict
from collections.abc import Iterable

from ibex_dse.flow.rewriting.blocks import Block, Code, Place
from ibex_dse.flow.rewriting.decoding import RA


def _set_of(registers: Iterable[int]) -> int:
    return sum(1 << number for number in set(registers))


_ALL = _set_of(range(32))
_SAVED = _set_of([2, 3, 4, 8, 9, *range(18, 28)])
_RETURNED = _SAVED | _set_of([10, 11])
# t2 carries the frame of a nested function.
_PASSED = _SAVED | _set_of([RA, 7, *range(10, 18)])

# A set of registers: those live at a block's start or end, or after the return from its function.
_Variable = tuple[str, Block | None]
_AT_ANY_POINTER: _Variable = ("at any address that is held", None)
_AFTER_ANY_POINTER: _Variable = ("after any indirect call", None)
_AFTER_ANY_RETURN: _Variable = ("at any address that may be in ra", None)


def live_after(code: Code) -> dict[Block, int]:
    """Bit n stands for xn."""
    equations = _Equations(code)
    live = equations.solve()
    return {block: live["end", block] for block in code.blocks.values()}


class _Equations:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._live: dict[_Variable, int] = defaultdict(int)
        self._includers: dict[_Variable, list[_Variable]] = defaultdict(list)
        self._written: dict[Block, int] = {}
        for place, block in code.blocks.items():
            self._add_body(block)
            self._add_exit(block)
            if place in code.entries:
                self._live["return", block] |= _RETURNED
            if place in code.taken:
                self._include(_AT_ANY_POINTER, ("start", block))
                self._include(("return", block), _AFTER_ANY_POINTER)
            if place in code.return_points:
                self._include(_AFTER_ANY_RETURN, ("start", block))

    def solve(self) -> dict[_Variable, int]:
        live, pending = self._live, list(self._live)
        while pending:
            variable = pending.pop()
            passed = [(each, live[variable]) for each in self._includers[variable]]
            if variable[0] == "end" and (block := variable[1]):
                passed.append((("start", block), live[variable] & ~self._written[block]))
            for includer, registers in passed:
                if registers & ~live[includer]:
                    live[includer] |= registers
                    pending.append(includer)
        return live

    def _include(self, whole: _Variable, part: _Variable) -> None:
        self._includers[part].append(whole)

    def _add_body(self, block: Block) -> None:
        read = written = 0
        for each in block.instructions:
            read |= _set_of(each.meaning.reads) & ~written
            written |= 1 << each.meaning.writes
        self._live["start", block] |= read
        self._written[block] = written

    def _add_exit(self, block: Block) -> None:
        last = block.instructions[-1]
        kind, link, end = last.meaning.kind, last.meaning.writes, ("end", block)
        is_jump = kind in ("jal", "jalr")
        if is_jump and link:
            self._add_call(block)
        else:
            for target in last.targets:
                self._add_flow(block, self._block_at(target))
            if last.may_leave:
                self._live[end] |= _PASSED
            if last.may_leave or kind == "jalr":
                self._include(end, ("return", block))
                self._include(end, _AFTER_ANY_RETURN)
        if kind == "jalr" and not link and last.meaning.reads != (RA,):
            # A table of jumps, a tail call, or a return through another register.
            self._live[end] = _ALL
            self._include(_AFTER_ANY_POINTER, ("return", block))
        if kind == "unknown":
            self._live[end] = _ALL
        if link or not is_jump:
            self._add_flow(block, block.following)

    def _add_flow(self, block: Block, successor: Block | None) -> None:
        if successor is None:
            self._live["end", block] = _ALL
        else:
            self._include(("end", block), ("start", successor))
            self._include(("return", successor), ("return", block))

    def _add_call(self, block: Block) -> None:
        last, end = block.instructions[-1], ("end", block)
        returns = [_AFTER_ANY_POINTER] if not last.is_direct else []
        if not last.is_direct:
            self._include(end, _AT_ANY_POINTER)
        if last.may_leave or not last.is_direct:
            self._live[end] |= _PASSED if last.meaning.writes == RA else _ALL
        for callee in map(self._block_at, last.targets):
            if callee is None:
                self._live[end] = _ALL
            else:
                self._include(end, ("start", callee))
                returns.append(("return", callee))
        for each in returns:
            if block.following:
                self._include(each, ("start", block.following))

    def _block_at(self, place: Place) -> Block | None:
        return self._code.blocks.get(place)
