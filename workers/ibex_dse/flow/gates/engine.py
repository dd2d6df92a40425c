"""Runs hw/gatesim, and reads its counts."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ibex_dse.domain.errors import StepError
from ibex_dse.flow.gates.activity import Activity
from ibex_dse.flow.gates.circuit import Wiring, write_circuit
from ibex_dse.flow.gates.netlist import Netlist
from ibex_dse.flow.gates.sampling import Counts, Draw, Floats
from ibex_dse.flow.gates.timed_circuit import Delays, write_timed_circuit
from ibex_dse.flow.simulation.port_trace import PortTrace

MAX_BINS = 200
MAX_NOTE_BYTES = 512 * 2**20
"""Half of what the sandbox lets a step write. Of a window that needs more, timing replays the trace again."""

_CHOICE = np.dtype([("stratum", np.uint64), ("rank", np.uint64), ("weight", np.float64)])

Run = Callable[[Sequence[str | Path]], object]


@dataclass(frozen=True)
class Timed:
    toggles: Floats
    swings: Floats
    """By net, as `Glitches` has them."""
    prices: Floats
    """Of the glitches in each cycle that was drawn, or if every cycle was timed, in each bin."""
    bins: Counts
    """The bin of each cycle that was drawn."""


class Replay:
    """A trace on a netlist. `count` comes first, and leaves in the folder what `time` needs.

    `cycles` are those of the measured window. `run_on_trace` runs a command that reads the trace.
    """

    def __init__(
        self,
        netlist: Netlist,
        wiring: Wiring,
        trace: PortTrace,
        cycles: int,
        *,
        engine: Path,
        folder: Path,
        run: Run,
        run_on_trace: Run,
    ) -> None:
        if not cycles:
            raise StepError("the measured window holds no cycle")
        self._netlist, self._wiring, self._cycles = netlist, wiring, cycles
        self._engine, self._folder = engine, folder
        self._run, self._run_on_trace = run, run_on_trace
        self._trace_words = (trace.path, trace.offset, trace.record_bytes, trace.states, trace.state_bytes)
        self._bin_cycles = -(-cycles // MAX_BINS)
        self._scopes = write_circuit(netlist, wiring, folder / "circuit")
        self._has_notes = False
        self.checked_cycles = 0

    def count(self) -> Activity:
        """Raises StepError if a checked output of the netlist ever differs from the trace."""
        cycles = self._cycles
        verdict = self._replay("count", MAX_NOTE_BYTES)
        self._has_notes, self.checked_cycles = bool(verdict["has_notes"]), verdict["checked"]
        probes, inverted = np.divmod(np.fromfile(self._folder / "probes", np.uint32).astype(np.int64), 2)
        totals = np.fromfile(self._folder / "totals", np.int64).reshape(2, -1)
        toggles, high = totals[:, probes]
        if toggles[self._wiring.clock] < 2 * cycles - 1:
            raise StepError(f"the clock toggled {toggles[self._wiring.clock]} times in {cycles} cycles")
        high = np.where(inverted, 2 * cycles - high, high)
        bins = np.fromfile(self._folder / "bins", np.uint32).reshape(-1, totals.shape[1])
        return Activity(cycles, toggles, high, self._bin_cycles, verdict["passes"], probes, bins)

    @property
    def census(self) -> Counts:
        """The cycles of the window, as `[bin, stratum]`."""
        return np.fromfile(self._folder / "census", np.int64).reshape(
            -(-self._cycles // self._bin_cycles), -1
        )

    def give_delays(self, delays: Delays, pj_per_toggle: Floats) -> None:
        write_timed_circuit(
            self._netlist, self._scopes, delays, pj_per_toggle, self._folder / "timed-circuit"
        )

    def time(self, draw: Draw | None) -> Timed:
        """Times the cycles that were drawn, or with None all of them."""
        chosen = (
            np.rec.fromarrays([draw.strata, draw.ranks, draw.weights], _CHOICE).tobytes() if draw else b""
        )
        (self._folder / "chosen").write_bytes(chosen)
        if self._has_notes:
            self._command(self._run, "time")
        else:
            self._replay("time")
        toggles, swings = np.fromfile(self._folder / "excess", np.float64).reshape(-1, 2).T
        prices = np.fromfile(self._folder / "prices", np.float64)
        return Timed(toggles, swings, prices, np.fromfile(self._folder / "chosen-bins", np.int64))

    def _replay(self, name: str, *more: int) -> dict[str, int]:
        verdict = self._command(self._run_on_trace, name, *more, *self._trace_words)
        if "mismatch" in verdict:
            output, expected = self._wiring.checks[verdict["mismatch"]].name, verdict["expected"]
            raise StepError(
                f"the netlist differs from the RTL in cycle {verdict['cycle']} after power-up: "
                f"{output} is {1 - expected}, not {expected}"
            )
        if verdict["cycles"] != self._cycles:
            raise StepError(
                f"the gate-level window has {verdict['cycles']} cycles, but the call took {self._cycles}"
            )
        return verdict

    def _command(self, run: Run, name: str, *more: int | Path) -> dict[str, int]:
        run([self._engine, name, self._folder, *map(str, (self._bin_cycles, *more))])
        verdict: dict[str, int] = json.loads((self._folder / "verdict.json").read_text())
        if "loop" in verdict:
            net = self._netlist.describe(verdict["loop"])
            raise StepError(f"the netlist has a combinational loop through net {net}")
        return verdict
