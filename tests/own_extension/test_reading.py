"""What the reader makes of an upload's text. It needs no other tool."""

import pytest

from ibex_dse.flow.vetting.constructs import refused_constructs
from ibex_dse.flow.vetting.reading.__main__ import read
from ibex_dse.flow.vetting.reading.initial_values import MOST_WORDS
from ibex_dse.flow.vetting.reading.job import Job

SOCKET = "module socket (input clk, input [7:0] a, output [7:0] y); own_unit u (.*); endmodule"
TABLE = 'reg [7:0] rom [0:3]; initial $readmemh("t.hex", rom); assign y = rom[a[1:0]];'


def unit(*lines):
    """These are its lines from 2 on."""
    return "\n".join(["module unit (input clk, input [7:0] a, output logic [7:0] y);", *lines, "endmodule\n"])


@pytest.fixture
def reading(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "socket.sv").write_text(SOCKET)
    (tmp_path / "outside.vh").write_text("the_secret_word\n")

    def run(files, sources=None):
        files = {"unit.sv": files} if isinstance(files, str) else files
        for name, text in files.items():
            (tmp_path / "own" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "own" / name).write_text(text)
        listed = sources or [name for name in files if name.endswith((".sv", ".v"))]
        answer = read(Job("own", listed, "ibex", "unit", "own_", ["socket.sv"], "socket"))
        problems = [each.replace("own/", "") for each in (*answer.errors, *answer.refusals)]
        assert problems or not list(refused_constructs(answer.text))
        return answer.text.replace(" ", ""), problems

    return run


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (
            unit("`define JOIN(a, b) a``b", 'always @* `JOIN($sys, tem)("true");'),
            "unit.sv:3: $system is refused",
        ),
        (unit('assign y = $c8("1");'), "unit.sv:2: $c8 is refused: it runs code"),
        (unit("assign y = $random;"), "unit.sv:2: $random is refused"),
        (unit('initial $writememh("a", y);'), "unit.sv:2: $writememh is refused"),
        (unit('export "DPI-C" function f;', "function void f; endfunction"), "unit.sv:2: DPI is refused"),
        (
            'import "DPI-C" function int getpid();\n' + unit("assign y = getpid();"),
            "unit.sv:1: DPI is refused",
        ),
        (unit("`systemc_header"), "unit.sv:2: unknown macro"),
        (unit("always @* force y = 1;"), "unit.sv:2: force is refused"),
        (unit() + "module spy; endmodule\nbind socket spy u_spy ();", "unit.sv:4: bind is refused"),
        (unit("assign y = u_ibex_core.pc_id;"), "unit.sv:2: use of undeclared identifier 'u_ibex_core'"),
        (unit("assign y = $root.socket.a;"), "unit.sv:2: $root is refused"),
        (unit("ibex_alu u_alu ();"), "unit.sv:2: unknown module 'ibex_alu'"),
        (unit("box u_box ();") + "(* blackbox *) module box; endmodule", "unit.sv:4: blackbox is refused"),
        (unit("initial #5 y = 1;"), "unit.sv:2: an initial block that waits is refused"),
        (unit("localparam W = 3;", 'initial if (W < 4) $error("W");'), "unit.sv:3: with these parameters"),
        (unit('`include "../outside.vh"'), "unit.sv:2: cannot include ../outside.vh, which is not among"),
        (unit('`include "../absent.vh"'), "unit.sv:2: cannot include ../absent.vh, which is not among"),
        (unit(TABLE.replace("t.hex", "../outside.vh")), "unit.sv:2: cannot read ../outside.vh"),
        ({"unit.sv": unit(TABLE), "t.hex": "0\n1g"}, "unit.sv:2: t.hex:2: '1g' is not a hexadecimal number"),
        ({"unit.sv": unit(TABLE), "t.hex": "0 1 2 3\n4"}, "unit.sv:2: t.hex:2: address 4 lies outside"),
        ({"unit.sv": unit(TABLE), "t.hex": "100"}, "unit.sv:2: t.hex:1: 100 does not fit"),
        (
            {"unit.sv": unit(TABLE), "a/t.hex": "1", "b/t.hex": "2"},
            "unit.sv:2: t.hex could be a/t.hex or b/t.hex",
        ),
        (
            {"unit.sv": unit(TABLE.replace("0:3", f"0:{MOST_WORDS}")), "t.hex": "0 " * (MOST_WORDS + 1)},
            "unit.sv:2: an upload's tables become logic, and may read at most",
        ),
        (
            {"unit.sv": unit('`include "a b.vh"'), "inc/a b.vh": "\nassign y = b;"},
            "inc/a b.vh:2: use of undeclared",
        ),
        (
            {"unit.sv": unit(), "more.sv": unit("assign y = 0;")},
            "more.sv:1: own_unit is also declared at unit.sv:1",
        ),
        (
            {"unit.sv": unit("part u ();"), "part.v": "module part;\nlogic b\nendmodule"},
            "part.v:2: expected ';'",
        ),
        ("module other; endmodule", "extension.toml: no file in `sources` declares the module unit"),
    ],
)
def test_a_fault_is_named_with_its_place(reading, files, cause):
    text, problems = reading(files)
    assert any(each.startswith(cause) for each in problems), problems
    assert "the_secret_word" not in f"{text}{problems}"


