"""Runs hw/gatesim, and reads its counts."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ibex_dse.domain.errors import StepError
from ibex_dse.flow.gates.circuit import Wiring, write_circuit
from ibex_dse.flow.gates.netlist import Netlist, Nets
from ibex_dse.flow.simulation.port_trace import PortTrace

MAX_BINS = 200
_CHUNK_RECORDS = 16384


@dataclass(frozen=True)
class Activity:
    """What each net did in the measured window."""

    cycles: int
    toggles: NDArray[np.int64]
    high_phases: NDArray[np.int64]
    """Half cycles spent at 1."""
    bin_cycles: int
    passes: int
    """A measure of the engine's work: at worst one for every 64 cycles, at best one for every 4096."""
    probes: Nets
    bins: Path

    @property
    def duty(self) -> NDArray[np.float64]:
        return self.high_phases / (2 * self.cycles)

    def over_time(self, per_toggle: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each bin of `bin_cycles`, the sum over nets of toggles times `per_toggle`."""
        weights = np.bincount(self.probes, per_toggle)
        with self.bins.open("rb") as file:
            rows = iter(lambda: file.read(4 * len(weights)), b"")
            return np.array([(np.frombuffer(row, np.uint32) * weights).sum() for row in rows])


def replay(
    netlist: Netlist,
    wiring: Wiring,
    trace: PortTrace,
    *,
    engine: Path,
    folder: Path,
    run: Callable[[Sequence[str | Path]], object],
) -> Activity:
    """Raises StepError if a checked output of the netlist ever differs from the trace."""
    cycles = _measured_cycles(trace)
    if not cycles:
        raise StepError("the measured window holds no cycle")
    bin_cycles = -(-cycles // MAX_BINS)
    circuit = folder / "circuit"
    write_circuit(netlist, wiring, circuit)
    layout = (bin_cycles, trace.path, trace.offset, trace.record_bytes, trace.states, trace.state_bytes)
    run([engine, folder, circuit, *map(str, layout)])

    verdict = json.loads((folder / "verdict.json").read_text())
    if "loop" in verdict:
        raise StepError(
            f"the netlist has a combinational loop through net {netlist.describe(verdict['loop'])}"
        )
    if "mismatch" in verdict:
        name, expected = wiring.checks[verdict["mismatch"]].name, verdict["expected"]
        raise StepError(
            f"the netlist differs from the RTL in cycle {verdict['cycle']} after power-up: "
            f"{name} is {1 - expected}, not {expected}"
        )
    probes, inverted = np.divmod(np.fromfile(folder / "probes", np.uint32).astype(np.int64), 2)
    toggles, high = np.fromfile(folder / "totals", np.int64).reshape(2, -1)[:, probes]
    if toggles[wiring.clock] < 2 * cycles - 1:
        raise StepError(f"the clock toggled {toggles[wiring.clock]} times in {cycles} cycles")
    high = np.where(inverted, 2 * cycles - high, high)
    return Activity(cycles, toggles, high, bin_cycles, verdict["passes"], probes, folder / "bins")


def _measured_cycles(trace: PortTrace) -> int:
    with trace.path.open("rb") as file:
        file.seek(trace.offset)
        chunks = iter(lambda: file.read(_CHUNK_RECORDS * trace.record_bytes), b"")
        return sum(chunk[:: trace.record_bytes].count(1) for chunk in chunks)
