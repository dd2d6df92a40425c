"""The lint step, with the real tools."""

import pytest

from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.steps.lint import LintResult, LintSpec
from ibex_dse.flow.runner import execute
from ibex_dse.flow.vetting.constructs import refused_constructs
from ibex_dse.flow.vetting.messages import as_the_user_names
from ibex_dse.planning.cores import hardware, make_core
from ibex_dse.planning.plan.vetting import plan_lint
from tests.support.own_extension import template, upload, with_lines
from tests.support.rtl import build_steps

RESULT = "req_i.rs1 & ~req_i.rs2"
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
        'initial $readmemh("a.hex", a);',
        "logic a /*verilator public*/;",
        "/*verilator lint_off ASSIGNIN*/",
        "\\other.svh u_other();",
    ],
)
def test_the_last_look_at_the_text_refuses_these(line):
    (problem, *_) = refused_constructs(f'`line 7 "a.sv" 0\n{line}')
    assert problem.startswith("a.sv:7: ")


def test_those_words_are_fine_in_a_string_or_a_longer_name():
    text = 'if ($bits(initial_value) > $clog2(9)) $error("no initial $system"); /*verilator lint_off WIDTH*/'
    assert not list(refused_constructs(text))


@pytest.mark.parametrize(
    "advice",
    [". Use --bbox-unsup to ignore tables.", ", set '--udp-handling=blackboxes' option", " [-Wextra]"],
)
def test_a_message_names_no_option_of_a_tool(advice):
    assert as_the_user_names(f"uploads/mine/a.v:1: unsupported{advice}") == "a.v:1: unsupported"


CASES = {
    "syntax": (with_lines("assign = 1;"), "ext_mine.sv:13: expected"),
    "port": (template("mine", ("[31:0] instr_i", "[15:0] instr_i")), "does not fit extension.toml and the"),
    "loop through the core": (
        template("mine", (ACCEPT, f"{ACCEPT} && req_i.valid")),
        "ext_mine.sv:14: a combinational loop through the core",
    ),
    "flags": (template("mine", ("reads_rs2 = 1'b1", "reads_rs2 = 1'b0")), "do not fit `rd, rs1, rs2`"),
    "undriven": (template("mine", (f"assign rsp_o.result = {RESULT};", "")), "sv:10: nothing drives"),
}  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_a_fault_is_named_with_its_place(lint, case):
    files, cause = CASES[case]
    error = lint(files).error or "it passed"
    assert cause in error
    assert "uploads/" not in error


FAULTY = """\
module part (input clk, rst_n, input [1:0] n, input forgotten, output [9:0] y);
  reg held, late, twice, never_reset = 1, reset_too = 1;
  reg [1:0] words [0:1];
  wire a, b, c, d, \\odd.name ;
  always @* case (n) /* synopsys full_case */ 0: held = 0; 1: held = 1; endcase
  always @(negedge clk) late <= n[0];
  always @(posedge clk) never_reset <= never_reset ^ n[0];
  always @(posedge clk) reset_too <= !rst_n || n[1];
  assign a = b ^ n[0], b = a & n[1];
  assign c = \\odd.name ^ n[1], \\odd.name = c & n[0];
  always @* twice = n[0];
  always @* twice = n[1];
  initial words[1] = 2;
  always @(posedge clk) words[n[0]] <= n;
  always @(posedge clk) $system("true");
  initial $readmemh("absent.hex", words);
  pass u_pass (misspelt, d);
  assign y = {held, late, never_reset, reset_too, a, c, twice, words[n[1]][1], d & n[0], forgotten & n[0]};
endmodule
module pass (input a, output y); assign y = a; endmodule
"""


@pytest.mark.slow
def test_one_run_names_every_cause(lint):
    instance = "logic [9:0] y; part u_part (.clk(clk_i), .rst_n(rst_ni), .n(req_i.rs1[1:0]), .y);"
    files = template(
        "mine",
        ("  // The mask and match of extension.toml.", instance),
        ('["ext_mine.sv"]', '["part.v", "ext_mine.sv"]'),
        (RESULT, "32'(y)"),
        (ACCEPT, f"{ACCEPT} || instr_i == 32'h13"),
    )
    lines = lint(files | {"part.v": FAULTY}).error.splitlines()
    causes = [
        "ext_mine.sv:13: nothing drives the input forgotten of part",
        "part.v:2: u_part.never_reset has an initial value",
        "part.v:2: u_part.twice has several drivers",
        "part.v:5: u_part.held is a latch",
        "part.v:6: u_part.late is not clocked by the rising edge",
        "part.v:9: a combinational loop through u_part.a, u_part.b",
        "part.v:10: a combinational loop through u_part.c, u_part.odd.name",
        "part.v:13: u_part.words has an initial value",
        "part.v:15: $system is refused",
        "part.v:16: cannot read absent.hex",
        "part.v:17: misspelt is not declared",
        "ext_mine accepts 0x00000013",
    ]
    assert [cause for cause in causes if not any(line.startswith(cause) for line in lines)] == [], lines
    assert len(lines) == len(causes), lines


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
    assert outcome.error.startswith("ext_mine.sv:13: cannot include")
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
