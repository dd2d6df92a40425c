"""The options of synthesis, on a design that maps in a second."""

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from ibex_dse.catalog.technologies.add import Addition, add
from ibex_dse.catalog.technologies.install import install
from ibex_dse.domain.errors import StepError
from ibex_dse.flow.synthesis import wire_load
from ibex_dse.flow.synthesis.bench import SCRIPTS
from tests.support.libraries import OSU_LEF, OSU_LIBERTY, split_in_two

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def plain(tiny):
    return tiny()


@pytest.fixture(scope="module")
def fastest(tiny):
    return tiny(clock_mhz=None)


@pytest.fixture
def elsewhere(settings, tmp_path):
    return settings.model_copy(update={"home": tmp_path / "home"})


def yosys(folder, script):
    (folder / "check.ys").write_text(script)
    done = subprocess.run(
        [sys.executable, SCRIPTS / "run_yosys.py", "check.ys"], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr


def assert_equals_rtl(mapped):
    """Proves equal outputs for three cycles after a reset, whatever the inputs."""
    yosys(
        mapped.folder,
        f"""read_slang --top tiny {Path(__file__).with_name("tiny.sv")}
        rename tiny rtl
        read_liberty -ignore_miss_func {OSU_LIBERTY}
        read_verilog netlist.v
        miter -equiv -make_assert -flatten rtl tiny miter
        hierarchy -top miter
        async2sync
        sat -verify -prove-asserts -seq 3 -set-at 1 in_rst_ni 0 miter""",
    )


def test_area_and_cells_are_what_yosys_counts_in_the_verilog(plain):
    yosys(
        plain.folder,
        f"""read_liberty -lib {OSU_LIBERTY}
        read_verilog netlist.v
        check -assert
        tee -o stat.json stat -json -top tiny -liberty {OSU_LIBERTY}""",
    )
    stat = json.loads((plain.folder / "stat.json").read_text())["design"]
    footprint_less_area = {"OAI21X1": 32 - 23, "NAND3X1": 32 - 36}
    more = sum(plain.result.cell_counts.get(cell, 0) * each for cell, each in footprint_less_area.items())
    assert plain.result.area_um2 == stat["area"] + more
    assert plain.result.cell_counts == stat["num_cells_by_type"]
    assert plain.result.flip_flops == 32


def test_cells_go_to_the_block_whose_logic_they_are(plain):
    cells = list(plain.cells.values())
    ports = json.loads((plain.folder / "netlist.json").read_text())["modules"]["tiny"]["ports"]
    operands = {*ports["a_i"]["bits"], *ports["b_i"]["bits"]}
    mixed = set(ports["mix_o"]["bits"])
    for cell in cells:
        nets = {bit for bits in cell["connections"].values() for bit in bits}
        if cell["type"] == "DFFSR":
            assert cell["attributes"]["block"] == "adder"
        elif cell["connections"]["Y"][0] in mixed or nets & operands:
            assert cell["attributes"]["block"] == "mixer"
    assert set(plain.result.block_area_um2) == {"adder", "mixer"}
    assert 32 * 24 <= plain.result.block_area_um2["mixer"] <= 32 * 32 * 1.1


def test_no_net_but_the_clock_has_a_wide_fanout(plain):
    loads = Counter(net for net in re.findall(r"\.(?!Y|Q)\w+\((\S+?)\)", plain.verilog) if "'" not in net)
    assert loads.pop("clk_i") == 32
    assert max(loads.values()) <= 24


def test_a_tighter_clock_buys_speed_with_area(tiny, plain, fastest):
    target = (plain.timing.fmax_mhz + fastest.timing.fmax_mhz) / 2
    tight = tiny(clock_mhz=target)
    assert plain.timing.fmax_mhz < target <= tight.timing.fmax_mhz
    assert plain.result.area_um2 < tight.result.area_um2
    assert_equals_rtl(tight)


def test_a_clock_out_of_reach_gives_the_fastest_netlist(tiny, fastest):
    assert 5000 > tiny(clock_mhz=5000).timing.fmax_mhz >= fastest.timing.fmax_mhz
    assert_equals_rtl(fastest)


def test_a_perturbation_is_repeatable_and_keeps_the_function(tiny, plain):
    perturbed = tiny(perturbation=1)
    assert plain.verilog != perturbed.verilog == tiny(perturbation=1).verilog
    assert_equals_rtl(plain)
    assert_equals_rtl(perturbed)


def test_clock_gating_without_a_gate_cell_uses_a_latch_sized_from_the_lef(tiny, plain, elsewhere, tmp_path):
    gated = tiny(clock_gating=True)
    assert (gated.result.clock_gates, gated.result.latches, gated.result.unsized_cells) == (1, 1, ())
    assert gated.result.area_um2 < plain.result.area_um2
    assert "CLK(clk_i)" not in gated.verilog

    (tmp_path / "no-latch.lef").write_text(OSU_LEF.read_text().replace("LATCH", "OTHER"))
    addition = Addition(liberty=(OSU_LIBERTY,), lef=(tmp_path / "no-latch.lef",))
    library = add(elsewhere, "unsized", addition).technology.library
    unsized = tiny(settings=elsewhere, clock_gating=True, library=library)
    assert unsized.result.unsized_cells == ("LATCH",)
    assert gated.result.area_um2 - unsized.result.area_um2 == 56


def test_the_clock_gates_half_cycle_path_does_not_set_fmax(tiny, plain):
    gated = tiny(defines=("GATED",))
    assert gated.timing.fmax_mhz == pytest.approx(plain.timing.fmax_mhz, rel=0.02)
    start, *_, end = gated.timing.critical_path
    assert (end.cell, end.block) == ("DFFSR", "adder")
    assert start.arrival_ns < end.arrival_ns < gated.timing.shortest_period_ns


def test_fmax_is_the_edge_at_which_opensta_stops_passing(plain):
    (plain.folder / "edge.lib").write_text(wire_load.wire_load_library(plain.result.wires))

    def worst_slack(period_ns):
        (plain.folder / "edge.tcl").write_text(
            f"""read_liberty {OSU_LIBERTY}; read_liberty edge.lib; read_verilog netlist.v; link_design tiny
            set_wire_load_model -name {wire_load.NAME} -library {wire_load.NAME}
            create_clock -name clock -period {period_ns} clk_i
            set inputs [get_ports {{a_i* b_i* load_i}}]
            set_input_delay -clock clock 0 $inputs
            set_driving_cell -lib_cell BUFX4 $inputs
            set_load 0.05 [all_outputs]
            report_worst_slack -digits 4"""
        )
        argv = ["sta", "-no_splash", "-exit", "edge.tcl"]
        return float(subprocess.check_output(argv, cwd=plain.folder, text=True).split()[-1])

    period_ns = plain.timing.shortest_period_ns
    assert worst_slack(period_ns * 1.002) > 0 > worst_slack(period_ns * 0.998)


def test_a_cell_that_the_library_lacks_fails_the_step(tiny):
    with pytest.raises(StepError, match="cannot implement: 1 of foreign"):
        tiny(defines=("FOREIGN",))


def test_a_library_in_several_files_maps_like_the_whole(tiny, plain, elsewhere, tmp_path):
    added = add(elsewhere, "split", Addition(liberty=split_in_two(tmp_path), lef=(OSU_LEF,)))
    split = tiny(settings=elsewhere, library=added.technology.library)
    assert split.result.area_um2 == pytest.approx(plain.result.area_um2, rel=0.02)
    assert split.result.cell_counts["NAND2X1"] and split.result.cell_counts["OAI21X1"]


def test_timing_takes_our_wire_model_whatever_the_files_say(tiny, elsewhere, tmp_path):
    """A library in several files has no model that OpenSTA would find by itself."""
    library = add(elsewhere, "split", Addition(liberty=split_in_two(tmp_path))).technology.library
    usual = tiny(settings=elsewhere, library=library)
    heavy = usual.result.wires.model_copy(update={"signal_ff": (100, 200)})
    slow = tiny(settings=elsewhere, library=library.model_copy(update={"wires": heavy}))
    assert slow.result.wires == heavy
    assert slow.timing.fmax_mhz < 0.6 * usual.timing.fmax_mhz


def test_a_barrier_keeps_a_redundant_check_that_logic_would_prove_away(tiny):
    without, kept = (tiny(defines=("CHECKED",), has_barriers=each) for each in (False, True))
    assert "assign alert_o = 1'b0;" in without.verilog
    assert sum("barrier" in name for name in kept.cells) == 32
    assert kept.result.cells > without.result.cells + 2 * 32


def test_time_is_read_in_the_librarys_own_unit(tiny, plain, elsewhere, tmp_path):
    quick = tmp_path / "quick.lib"
    quick.write_text(OSU_LIBERTY.read_text().replace('time_unit : "1ns"', 'time_unit : "100ps"'))
    library = add(elsewhere, "quick", Addition(liberty=(quick,))).technology.library
    fmax_mhz = tiny(settings=elsewhere, library=library).timing.fmax_mhz
    assert fmax_mhz == pytest.approx(10 * plain.timing.fmax_mhz, rel=0.15)


def test_forbidden_cells_are_not_used(tiny, plain, catalog):
    library = catalog.technologies["osu018"].library.model_copy(update={"dont_use": ("?AI*", "AOI*")})
    assert "OAI21X1" in plain.result.cell_counts
    assert not [cell for cell in tiny(library=library).result.cell_counts if cell[:3] in ("OAI", "AOI")]


@pytest.mark.parametrize(
    ("name", "nand2_um2", "gate"),
    [("nangate45", 0.798, "CLKGATE"), ("sky130hd", 3.7536, "dlclkp"), ("ihp-sg13g2", 7.2576, "lgcp")],
)
def test_open_libraries_gate_clocks_with_their_own_cell(tiny, elsewhere, shared, name, nand2_um2, gate):
    library = install(elsewhere, name, shared / "pdk" / name).library
    mapped = tiny(settings=elsewhere, library=library, clock_gating=True)
    assert mapped.result.nand2_um2 == nand2_um2
    assert sum(count for cell, count in mapped.result.cell_counts.items() if gate in cell) == 1
    assert mapped.result.latches == 0
    assert not re.search(r"\(1'b[01]\)", mapped.verilog), "constant pins are tied with cells"
    assert 100 < mapped.timing.fmax_mhz < 3000
