"""Timed replay against Icarus Verilog, against ngspice, and against sums by hand."""

import csv
import gzip
import math
import random
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from benchmarks import icarus_peer
from ibex_dse.flow.gates.clocks import clock_nets
from ibex_dse.flow.gates.netlist import read_netlist
from ibex_dse.flow.gates.saif import write_saif
from ibex_dse.flow.gates.wiring import wire
from ibex_dse.flow.power.delays import delays_of
from tests.support.clocked_design import design, stimulus
from tests.support.gates import read_saif, run_timed, with_library_wires, write_trace

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_with_inertial_delays_every_net_toggles_as_in_icarus(engine, toy, data, tmp_path, seed):
    rng, cycles = random.Random(seed), 1500
    netlist = toy(design(rng))
    window = {*range(37, 700), *range(830, cycles - 3)}
    trace = write_trace(tmp_path / "ports", netlist, stimulus(rng, cycles), window)
    # The clock gets everywhere before an input or a flip-flop moves, so hold times are met. The delays
    # have so many digits that no two changes meet by chance, since Verilog leaves their order open.
    ticks = np.random.default_rng(seed).integers(400_000, 1_500_000, (netlist.net_count, 2))
    ticks[clock_nets(netlist, netlist.inputs["clk"][0])] //= 40
    input_ticks = 300_000

    cells, wiring = (data / "cells.v").read_text(), wire(netlist, trace, "clk")
    icarus = icarus_peer.build(netlist, wiring, trace, cells, ticks, input_ticks, tmp_path, counting=True)
    expected = list(map(int, subprocess.check_output(icarus, text=True).split()))
    activity = run_timed(engine, netlist, trace, icarus_peer.as_our_delays(netlist, ticks, input_ticks))

    assert activity.all_toggles.tolist() == expected
    assert activity.glitches.toggles.sum() > 0.2 * activity.toggles.sum(), "the design should glitch"
    assert activity.glitches.pj_by_bin.sum() == activity.glitches.toggles.sum()


def test_transitions_are_within_four_percent_of_ngspices(engine, shared, tmp_path):
    circuits = sorted((shared / "reference/glitches-nangate45").glob("*/transitions.csv"))
    assert len(circuits) >= 3
    errors = {}
    for counts in circuits:
        (tmp_path / "netlist.json").write_bytes(
            gzip.decompress(counts.with_name("netlist.json.gz").read_bytes())
        )
        netlist = read_netlist(tmp_path / "netlist.json", [shared / "pdk/nangate45/nangate45_typ.lib.gz"])
        values = [int(word, 16) for word in counts.with_name("inputs.hex").read_text().split()]
        trace = write_trace(tmp_path / "ports", netlist, {"x": values}, range(1, len(values)))
        delays = delays_of(netlist, with_library_wires(netlist, netlist.inputs["clk_i"][0]))
        ours = run_timed(engine, netlist, trace, delays, "clk_i").all_toggles
        rows = list(csv.DictReader(counts.read_text().splitlines()))
        theirs = sum(int(row["transitions"]) for row in rows)
        errors[counts.parent.name] = sum(ours[int(row["net"])] for row in rows) / theirs - 1
    print(errors)
    assert errors == pytest.approx(dict.fromkeys(errors, 0), abs=0.04)


@pytest.fixture(scope="module")
def hazard(toy):
    """When `a` rises, `pulse` is high until `late` has fallen. `y` repeats it."""
    return toy("""
        module top (input clk, a, output y);
          wire late, pulse;
          INV i (.A(a), .Y(late));
          AND2 g (.A(a), .B(late), .Y(pulse));
          BUF b (.A(pulse), .Y(y));
        endmodule""")


def pulse_of(engine, netlist, folder, width, **changes):
    """One pulse of `width` times the AND gate's delay. The buffer is quick."""
    nets = {name: wire["bits"][0] for name, wire in netlist.wires.items()}
    ticks = np.ones((netlist.net_count, 2))
    ticks[nets["late"]], ticks[nets["pulse"]] = 1000 * width, 1000
    trace = write_trace(folder / "ports", netlist, {"a": [0, 0, 1, 1]}, range(1, 4))
    delays = replace(icarus_peer.as_our_delays(netlist, ticks, 1), inertial=False, **changes)
    return run_timed(engine, netlist, trace, delays), nets


@pytest.mark.parametrize(
    ("width", "height"),
    [(0.2, 0.1), (0.9, 0.45), (1.5, 1 - math.exp(-0.5) / 2), (3, 1 - math.exp(-2) / 2), (20, 1)],
)
def test_a_pulse_costs_the_charge_that_it_moves_and_passes_only_above_half(
    engine, hazard, tmp_path, width, height
):
    activity, nets = pulse_of(engine, hazard, tmp_path, width)
    glitches = activity.glitches
    assert activity.toggles[nets["pulse"]] == 0
    assert glitches.swings[nets["pulse"]] == pytest.approx(2 * height, rel=0.03)
    assert glitches.toggles[nets["pulse"]] == glitches.toggles[nets["y"]] == (2 if height > 0.5 else 0)
    assert glitches.pj_by_bin.tolist() == pytest.approx([0, glitches.swings.sum(), 0])


def test_a_wire_delays_the_pin_behind_it(engine, hazard, tmp_path):
    activity, nets = pulse_of(engine, hazard, tmp_path, 0.2, wires={("AND2", "B"): np.array([500])})
    assert activity.glitches.swings[nets["pulse"]] == pytest.approx(0.7, rel=0.01)


def test_the_saif_counts_glitches_and_says_how_many(engine, hazard, tmp_path):
    activity, _ = pulse_of(engine, hazard, tmp_path, 3)
    write_saif(hazard, activity, 10, tmp_path / "saif.gz")
    text = gzip.decompress((tmp_path / "saif.gz").read_bytes()).decode()
    assert read_saif(text)["top", "pulse"] == (0, 2)
    assert "(TC 2)) // 2 in glitches" in text


def test_each_instance_has_the_delay_of_its_own_slew_and_load(toy):
    netlist = toy("""
        module top (input clk, a, output x, y);
          wire q;
          DFFR f (.CK(clk), .D(a), .RN(1'b1), .Q(q));
          NAND2 sharp (.A(a), .B(a), .Y(x));
          NAND2 slow (.A(q), .B(x), .Y(y));
        endmodule""")
    delays = delays_of(netlist, with_library_wires(netlist, netlist.inputs["clk"][0]))
    names = next(group.names for group in netlist.instances if group.cell.name == "NAND2")
    rising = dict(zip(names, delays.cells["NAND2", "A", "Y"][:, 0, 1], strict=True))
    # 10 ps, and 2 for each fF, and a fifth of the input's slew. `sharp` drives 2 + 2 fF. `slow` drives 1 fF,
    # and q falls in 60 ps.
    assert rising["slow"] / rising["sharp"] == pytest.approx((10 + 2 + 12) / (10 + 8))
