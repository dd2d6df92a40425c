"""The lint step, with the real tools."""

import pytest

from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.steps.lint import LintResult, LintSpec
from ibex_dse.flow.runner import execute
from ibex_dse.flow.vetting.constructs import refused_constructs
from ibex_dse.flow.vetting.preprocessing import tokens
from ibex_dse.planning.cores import hardware, make_core
from ibex_dse.planning.plan.vetting import plan_lint
from tests.support.own_extension import template, upload, with_lines
from tests.support.rtl import build_steps

RESULT = "req_i.rs1 & ~req_i.rs2"
LOOP = "logic [31:0] a, b; assign rsp_o.result = a, a = b ^ req_i.rs1, b = a & req_i.rs2"
ACCEPT = "(instr_i & 32'hfe00707f) == 32'h0000005b"


@pytest.fixture
def lint(home, builder):
    def run(files):
        upload(home, files)
        catalog = load_catalog(home)
        plan_lint(builder, catalog, make_core(catalog, "small", ["mine"]))
        return execute(builder.steps["lint"], home)

    return run


@pytest.mark.parametrize(
    "line",
    [
        'export "DPI-C" function f;',
        'assign a = $c32("1");',
        "always @(posedge clk_i) #1$stop;",
        "`systemc_header",
        "`verilator_config",
        "bind ibex_core spy u_spy();",
        "always_comb force a = 1;",
        "initial a = 1;",
        "logic a /*verilator public*/;",
        "/*verilator lint_off ASSIGNIN*/",
        "\\other.svh u_other();",
    ],
)
def test_refused_words(line):
    (problem, *_) = refused_constructs(list(tokens(f'`line 7 "a.sv" 0\n{line}')))
    assert problem.startswith("a.sv:7: ")


def test_those_words_are_fine_in_a_string_or_a_longer_name():
    text = 'if ($bits(initial_value) > $clog2(9)) $error("no initial $system"); /*verilator lint_off WIDTH*/'
    assert not list(refused_constructs(list(tokens(text))))


CASES = {
    "syntax": (with_lines("assign = 1;"), "ext_mine.sv:13: syntax error"),
    "header": (
        with_lines('`include "part.svh"') | {"inc/part.svh": "\nwire a = missing;\n"},
        "inc/part.svh:2: Can't find definition of variable: 'missing'",
    ),
    "pasted": (
        with_lines("`define JOIN(a, b) a``b", 'always_comb `JOIN($sys, tem)("true");'),
        "ext_mine.sv:14: $system is refused",
    ),
    "by tool": (
        with_lines("`ifdef VERILATOR", "wire a;", "`endif"),
        "ext_mine.sv:14: simulation and synthesis would read different text",
    ),
    "macro": (with_lines("`define DSE_UPSTREAM"), "a macro of the upload changes the core's own"),
    "pragma": (with_lines("// synopsys translate_off"), "ext_mine.sv:13: synopsys translate_off is refused"),
    "upward": (template("mine", (RESULT, "u_ibex_core.pc_id")), "ext_mine.sv:19: Can't find definition"),
    "name": (
        template("mine", ("endmodule", "endmodule module dse_ext_hub; endmodule")),
        "ext_mine.sv:33: rename dse_ext_hub",
    ),
    "port": (template("mine", ("[31:0] instr_i", "[15:0] instr_i")), "does not fit extension.toml and the"),
    "loop": (
        template("mine", (f"assign rsp_o.result = {RESULT}", LOOP)),
        "ext_mine.sv:19: a combinational loop through a, b",
    ),
    "loop through the core": (
        template("mine", (ACCEPT, f"{ACCEPT} && req_i.valid")),
        "ext_mine.sv:14: a combinational loop through the core",
    ),
    "latch": (
        template("mine", ("assign rsp_o.result =", "always_latch if (req_i.valid) rsp_o.result =")),
        "is a latch",
    ),
    "clock": (template("mine", ("posedge clk_i", "negedge clk_i"), ("default = 1", "default = 2")),
              "ext_mine.sv:25: waited_q is not clocked by the rising edge"),
    "initial value": (template("mine", ("] waited_q;", "] waited_q = 1;"), ("default = 1", "default = 2")),
                      "ext_mine.sv:22: a register has an initial value"),
    "undriven": (template("mine", (f"assign rsp_o.result = {RESULT};", "")), "some bits of rsp_o"),
    "greedy": (template("mine", (ACCEPT, f"{ACCEPT} || instr_i == 32'h13")), "ext_mine accepts 0x00000013"),
    "flags": (template("mine", ("reads_rs2 = 1'b1", "reads_rs2 = 1'b0")), "do not fit `rd, rs1, rs2`"),
}  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_a_fault_is_named_with_its_place(lint, case):
    files, cause = CASES[case]
    error = lint(files).error or "it passed"
    assert cause in error
    assert "uploads/" not in error


@pytest.mark.slow
def test_ordinary_style_passes_and_warnings_are_kept(lint):
    files = with_lines(
        "wire [3:0] narrow = req_i.rs1;",
        '`include "sizes.svh"',
        "logic [`BITS-1:0] chain;  // feeds itself, bit by bit, with no loop; $system is only a word here",
        "assign chain = {chain[`BITS-2:0] & req_i.rs1[`BITS-2:0], req_i.valid};",
        "`ifndef SYNTHESIS",
        'initial $display("hello");',
        "`endif",
    )
    files["ext_mine.sv"] = files["ext_mine.sv"].replace(RESULT.encode(), b"32'(chain)")
    outcome = lint(files | {"sizes.svh": "`ifndef SIZES\n`define SIZES\n`define BITS 8\n`endif\n"})
    assert outcome.error is None
    assert [warning.split(" ")[0] for warning in outcome.result["warnings"]] == ["ext_mine.sv:13:"]


@pytest.mark.slow
def test_the_built_in_co_processor_would_pass(home, catalog):
    """It has packages, a bus bridge and gated clocks."""
    core = hardware(catalog, make_core(catalog, "small", ["ascon-coproc"]))
    built = build_steps(home, lint=LintSpec(hardware=core, uploads=("ascon-coproc",)))["lint"]
    assert built.result(LintResult).warnings == ()


@pytest.mark.slow
def test_a_file_outside_cannot_be_included(lint, home, builder, tmp_path):
    marker = tmp_path / "marker.svh"
    marker.write_text("the_secret_word\n")
    outcome = lint(with_lines(f'`include "{marker}"'))
    assert outcome.error.startswith("ext_mine.sv:13: Cannot find include file")
    assert "the_secret_word" not in CacheLayout(home.cache).log(builder.steps["lint"].key).read_text()


@pytest.mark.slow
def test_whatever_could_reach_a_file_is_refused(lint, tmp_path):
    outcome = lint(
        with_lines(
            f'logic [7:0] m[4]; always_comb $readmemh("{tmp_path}/marker", m);',
            f'int f; always_comb f = $fopen("{tmp_path}/opened", "w");',
            f'always_comb $system("touch {tmp_path}/touched");',
            'import "DPI-C" function int system(string command);',
            'always_comb $c("abort();");',
        )
    )
    found = [line.partition(" is refused")[0] for line in outcome.error.splitlines()]
    words = ["$readmemh", "$fopen", "$system", "DPI", "$c"]
    assert found == [f"ext_mine.sv:{line}: {word}" for line, word in enumerate(words, start=13)]
    assert not list(tmp_path.iterdir())
