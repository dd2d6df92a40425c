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
STACK = Span(0x180000, 0x10000)
BUFFERS = Span(0x190000, 0x70000)
