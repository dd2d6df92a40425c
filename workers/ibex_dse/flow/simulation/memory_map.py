"""Where things lie in Simple System's RAM. firmware/runtime/link.ld holds the same map for the linker."""

from typing import NamedTuple


class Span(NamedTuple):
    start: int
    size: int

    @property
    def end(self) -> int:
        return self.start + self.size

    def holds(self, address: int) -> bool:
        return self.start <= address < self.end


RAM = Span(0x100000, 0x100000)
STACK = Span(0x160000, 0x10000)
BUFFERS = Span(0x170000, 0x90000)
INPUT = Span(0x1B0000, 0x50000)
"""A whole program's input, in place of buffers: its length in one word, then its bytes."""
