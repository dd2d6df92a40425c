"""Runs hw/gatesim, and reads its counts."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ibex_dse.domain.errors import StepError
from ibex_dse.flow.gates.activity import Activity
from ibex_dse.flow.gates.circuit import Wiring, write_circuit
from ibex_dse.flow.gates.netlist import Netlist
from ibex_dse.flow.gates.timed_circuit import Delays, write_timed_circuit
from ibex_dse.flow.simulation.port_trace import PortTrace

MAX_BINS = 200
_CHUNK_RECORDS = 16384


class Replay:
    """A trace on a netlist. `count` comes first, and leaves in the folder what `time` needs."""

    def __init__(
        self,
        netlist: Netlist,
        wiring: Wiring,
        trace: PortTrace,
        *,
        engine: Path,
        folder: Path,
        run: Callable[[Sequence[str | Path]], object],
    ) -> None:
        self.folder = folder
        self._netlist, self._wiring, self._trace, self._engine, self._run = (
            netlist,
            wiring,
            trace,
            engine,
            run,
        )
        self._scopes = write_circuit(netlist, wiring, folder / "circuit")

    def count(self) -> Activity:
        """Raises StepError if a checked output of the netlist ever differs from the trace."""
        cycles = _measured_cycles(self._trace)
        if not cycles:
            raise StepError("the measured window holds no cycle")
        bin_cycles = -(-cycles // MAX_BINS)
        verdict = self._command("count", bin_cycles)
        if "mismatch" in verdict:
            name, expected = self._wiring.checks[verdict["mismatch"]].name, verdict["expected"]
            raise StepError(
                f"the netlist differs from the RTL in cycle {verdict['cycle']} after power-up: "
                f"{name} is {1 - expected}, not {expected}"
            )
        probes, inverted = np.divmod(np.fromfile(self.folder / "probes", np.uint32).astype(np.int64), 2)
        totals = np.fromfile(self.folder / "totals", np.int64).reshape(2, -1)
        toggles, high = totals[:, probes]
        if toggles[self._wiring.clock] < 2 * cycles - 1:
            raise StepError(f"the clock toggled {toggles[self._wiring.clock]} times in {cycles} cycles")
        high = np.where(inverted, 2 * cycles - high, high)
        bins = np.fromfile(self.folder / "bins", np.uint32).reshape(-1, totals.shape[1])
        return Activity(cycles, toggles, high, bin_cycles, verdict["passes"], probes, bins)

    def give_delays(self, delays: Delays, pj_per_toggle: NDArray[np.float64]) -> None:
        write_timed_circuit(self._netlist, self._scopes, delays, pj_per_toggle, self.folder / "timed-circuit")

    def time(self) -> None:
        """Times the cycles in the folder's file `chosen`."""
        self._command("time")

    def _command(self, name: str, *more: int) -> dict[str, int]:
        trace = self._trace
        layout = (trace.path, trace.offset, trace.record_bytes, trace.states, trace.state_bytes, *more)
        self._run([self._engine, name, self.folder, *map(str, layout)])
        verdict: dict[str, int] = json.loads((self.folder / "verdict.json").read_text())
        if "loop" in verdict:
            net = self._netlist.describe(verdict["loop"])
            raise StepError(f"the netlist has a combinational loop through net {net}")
        return verdict


def _measured_cycles(trace: PortTrace) -> int:
    with trace.path.open("rb") as file:
        file.seek(trace.offset)
        chunks = iter(lambda: file.read(_CHUNK_RECORDS * trace.record_bytes), b"")
        return sum(chunk[:: trace.record_bytes].count(1) for chunk in chunks)
