"""The gate-level engine against Verilator, on a netlist with every kind of clocking."""

import gzip
import random
import subprocess
from dataclasses import dataclass, replace

import numpy as np
import pytest

from ibex_dse.domain.errors import StepError
from ibex_dse.flow.gates.glitches import time_every_cycle
from ibex_dse.flow.gates.netlist import Netlist
from ibex_dse.flow.gates.saif import write_saif
from ibex_dse.flow.gates.timed_circuit import Delays
from tests.support.clocked_design import design, stimulus
from tests.support.gates import read_saif, replay_of, run_gates, write_trace

pytestmark = pytest.mark.slow

CYCLES = 9001
WINDOW = frozenset([*range(37, 5000), *range(5123, CYCLES - 3)])


@dataclass
class Judged:
    netlist: Netlist
    columns: dict[str, list[int]]
    phases: np.ndarray
    """Verilator's value of each net, as [cycle, high or low phase, net]."""


@pytest.fixture(scope="module")
def judged(toy, data, tmp_path_factory):
    rng, folder = random.Random(1), tmp_path_factory.mktemp("verilator")
    verilog = design(rng)
    (folder / "top.v").write_text(verilog)
    flags = "--cc --exe --build -Wno-fatal -Wno-lint -Wno-style -Wno-UNOPTFLAT --x-initial 0 --top-module top"
    quick = ["-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0"]
    sources = ["top.v", data / "cells.v", data / "sampler.cpp"]
    subprocess.run(
        ["verilator", *flags.split(), *quick, *sources], cwd=folder, check=True, capture_output=True
    )
    columns = stimulus(rng, CYCLES)
    lines = "\n".join(" ".join(map(str, row)) for row in zip(*columns.values(), strict=True))
    printed = subprocess.check_output([folder / "obj_dir/Vtop"], input=lines, text=True).split()
    samples = np.frombuffer(bytes.fromhex("".join(printed)), np.uint8).reshape(CYCLES, 2, -1)
    netlist = toy(verilog)
    phases = np.unpackbits(samples, axis=2)[:, :, ::-1][:, :, : len(netlist.outputs["nets"])]
    return Judged(netlist, columns | {"nets": [int(low, 16) for low in printed[1::2]]}, phases)


def toggles_by_cycle(judged):
    in_time = judged.phases.reshape(2 * CYCLES, -1)
    return (in_time != np.roll(in_time, 1, axis=0)).reshape(judged.phases.shape).sum(axis=1)[sorted(WINDOW)]


def test_every_net_toggles_and_stays_high_as_in_verilator(engine, judged, tmp_path):
    netlist = judged.netlist
    activity = run_gates(engine, netlist, write_trace(tmp_path / "ports", netlist, judged.columns, WINDOW))
    nets, expected = netlist.outputs["nets"], toggles_by_cycle(judged)
    assert (expected.sum(axis=0) > 100).mean() > 0.9, "the design should be lively"
    assert activity.cycles == len(WINDOW)
    assert activity.toggles[nets].tolist() == expected.sum(axis=0).tolist()
    assert activity.high_phases[nets].tolist() == judged.phases[sorted(WINDOW)].sum(axis=(0, 1)).tolist()
    assert activity.toggles[netlist.inputs["clk"]] == 2 * len(WINDOW)

    weights = np.zeros(netlist.net_count)
    weights[nets] = np.arange(len(nets))
    in_bins = np.add.reduceat(expected @ weights[nets], range(0, len(WINDOW), activity.bin_cycles))
    assert activity.over_time(weights).tolist() == in_bins.tolist()

    write_saif(netlist, activity, 10, tmp_path / "saif.gz")
    saif = read_saif(gzip.decompress((tmp_path / "saif.gz").read_bytes()).decode())
    assert saif["top", "clk"] == (5000 * len(WINDOW), 2 * len(WINDOW))
    assert saif["top", "nets[9]"] == saif["u9", "Y"]
    assert saif["u9", "Y"][1] == expected[:, 9].sum()


