"""Reads the record of the core's ports that hw/sim/port_trace.h writes."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

RECORDS_PER_STATE = 64


@dataclass(frozen=True)
class Signal:
    name: str
    direction: Literal["input", "output"]
    offset: int
    """In bytes, from the start of a record."""
    width: int


@dataclass(frozen=True)
class PortTrace:
    """One record for each cycle from reset. Byte 0 of a record is 1 inside the measured window."""

    path: Path
    offset: int
    """Where the first record starts in the file."""
    record_bytes: int
    cycles: int
    """In the file. A stream has none yet."""
    signals: tuple[Signal, ...]
    constants: dict[str, int]
    states: Path
    """If asked for: the bytes of the Verilated model at every 64th record, from record 0.

    If this is `path` itself, each state comes just before its record.
    """
    state_bytes: int

    @property
    def records(self) -> NDArray[np.uint8]:
        return np.memmap(self.path, np.uint8, "r", self.offset, (self.cycles, self.record_bytes))


def states_path(trace: Path) -> Path:
    return trace.with_suffix(".states")


def read_port_trace(path: Path) -> PortTrace:
    with path.open("rb") as stream:
        line = stream.readline()
    header = json.loads(line)
    return PortTrace(
        path=path,
        offset=len(line),
        record_bytes=header["record_bytes"],
        cycles=(path.stat().st_size - len(line)) // header["record_bytes"],
        signals=tuple(Signal(**signal) for signal in header["signals"]),
        constants=header["constants"],
        states=states_path(path),
        state_bytes=header["state_bytes"],
    )
