"""The ways in which libraries write flip-flops, latches and clock gates: each is mapped and simulated."""

import random

import numpy as np
import pytest

from ibex_dse.catalog.technologies.add import Addition, add
from ibex_dse.cells.liberty import read_library
from ibex_dse.cells.roles import infer_roles
from ibex_dse.flow.gates.netlist import read_netlist
from ibex_dse.flow.gates.timed_circuit import Delays
from ibex_dse.flow.power.cells import inverse_outputs
from tests.support.gates import load_verilog, run_gates, run_timed, write_trace
from tests.support.made_up_cells import LOGIC, cell, clock_gate, flop, latch, library, output, table

SHOWS_INVERSE = 'function : "SN";'
TWO_NODES = "L L : - - : L H, L H : - - : H L, H - : - - : N N"

GATES = {
    "one node": clock_gate(table("CK EN", "S", "L L/H : - : L/H, H - : - : N")),
    "its inverse too": clock_gate(table("CK EN", "S SN", TWO_NODES)),
    "the inverse first": clock_gate(table("CK EN", "SN S", "L L/H : - - : H/L L/H, H - : - - : N N")),
    "only the inverse": clock_gate(
        table("CK EN", "SN", "L L/H : - : H/L, H - : - : N"), 'state_function : "CK & !SN";'
    ),
    "rows by present state": clock_gate(
        table("CK EN", "S SN", "L L/H : - - : L/H H/L, H - : L H : L H, H - : H L : H L")
    ),
    "the output as a node": clock_gate(
        table("CK EN", "S O", "L L/H : - - : L/H L, H - : L/H - : N L/H"), 'internal_node : "O";'
    ),
    "other names": clock_gate(
        'statetable ("C E", "N") { table : "L L/H : - : L/H, H - : - : N"; }'
        'pin (S) { direction : internal; internal_node : "N"; input_map : "CK EN"; }'
    ),
    "a test pin": clock_gate(
        table(
            "CK EN TE", "S SN", "L L L : - - : L H, L H - : - - : H L, L - H : - - : H L, H - - : - - : N N"
        ),
        inputs="TE EN CK",
        kind="latch_posedge_precontrol",
    ),
    "a test pin after the latch": clock_gate(
        'latch (S, SN) { enable : "!CK"; data_in : "!EN"; }',
        'function : "CK & (SN | TE)";',
        inputs="CK EN TE",
        kind="generic",
    ),
    "no function": clock_gate("", "", inputs="CK EN TE", kind="latch_posedge_precontrol"),
}
LATCHES = {
    "stores the inverse": latch('latch (S, SN) { enable : "G"; data_in : "!D"; }', SHOWS_INVERSE),
    "negates its state": latch('latch (S, SN) { enable : "G"; data_in : "D\'"; }', 'function : "!S";'),
    "a table": latch(
        table("G D", "S SN", "H L/H : - - : H/L L/H, L - : - - : N N"), 'state_function : "SN";'
    ),
}
FLOPS = {
    "stores the inverse": flop(
        'ff (S, SN) { clocked_on : "CK"; next_state : "!D"; preset : "!RN"; }', SHOWS_INVERSE
    ),
    "a table": flop(
        table("CK D RN", "S SN", "- - L : - - : L H, R L/H H : - - : L/H H/L, ~R - H : - - : N N"),
        'state_function : "S";',
    ),
}
INVERTING = flop('ff (S, SN) { clocked_on : "CK"; next_state : "!D"; preset : "!RN"; }') + latch(
    q=SHOWS_INVERSE
)
CYCLES = 200


@pytest.fixture(scope="module")
def run(settings, tiny, engine, tmp_path_factory):
    """Maps tiny.sv with a gated clock, and checks its sum in every cycle. Also counts its toggles."""
    rng, total = random.Random(1), 5
    columns = {name: [] for name in ("rst_ni", "run_i", "load_i", "a_i", "b_i", "sum_o")}
    for cycle in range(CYCLES):
        running, runs, loads, a, b = cycle % 90 > 1, *map(rng.getrandbits, (1, 1, 32, 32))
        total = total if running else 5
        for column, value in zip(columns.values(), (int(running), runs, loads, a, b, total), strict=True):
            column.append(value)
        if running and runs and loads:
            total = (total + ~(a & b)) % 2**32

    def mapped_and_run(storage):
        folder = tmp_path_factory.mktemp("library")
        (folder / "cells.lib").write_text(library(LOGIC + storage))
        own = settings.model_copy(update={"home": folder})
        cells = add(own, "lab", Addition(liberty=(folder / "cells.lib",))).technology.library
        mapped = tiny(settings=own, library=cells, defines=("GATED",))
        netlist = read_netlist(mapped.folder / "netlist.json", [folder / "cells.lib"])
        trace = write_trace(folder / "ports", netlist, columns)
        activity = run_timed(engine, netlist, trace, Delays({}, {}, inputs=1), clock="clk_i")
        return mapped.result, int(np.sum(activity.all_toggles))

    return mapped_and_run


