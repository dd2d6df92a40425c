"""What timing costs: the default against no delays, and every cycle against Icarus Verilog, in CPU time.

Run `python -m benchmarks.glitch_speed [TECHNOLOGY]`.
"""

import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import energy_peer, icarus_peer
from benchmarks.energy_call import MESSAGE_BYTES, Call, Cost, watch
from ibex_dse.flow.gates.glitches import time_every_cycle
from ibex_dse.flow.gates.wiring import wire
from ibex_dse.flow.power.delays import delays_of
from ibex_dse.settings import Settings

MOST_SLOWDOWN, RATE_TARGET = 3, 50
ICARUS_CYCLES = 300, 1300
"""Two runs from power-up. Their difference leaves out loading, and lies in the cipher."""


def every_cycle(call: Call) -> tuple[float, Cost]:
    """Cycles per second, with the run that finds the states, and what the timed run took."""
    cost = Cost()
    replay = call.replay(cost)
    activity = replay.count()
    counting_seconds = cost.seconds
    replay.give_delays(delays_of(call.netlist, call.electrical), np.ones(call.netlist.net_count))
    cost.memory_mb = 0
    time_every_cycle(replay, activity)
    return activity.cycles / (counting_seconds + cost.seconds), cost


def icarus(call: Call) -> tuple[float, float]:
    """Its cycles per second, without the work of counting; and its toggles over ours with the same delays."""
    netlist, (fewer, more) = call.netlist, ICARUS_CYCLES
    delays, ticks = delays_of(netlist, call.electrical), np.zeros((netlist.net_count, 2), np.int64)
    for group in netlist.instances:
        for pin in group.cell.outputs if group.cell.inputs else ():
            # The mean of the inputs that have a delay.
            arcs = np.array(
                [delays.cells[group.cell.name, each.name, pin.name] for each in group.cell.inputs]
            )
            timed_inputs = np.maximum(1, np.count_nonzero(arcs.any(axis=(2, 3)), axis=0))
            ticks[group.nets[pin.name]] = arcs.mean(axis=2).sum(axis=0) / timed_inputs[:, None]
    os.truncate(call.trace.path, call.trace.offset + more * call.trace.record_bytes)
    trace = call.trace = replace(call.trace, cycles=more)
    cells = energy_peer.cell_models(netlist)

    def build(counting: bool) -> list[str]:
        wiring = wire(netlist, trace)
        return icarus_peer.build(
            netlist, wiring, trace, cells, ticks, delays.inputs, call.folder, counting=counting
        )

    short, long, command = Cost(), Cost(), build(counting=False)
    watch([*command, f"+cycles={fewer}"], short)
    watch(command, long)
    theirs = sum(map(int, subprocess.check_output(build(counting=True)).split()))
    replay = call.replay(Cost())
    activity = replay.count()
    replay.give_delays(icarus_peer.as_our_delays(netlist, ticks, delays.inputs), np.ones(netlist.net_count))
    ours = activity.toggles.sum() + time_every_cycle(replay, activity).toggles.sum()
    return (more - fewer) / (long.seconds - short.seconds), theirs / ours


def main() -> int:
    settings = Settings()
    technology = sys.argv[1] if len(sys.argv) > 1 else settings.default_technology
    with tempfile.TemporaryDirectory() as name:
        call = Call(settings, technology, MESSAGE_BYTES, Path(name) / "call")
        (without, _), (default, result) = call.steps("zero"), call.steps("timed")
        rate, cost = every_cycle(call)
        longer_rate, longer_cost = every_cycle(
            Call(settings, technology, 5 * MESSAGE_BYTES, Path(name) / "more")
        )
        theirs, agreement = icarus(call)

    assert result.sampling
    slowdown = default.seconds / without.seconds
    print(f"small on {technology}: {result.cycles:,} cycles of {result.toggles // result.cycles:,} toggles")
    print(f"both steps: {without.seconds:.2f} s without delays, {default.seconds:.2f} s by default")
    print(f"{result.sampling.cycles:,} cycles timed, error {result.sampling.error_nj / result.total_nj:.2%}")
    print(f"every cycle: {rate:,.0f} cycles/s in {cost.memory_mb:.0f} MB")
    print(f"a call five times as long: {longer_rate:,.0f} cycles/s in {longer_cost.memory_mb:.0f} MB")
    print(f"Icarus Verilog: {theirs:,.0f} cycles/s, with {agreement:.4f} times our toggles for its delays")
    print(f"default against no delays: {slowdown:.2f} times the CPU time (at most {MOST_SLOWDOWN})")
    print(f"every cycle against Icarus: {rate / theirs:.0f} times (target {RATE_TARGET})")
    is_flat = longer_cost.memory_mb < 1.25 * cost.memory_mb
    return int(
        slowdown > MOST_SLOWDOWN or rate / theirs < RATE_TARGET or not is_flat or abs(agreement - 1) > 0.01
    )


if __name__ == "__main__":
    sys.exit(main())