@pytest.mark.parametrize(
    "unused",
    [
        'module bench; int f; initial f = $fopen("log"); absent u (); endmodule',
        'package helpers; import uvm_pkg::*; import "DPI-C" function void f(); endpackage',
        'import "DPI-C" function void f();\nfunction void g(); f(); $system("true"); endfunction',
        "class checker_c; rand int x; endclass",
        "program p; initial $system(1); endprogram",
        "primitive inverter (output o, input i); table 0 : 1; 1 : 0; endtable endprimitive",
    ],
)
def test_what_nothing_uses_is_not_judged(reading, unused):
    text, problems = reading(f"{unused}\n{unit('assign y = a;')}")
    assert problems == []
    assert "$" not in text and "DPI" not in text


@pytest.mark.parametrize(
    "lines",
    [
        'if (0) begin : debug initial $system("true"); absent u (); end',
        'case (1) 0: always @* $system("true"); default: assign y = a; endcase',
        'for (genvar i = 0; i < 0; i++) initial $system("true");',
        "localparam DEBUG = 0; always @(posedge clk) if (DEBUG) y <= $random; else y <= a;",
        'task log; $fwrite(1, "a"); endtask if (0) initial log;',
        'always @(posedge clk) if (a == 0) begin $display("%t", $time); $finish; end',
        'initial begin $dumpfile("a.vcd"); $dumpvars; #1000 $finish; end',
        "always @* assert (a != 0) else $stop;",
        "specify (a => y) = 1; $setup(a, posedge clk, 1); endspecify",
        '/* synthesis translate_off */ initial $system("true"); /* synthesis translate_on */',
        '`ifdef VERILATOR\ninitial $c("abort();");\n`endif',
    ],
)
def test_what_becomes_no_gates_is_left_out(reading, lines):
    text, problems = reading(unit(lines))
    assert problems == []
    assert "$" not in text


@pytest.mark.parametrize(
    ("files", "sources"),
    [
        ({"defs.vh": "`define N 3", "unit.sv": unit("assign y = `N;")}, ["defs.vh", "unit.sv"]),
        ({"x/defs.h": "`define N 3", "unit.sv": '`include "defs.h"\n' + unit("assign y = `N;")}, ["unit.sv"]),
        ({"body.vh": "assign y = 3;", "unit.sv": unit('`include "body.vh"')}, ["body.vh", "unit.sv"]),
        ({"n.sv": "parameter N = 3;", "unit.sv": '`include "n.sv"\n' + unit("assign y = 3 + 0 * N;")}, None),
        ({"unit.sv": unit("assign y = 3 * p::N;"), "p.sv": "package p; parameter N = 1; endpackage"}, None),
        (
            {
                "unit.sv": unit("part u (y);"),
                "part.v": "module part (output logic [7:0] y); assign y = 3; endmodule",
            },
            None,
        ),
        (
            {
                "unit.sv": '`include "part.v"\n' + unit("part u (y);"),
                "part.v": "module part (y); output [7:0] y; wire bit, do; assign y = 3; endmodule",
            },
            ["unit.sv"],
        ),
    ],
)
def test_files_share_their_definitions(reading, files, sources):
    text, problems = reading(files, sources)
    assert problems == []
    assert "assigny=3" in text


def test_a_register_loses_its_initial_value_and_a_constant_keeps_it(reading):
    text, problems = reading(
        unit(
            "reg [7:0] register = 8'd11, constant = 8'd22, half = 8'd33;",
            "always @(posedge clk) {register, half[3:0]} <= {a, a[3:0]};",
            "assign y = register ^ constant ^ half;",
        )
    )
    assert problems == []
    assert "register,constant=8'd22,half=8'd33;" in text


def test_a_table_of_sines_is_computed(reading):
    text, problems = reading(
        unit(
            "reg [31:0] k [63:0]; integer i; real r;",
            "initial for (i = 0; i < 64; i = i + 1) begin",
            "  r = $sin(i + 1); k[i] = $floor((r < 0 ? -r : r) * 4294967296.0);",
            "end",
            "assign y = k[a[5:0]];",
        )
    )
    assert problems == []
    # The first and the last constant of MD5, from RFC 1321.
    assert "k[0]=32'hd76aa478;" in text and "k[63]=32'heb86d391;" in text
    assert "real" not in text


def test_what_nothing_writes_is_zero(reading):
    text, problems = reading(
        {"unit.sv": unit(TABLE.replace("= rom", "= open | rom"), "wire open;"), "t.hex": "1"}
    )
    assert problems == []
    assert "rom[0:3]='{default:'0};" in text and "wireopen='0;" in text


def test_a_variable_that_starts_from_signals_follows_them(reading):
    text, problems = reading(unit("logic [7:0] next = a + 1, two = 2;", "assign y = next ^ two;"))
    assert problems == []
    assert "logic[7:0]next,two=2;assignnext=a+1;" in text