@pytest.fixture(scope="module")
def plain(run):
    return run(flop() + latch())


@pytest.mark.parametrize("form", GATES)
def test_a_clock_gate_is_known_by_what_it_does(tmp_path, form):
    (tmp_path / "cells.lib").write_text(library(LOGIC + flop() + GATES[form]))
    gate = infer_roles(read_library([tmp_path / "cells.lib"]), {}).clock_gate
    assert (gate.cell, gate.inputs[:2], gate.output) == ("gater", ("CK", "EN"), "Q")


@pytest.mark.slow
@pytest.mark.parametrize("form", GATES)
def test_a_clock_gate_is_mapped_and_simulated(run, exhaustive, form):
    if form not in ("its inverse too", "the output as a node", "no function") and not exhaustive:
        pytest.skip("one of many forms: run with --exhaustive")
    mapped, _ = run(flop() + GATES[form])
    assert (mapped.cell_counts["gater"], mapped.latches) == (1, 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    "storage",
    [*(flop() + each for each in LATCHES.values()), *(each + latch() for each in FLOPS.values())],
    ids=[*(f"latch {form}" for form in LATCHES), *(f"flip-flop {form}" for form in FLOPS)],
)
def test_a_cell_that_behaves_the_same_gives_the_same_netlist_and_toggles(run, plain, storage):
    assert run(storage) == plain


@pytest.mark.slow
def test_cells_that_invert_get_inverters(run, plain):
    mapped, _ = run(INVERTING)
    assert (mapped.flip_flops, mapped.latches) == (32, 1)
    assert mapped.cell_counts != plain[0].cell_counts


@pytest.mark.parametrize(
    "unfit",
    [
        clock_gate(table("CK EN", "S", "L L/H : - : H/L, H - : - : N")),
        clock_gate(table("CK EN", "S", "H L/H : - : L/H, L - : - : N")),
        clock_gate(table("CK EN", "S", "L H : - : H, H - : - : N")),
        clock_gate(table("CK EN", "S", "L - : L/H : H/L, H - : - : N")),
        clock_gate(table("CK EN", "S SN", TWO_NODES), 'state_function : "CK & SN";'),
        clock_gate("", 'function : "CK & EN";'),
    ],
    ids=["enable low", "open while high", "a row missing", "oscillates", "the wrong node", "no latch"],
)
def test_a_cell_that_only_calls_itself_a_clock_gate_is_not_used(tmp_path, unfit):
    (tmp_path / "cells.lib").write_text(library(LOGIC + flop() + latch() + unfit))
    assert infer_roles(read_library([tmp_path / "cells.lib"]), {}).clock_gate is None


@pytest.mark.slow
def test_a_latch_that_stores_the_inverse_powers_up_as_the_rtl_does(engine, tmp_path):
    (tmp_path / "cells.lib").write_text(library(LATCHES["stores the inverse"]))
    verilog = r"module top (input clk, g, d, output q); \latch u (.G(g), .D(d), .Q(q)); endmodule"
    (tmp_path / "top.v").write_text(verilog)
    netlist = load_verilog(tmp_path / "top.v", tmp_path / "cells.lib", tmp_path)
    trace = write_trace(
        tmp_path / "ports", netlist, {"g": [0, 0, 1, 0], "d": [1, 1, 1, 1], "q": [0, 0, 1, 1]}
    )
    assert run_gates(engine, netlist, trace).toggles[netlist.outputs["q"]] == 1


def test_two_outputs_are_known_as_inverses_however_that_is_written(tmp_path):
    state = 'ff (S, SN) { clocked_on : "CK"; next_state : "D"; }'
    both = output("Q", 'function : "S";', "CK") + output("QN", 'function : "!S";', "CK")
    (tmp_path / "cells.lib").write_text(library(cell("flop", 9, "CK D", state + both)))
    assert inverse_outputs(read_library([tmp_path / "cells.lib"]).cells["flop"]) == {"QN": "Q"}
