"""Which patterns of a block become one instruction each, and where those go.

Registers stay as they were allocated. So a new instruction must stand where its sources are still in their
registers, and where its own is free. That is the place of the last instruction that it replaces, or else an
earlier one.
"""

from bisect import bisect_left, bisect_right, insort
from collections import Counter
from collections.abc import Iterable
from math import ceil, inf
from typing import NamedTuple

from ibex_dse.flow.rewriting.dataflow import Dataflow, Pattern

_PASSES = 3


class Replacement(NamedTuple):
    pattern: Pattern
    position: float
    """Among the indices of the block's instructions."""
    saved: int
    """Cycles."""


class Cover:
    def __init__(self, flow: Dataflow) -> None:
        self.flow = flow
        self.replacements: dict[int, Replacement] = {}
        """By the value that each makes."""
        self.dropped: set[int] = set()
        self._readers = Counter(value for operands in flow.operands for value in operands)
        self._readers.update(flow.results.values())
        # For each register, the position and the index of whatever writes it, and of whatever uses it at all.
        self._writes: list[list[tuple[float, int]]] = [[] for _ in range(32)]
        self._uses: list[list[tuple[float, int]]] = [[] for _ in range(32)]
        self._taken: set[float] = set()
        for index in range(len(flow.meanings)):
            self._enter(index)

    @property
    def saved(self) -> int:
        return sum(each.saved for each in self.replacements.values())

    def replace_all(self, patterns: Iterable[Pattern]) -> None:
        """Those that save most go first. One may make room for another, so the rest are tried again."""
        waiting = sorted(
            patterns, key=lambda each: (-self.saving(each), len(each.cone), -each.root, each.sources)
        )
        for _ in range(_PASSES):
            left = [each for each in waiting if not self._replace(each)]
            if len(left) == len(waiting):
                return
            waiting = left

    def saving(self, pattern: Pattern) -> int:
        """In cycles, if there is a place for it."""
        freed = self._freed_by(pattern)
        return sum(map(self._cycles, freed)) - 1 if freed else 0

    def position(self, index: int) -> float:
        return self.replacements[index].position if index in self.replacements else index

    def operands(self, index: int) -> tuple[int, ...]:
        return (
            self.replacements[index].pattern.sources
            if index in self.replacements
            else self.flow.operands[index]
        )

    def _cycles(self, index: int) -> int:
        return 1 if index in self.replacements else self.flow.meanings[index].cycles

    def _freed_by(self, pattern: Pattern) -> list[int]:
        """The root, and what nothing would need any longer."""
        if pattern.root in self.dropped or not self.dropped.isdisjoint(pattern.sources):
            return []
        freed = [pattern.root]
        lost: dict[int, int] = {}
        for index in freed:
            for value in self.operands(index):
                lost[value] = lost.get(value, 0) + 1
                is_unread = lost[value] == self._readers[value] and value not in pattern.sources
                if is_unread and value >= 0 and self.flow.meanings[value].formula:
                    freed.append(value)
        return freed

    def _replace(self, pattern: Pattern) -> bool:
        freed = self._freed_by(pattern)
        saved = sum(map(self._cycles, freed)) - 1
        if saved <= 0 or (position := self._place_for(pattern, set(freed))) is None:
            return False
        for index in freed:
            self._leave(index)
            self._readers.subtract(self.operands(index))
            if index in self.replacements:
                saved += self.replacements.pop(index).saved
        self.dropped.update(freed[1:])
        self.replacements[pattern.root] = Replacement(pattern, position, saved)
        self._readers.update(pattern.sources)
        self._enter(pattern.root)
        return True

    def _place_for(self, pattern: Pattern, freed: set[int]) -> float | None:
        usual = self.position(pattern.root)
        overwritten = min(self._overwritten_at(source, freed) for source in pattern.sources)
        if usual < overwritten:
            return usual
        position = (ceil(overwritten) - 1 + overwritten) / 2
        while position in self._taken and position < overwritten:
            position = (position + overwritten) / 2
        uses = self._uses[self.flow.register_of(pattern.root)]
        passed = uses[bisect_right(uses, (position, inf)) : bisect_left(uses, (usual, -inf))]
        is_free = all(index in freed for _, index in passed)
        has_sources = all(self.position(source) < position for source in pattern.sources)
        return position if is_free and has_sources and 0 < position < overwritten else None

    def _overwritten_at(self, value: int, freed: set[int]) -> float:
        writes = self._writes[self.flow.register_of(value)]
        later = range(bisect_right(writes, (self.position(value), inf)), len(writes))
        return next((writes[each][0] for each in later if writes[each][1] not in freed), inf)

    def _lists_with(self, index: int) -> list[list[tuple[float, int]]]:
        written = self.flow.register_of(index)
        used = {written, *map(self.flow.register_of, self.operands(index))}
        return [self._writes[written], *(self._uses[register] for register in used)]

    def _enter(self, index: int) -> None:
        self._taken.add(self.position(index))
        for entries in self._lists_with(index):
            insort(entries, (self.position(index), index))

    def _leave(self, index: int) -> None:
        for entries in self._lists_with(index):
            del entries[bisect_left(entries, (self.position(index), index))]
