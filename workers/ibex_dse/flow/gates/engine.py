"""Runs hw/gatesim, and reads its counts."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from ibex_dse.domain.errors import StepError
from ibex_dse.flow.gates.activity import Activity
from ibex_dse.flow.gates.circuit import Wiring, write_circuit
from ibex_dse.flow.gates.netlist import Netlist
from ibex_dse.flow.simulation.port_trace import PortTrace

MAX_BINS = 200
_CHUNK_RECORDS = 16384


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
    totals = np.fromfile(folder / "totals", np.int64).reshape(2, -1)
    toggles, high = totals[:, probes]
    if toggles[wiring.clock] < 2 * cycles - 1:
        raise StepError(f"the clock toggled {toggles[wiring.clock]} times in {cycles} cycles")
    high = np.where(inverted, 2 * cycles - high, high)
    bins = np.fromfile(folder / "bins", np.uint32).reshape(-1, totals.shape[1])
    return Activity(cycles, toggles, high, bin_cycles, verdict["passes"], probes, bins)


def _measured_cycles(trace: PortTrace) -> int:
    with trace.path.open("rb") as file:
        file.seek(trace.offset)
        chunks = iter(lambda: file.read(_CHUNK_RECORDS * trace.record_bytes), b"")
        return sum(chunk[:: trace.record_bytes].count(1) for chunk in chunks)
