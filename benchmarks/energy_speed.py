"""Counting without delays against Verilator with SAIF, on one netlist and one call, in CPU time.

Run `python -m benchmarks.energy_speed [TECHNOLOGY]`. Verilator's share takes several minutes.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks import energy_peer
from benchmarks.energy_call import MESSAGE_BYTES, Call, Cost, timed, watch
from ibex_dse.domain.netlist_files import NETLIST_VERILOG
from ibex_dse.settings import Settings

WHOLE_TARGET, RATE_TARGET = 30, 10


def main() -> int:
    settings = Settings()
    technology = sys.argv[1] if len(sys.argv) > 1 else settings.default_technology
    verilator = energy_peer.find_verilator(settings.cache / "saif-verilator")
    engine, build, run = Cost(), Cost(), Cost()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        call = Call(settings, technology, MESSAGE_BYTES, folder / "call")
        steps, _ = call.steps("zero")
        # Count from power-up, as the peer does, so that the counts can be compared.
        np.memmap(call.trace.path, np.uint8, "r+", call.trace.offset)[:: call.trace.record_bytes] = 1
        ours = call.replay(engine).count().toggles
        with timed(build):
            verilog = call.needs["synthesise"].folder / NETLIST_VERILOG
            peer = energy_peer.build(verilator, verilog, call.netlist, call.trace, folder)
        watch([peer, call.trace.path, folder / "peer.saif"], run)
        theirs = energy_peer.net_toggles(folder / "peer.saif")

    # The peer counts a net that starts at 1, and its reset may take hold one edge later.
    differing = sum(abs(count - ours[net]) > 2 for net, count in theirs.items())
    whole, rate = (build.seconds + run.seconds) / steps.seconds, run.seconds / engine.seconds
    cycles, cells = call.trace.cycles, sum(len(group.names) for group in call.netlist.instances)
    version = subprocess.check_output([verilator, "--version"], text=True).split()[1]
    print(f"small on {technology}: {cells:,} cells, {cycles:,} cycles")
    print(f"the toggles of {differing} of {len(theirs):,} nets differ")
    print(f"Verilator {version}: build {build.seconds:.0f} s, then {cycles / run.seconds:,.0f} cycles/s")
    print(f"ours: both steps {steps.seconds:.2f} s, the engine {cycles / engine.seconds:,.0f} cycles/s")
    print(f"new netlist to energy: {whole:.0f} times faster (target {WHOLE_TARGET})")
    print(f"cycles per second: {rate:.0f} times (target {RATE_TARGET})")
    return int(whole < WHOLE_TARGET or rate < RATE_TARGET or differing > 0 or not theirs)


if __name__ == "__main__":
    sys.exit(main())