@pytest.mark.parametrize("snapshots", ["true", "shuffled", "truncated"])
def test_snapshots_change_the_work_but_never_the_counts(engine, judged, tmp_path, snapshots):
    trace = write_trace(tmp_path / "ports", judged.netlist, judged.columns, WINDOW)
    unaided = run_gates(engine, judged.netlist, trace)
    states = np.packbits(judged.phases[::64, 0], axis=1)
    if snapshots == "shuffled":
        np.random.default_rng(1).shuffle(states[30:])
    trace.states.write_bytes(states.tobytes()[: 1001 if snapshots == "truncated" else None])
    aided = run_gates(engine, judged.netlist, replace(trace, state_bytes=states.shape[1]))
    assert aided.toggles.tolist() == unaided.toggles.tolist()
    assert aided.high_phases.tolist() == unaided.high_phases.tolist()
    assert snapshots != "true" or aided.passes < CYCLES / 64 / 4


@pytest.mark.parametrize("cycle", [0, 63, 64, 5100, CYCLES - 1])
def test_one_wrong_output_bit_in_any_cycle_fails(engine, judged, tmp_path, cycle):
    nets = list(judged.columns["nets"])
    nets[cycle] ^= 1 << 77
    trace = write_trace(tmp_path / "ports", judged.netlist, judged.columns | {"nets": nets}, WINDOW)
    with pytest.raises(StepError, match=rf"differs from the RTL in cycle {cycle} .*nets\[77\] is"):
        run_gates(engine, judged.netlist, trace)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("NAND2 u (.A(a), .B(y), .Y(y));", "combinational loop through net y"),
        ("INV u (.A(y), .Y(y));", "combinational loop through net y"),
        ("INV u (.A(a), .Y(y)); BUF v (.A(a), .Y(y));", "net y has more than one driver"),
        ("NAND2 u (.A(a), .Y(y));", "nothing drives pin B of u"),
        ("TBUF u (.A(a), .E(a), .Y(y));", "TBUF cannot be simulated: .*three-state"),
        ("ADDER u (.A(a), .Y(y));", "lacks the netlist's cells ADDER"),
    ],
)
def test_a_netlist_that_cannot_be_run_says_why(engine, toy, tmp_path, cells, cause):
    with pytest.raises(StepError, match=cause):
        netlist = toy(f"module top (input clk, a, output y); {cells} endmodule")
        run_gates(engine, netlist, write_trace(tmp_path / "ports", netlist, {"a": [0, 1]}))


def test_an_input_that_the_trace_lacks_is_not_guessed(engine, judged, tmp_path):
    trace = write_trace(tmp_path / "ports", judged.netlist, {"rst_n": [0], "set_n": [1]})
    with pytest.raises(StepError, match="recorded nothing for the netlist's inputs data"):
        run_gates(engine, judged.netlist, trace)


def test_memory_does_not_grow_with_the_trace(engine, toy, tmp_path):
    """The trace is 64 MB, and the engine may have 16."""
    netlist = toy(
        "module top (input clk, a, output y); DFFR f (.CK(clk), .D(a), .RN(1'b1), .Q(y)); endmodule"
    )
    trace = replace(write_trace(tmp_path / "ports", netlist, {"a": []}), record_bytes=64, cycles=10**6)
    with trace.path.open("ab") as file:
        file.write(b"".join(bytes([1, a]).ljust(64, b"\0") for a in (0, 1)) * 500_000)
    replay = replay_of(
        engine,
        netlist,
        trace,
        run=lambda argv: subprocess.run(["prlimit", f"--as={16 * 2**20}", *argv], check=True),
    )
    activity = replay.count()
    assert activity.toggles[netlist.outputs["y"]] == 1_000_000 - 2
    replay.give_delays(Delays({}, {}, inputs=1), np.ones(netlist.net_count))
    assert time_every_cycle(replay, activity).timed_cycles == 1_000_000
