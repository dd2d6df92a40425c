"""What the testbench reports of one run. hw/sim/outcome.cc writes it."""

from typing import Annotated, Literal

from pydantic import BeforeValidator

from ibex_dse.domain.values import Frozen
from ibex_dse.flow.simulation.memory_map import Span

Hex = Annotated[bytes, BeforeValidator(bytes.fromhex)]


class Fault(Frozen):
    kind: Literal[
        "trap", "alert", "stack-overflow", "stray-write", "saved-register", "loop", "stuck", "asleep",
        "cycle-limit", "heap-overflow", "fatal",
    ]  # fmt: skip
    pc: int
    value: int
    """A trap's mtval, or else the address, register, alerts or stall bits concerned."""
    cause: int
    """A trap's mcause."""
    arguments: tuple[int, int, int, int]
    """Of a fatal call, whose function is at `value`."""


class Run(Frozen):
    """The counters cover the measured window."""

    fault: Fault | None = None
    traps: tuple[Fault, ...]
    """Every exception and interrupt that was taken."""
    total_cycles: int
    windows: int
    """How often the window opened."""
    first_pc: int
    last_pc: int
    """Of the first and the last instruction in the window."""
    call_returned: bool
    returned: int
    """What the call returned, or the program gave to `exit`."""
    status: int | None = None
    """The same, as seen in the registers: a prebuilt program tells the testbench nothing."""
    implied: bool
    """The program began no region of its own."""
    restarts: int
    """How often the count began afresh,"""
    discarded_cycles: int
    """and what that threw away of regions that the program had begun."""
    setup_cycles: int
    """Of the constructors."""
    kept_state: bool
    """The window wrote to the program's variables or heap."""
    counters_read: int
    """Bit n: the program read `mhpmcounter`n."""
    heap: Span
    """All that `sbrk` ever gave."""
    heap_refused: bool
    watches: tuple[tuple[int, int], ...]
    """How often each watched span was run, read or written, inside the window and outside it."""
    cycles: int
    activity: dict[str, int]
    """What each cycle was spent on: `retire`, or the cause of a stall."""
    fetches: int
    loads: int
    stores: int
    cache_read_bits: int
    cache_written_bits: int
    stack_bytes: int
    places: tuple[tuple[int, int, int, int], ...] = ()
    """Address, decompressed instruction, cycles and times retired."""
    phases: tuple[tuple[int, int, int, int, int], ...] = ()
    """Outer phase, inner phase, cycles, instructions and entries. Phases count from 1."""
    call_nodes: tuple[tuple[int, int, int, int, int], ...] = ()
    """Parent, function, own cycles, own instructions and calls. Nodes count from 1, parents first."""
    functions: tuple[tuple[int, int, int], ...] = ()
    """Function, inclusive cycles and calls."""
    devices_reached: int
    """Bit n is set if the core's nth bus extension had a transfer."""
    behaviour: int
    """With uploaded registers, a digest of when each instruction retired and of what it stored."""
    after_reset: tuple[int, ...]
    """A digest of each of those registers, when the reset ended."""
    console: Hex
    memory: tuple[Hex, ...]

    @property
    def instructions(self) -> int:
        return self.activity["retire"]
