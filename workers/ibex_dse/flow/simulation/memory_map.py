"""Where things lie in Simple System's RAM."""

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
BUFFERS = Span(0x170000, 0x90000)
"""Of built-in firmware. Those of an upload lie at the end of the RAM, to leave it all that is free."""
INPUT = Span(0x1B0000, 0x50000)
"""A whole program's input, in place of buffers: its length in one word, then its bytes."""
