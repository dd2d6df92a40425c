"""The energy sums against a calculation by hand on data/toy.lib. Figures are in fJ, fF and ps, at 2 V."""

from dataclasses import replace

import numpy as np
import pytest

from ibex_dse.domain.wires import ClockTreeModel, Line, WireModel
from ibex_dse.flow.gates.activity import Glitches
from ibex_dse.flow.power.electrical import estimated, routed
from ibex_dse.flow.power.prices import price
from ibex_dse.flow.power.sums import add_up
from tests.support.gates import run_gates, with_library_wires, write_trace

pytestmark = pytest.mark.slow

MHZ = 1000
WINDOW = range(4, 12)
"""Eight cycles, so 8 ns, in which 1 µW is 8 fJ."""


def fj(parts):
    return pytest.approx([1e6 * nj for nj in parts.model_dump(exclude={"glitch_nj"}).values()])


def sums_of(netlist, electrical, activity):
    return add_up(netlist, price(netlist, electrical, activity), activity, MHZ)


def test_a_flip_flop_and_a_gate(engine, toy, tmp_path):
    netlist = toy("""
        module top (input clk, rst_n, a, b, output y);
          wire q;
          (* block = "store" *) DFFR f (.CK(clk), .D(a), .RN(rst_n), .Q(q));
          (* block = "logic" *) NAND2 g (.A(q), .B(b), .Y(y));
        endmodule""")
    columns = {"rst_n": [0] + [1] * 11, "a": [1, 0, 0, 0] * 3, "b": [1, 1, 1, 0] * 3}
    activity = run_gates(engine, netlist, write_trace(tmp_path / "ports", netlist, columns, WINDOW))
    electrical = with_library_wires(netlist, netlist.inputs["clk"][0])
    sums = sums_of(netlist, electrical, activity)

    # a, q, b and y toggle 4 times each. q is high 1/4 of the time and b 3/4.
    # One sink has 1 fF of wire, so q carries 3 + 1 fF and y 1 fF. q rises in 30 ps and falls in 60.
    clock_pin = 16 * (1 / 4 * 8 + 3 / 4 * 4)
    data_pin, output_pin = 4 * 3, 4 * (12 + 6) / 2
    assert fj(sums.blocks["store"]) == [clock_pin + data_pin + output_pin, 4 * 3 * 2, 4 * 1 * 2, 8 * 5]
    # y rises when q falls. A gets through while b is high, and B while q is.
    through_a, through_b = ((10 + 2 * 1 + 60 / 10) + 4) / 2, 20
    internal = 4 * (3 / 4 * through_a + 1 / 4 * through_b)
    both_high = 1 / 4 * 3 / 4
    assert fj(sums.blocks["logic"]) == [internal, 0, 4 * 1 * 2, 8 * (both_high * 6 + (1 - both_high) * 2)]
    assert fj(sums.clock) == [0, 16 * 1 * 2, 16 * 1 * 2, 0]
    assert (sums.sequential, sums.combinational) == (sums.blocks["store"], sums.blocks["logic"])

    # In the third cycle q falls, y rises, and the clock has two edges.
    leakage = 1e6 * (sums.sequential.leakage_nj + sums.combinational.leakage_nj)
    third = (output_pin + 24 + 8 + internal + 8) / 4 + (clock_pin + 64 + leakage) / 8
    assert sums.power_mw[2] == pytest.approx(third / 1000)
    assert sums.power_mw.mean() * 8 / 1000 == pytest.approx(total_nj(sums))

    # Glitches that move y by one and a half swings cost as much as that many of its toggles.
    swings = np.zeros(netlist.net_count)
    swings[netlist.outputs["y"]] = 1.5
    glitch_fj = 1.5 * (internal + 8) / 4
    by_bin = np.eye(8)[2] * glitch_fj / 1000
    timed = sums_of(
        netlist, electrical, replace(activity, glitches=Glitches(8, 0 * swings, swings, by_bin, 0))
    )
    assert [1e6 * block.glitch_nj for block in timed.blocks.values()] == pytest.approx([0, glitch_fj])
    assert 1e6 * (total_nj(timed) - total_nj(sums)) == pytest.approx(glitch_fj)
    assert (timed.power_mw - sums.power_mw).tolist() == pytest.approx(timed.glitch_mw.tolist())
    assert timed.glitch_mw[2] == pytest.approx(glitch_fj / 1000)


def total_nj(sums):
    return sums.clock.total_nj + sum(block.total_nj for block in sums.blocks.values())


def test_a_diode_never_gives_energy_back(engine, toy, tmp_path):
    netlist = toy("module top (input clk, a); DIODE d (.A(a)); endmodule")
    activity = run_gates(engine, netlist, write_trace(tmp_path / "ports", netlist, {"a": [0, 1] * 6}, WINDOW))
    sums = sums_of(netlist, with_library_wires(netlist, netlist.inputs["clk"][0]), activity)
    assert fj(sums.combinational) == [0, 0, 0, 0]


def flops(toy, clock="clk", extra=""):
    cells = "".join(f"DFFR f{i} (.CK({clock}), .D(a), .RN(1'b1));" for i in range(32))
    return toy(f"module top (input clk, a); wire leaf; {extra} {cells} endmodule")


def idle(engine, netlist, folder):
    return run_gates(engine, netlist, write_trace(folder / "ports", netlist, {"a": [0] * 12}, WINDOW))


def test_an_estimated_clock_tree(engine, toy, tmp_path):
    netlist = flops(toy)
    tree = ClockTreeModel(
        buffer=None,
        buffers=Line(per_branch=1, per_register=1 / 16),
        wire_ff=Line(per_branch=5, per_register=0.5),
    )
    electrical = estimated(
        netlist, netlist.inputs["clk"][0], WireModel(origin="", signal_ff=(1, 2), clock=tree)
    )
    sums = sums_of(netlist, electrical, idle(engine, netlist, tmp_path))

    # Three buffers, on 5 + 16 fF of wire.
    assert electrical.clock_buffer == "BUF"
    assert fj(sums.clock) == [16 * 3 * 7, 16 * (32 * 1 + 3 * 2) * 2, 16 * 21 * 2, 8 * 3 * 1]
    # The flip-flops see the buffers' 50 ps edges.
    assert fj(sums.sequential) == [32 * 16 * (4 + 50 / 10), 0, 0, 32 * 8 * 5]
    assert sums.power_mw.mean() * 8 / 1000 == pytest.approx(sums.clock.total_nj + sums.sequential.total_nj)


def test_a_built_clock_tree_with_extracted_wires(engine, toy, tmp_path):
    netlist = flops(toy, "leaf", "BUF b (.A(clk), .Y(leaf));")
    wire_pf = np.zeros(netlist.net_count)
    wire_pf[netlist.wires["leaf"]["bits"]] = 0.011
    electrical = routed(netlist, netlist.inputs["clk"][0], wire_pf, {}, 0)
    sums = sums_of(netlist, electrical, idle(engine, netlist, tmp_path))

    assert fj(sums.clock) == [16 * 7, 16 * (32 + 2) * 2, 16 * 11 * 2, 8 * 1]
    assert fj(sums.combinational) == [0, 0, 0, 0]
    assert fj(sums.sequential) == [32 * 16 * (4 + 50 / 10), 0, 0, 32 * 8 * 5]
