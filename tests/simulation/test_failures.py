"""Firmware and hardware that go wrong fail their point, with the cause, the program counter and a log."""

import dataclasses
import re

import pytest

from ibex_dse.domain.extension import Extension
from tests.support import rtl
from tests.support.assembly import SHARED_EXTENSIONS, function

pytestmark = pytest.mark.slow

HASH = {
    "model": "ascon.digest",
    "returns_status": False,
    "call": {"function": "subject", "arguments": ["output", "message"]},
    "sizes": {"message_bytes": [8], "output_bytes": [32]},
}
DECRYPT = {
    "model": "ascon.decrypt",
    "made_by": {"message": {"operation": "encrypt", "model": "ascon.encrypt"}},
    "checks": "message",
    "sizes": {"key_bytes": [16], "nonce_bytes": [16], "tag_bytes": [16], "message_bytes": [0]},
}


def assert_fails(point, log_of, *patterns):
    report = point.report
    assert report.status == "failed"
    assert set(report.metrics.values()) == {None}
    for pattern in patterns:
        assert re.search(pattern, report.error), report.error
    failed = next(role for role, outcome in point.outcomes.items() if outcome.status == "failed")
    assert report.error in log_of(point, failed)


@pytest.mark.parametrize(
    ("body", "cause", "offset"),
    [
        ("nop; .word 0xffffffff", "trap: illegal instruction 0xffffffff", 4),
        ("nop; nop; lw a0, 8(zero)", "trap: load from 0x00000008", 8),
        ("nop; sw a0, 0(zero)", "trap: store to 0x00000000", 4),
        ("nop; ebreak", "trap: breakpoint", 4),
        ("nop; 1: j 1b", "hang: an endless loop", 4),
        ("nop; wfi", "hang: the core went to sleep", 4),
        ("nop; 1: addi sp, sp, -1024; j 1b", "stack overflow", 4),
        ("li s3, 1", "returned with s3 changed", 8),
        ("la a1, subject; sb a0, 0(a1)", r"write outside .* to 0x00100400 \(subject\)", 8),
    ],
)
def test_a_fault_names_its_cause_and_place(measure, log_of, body, cause, offset):
    assert_fails(
        measure(function(body)), log_of, cause, rf"at pc 0x00100{0x400 + offset:x} \(subject\+{offset:#x}\)"
    )


def test_a_load_fault_in_three_stages_blames_the_load(measure, log_of):
    point = measure(function("nop; lw a0, 8(zero); nop"), core="maxperf", extensions=SHARED_EXTENSIONS)
    assert_fails(point, log_of, r"load from 0x00000008 .*\(subject\+0x4\), `lw a0,8\(zero\)`")


def test_a_wild_jump(measure, log_of):
    assert_fails(measure(function("jr zero")), log_of, "instruction fetch from 0x00000000")


def test_a_longer_loop_ends_at_the_cycle_limit(settings, tmp_path):
    elf = rtl.assemble(settings, ".globl _start\n_start: nop; nop; j _start", tmp_path / "loop.elf")
    ran = rtl.run_elf(settings, rtl.simulator(settings), elf, cycle_limit=5000, check=False)
    assert re.match(r"still running at the limit of 5,000 cycles at pc 0x\w+ \(_start", ran.problem)


def test_a_wrong_output(measure, log_of):
    point = measure(function(""), operation=HASH, like="ascon-hash")
    assert_fails(
        point,
        log_of,
        "wrong output: the firmware gives a5a5\\w+ from byte 0 of 32",
        r"pc 0x00100404 \(subject",
    )
    assert re.search(r"^expected [0-9a-f]{64}$", log_of(point, "simulate"), re.MULTILINE)


@pytest.mark.parametrize(
    ("body", "place"),
    [
        ("sb a0, 32(a0)", r"output\[32\]"),
        ("sh a0, -1(a0)", r"output\[-1\]"),
        ("sb a0, 3(a1)", r"message\[3\]"),
    ],
)
def test_a_write_beyond_the_output(measure, log_of, body, place):
    assert_fails(measure(function(body), operation=HASH, like="ascon-hash"), log_of, place)


def test_a_tag_must_be_judged_as_the_model_judges_it(measure, log_of):
    accepts, refuses = function(""), function("", ending="li a0, -1; ret")
    forged = {"message": "00" * 16}
    assert_fails(measure(accepts, operation=DECRYPT, workload=forged), log_of, "a forged tag was accepted")
    assert_fails(measure(refuses, operation=DECRYPT), log_of, r"a valid tag was refused \(status -1\)")
    report = measure(refuses, operation=DECRYPT, workload=forged).report
    assert (report.status, report.output_hex) == ("done", None)
    assert [flag.code for flag in report.flags] == ["tag-refused"]


def test_halting_is_not_returning(measure, log_of):
    assert_fails(
        measure(function("j dse_halt"), operation=DECRYPT), log_of, "halted .* before subject returned"
    )


def test_a_failed_self_check(measure, log_of):
    assert_fails(measure(function("", ending="li a0, 3; ret")), log_of, r"own check failed \(status 3\)")


def test_build_errors_name_file_and_line(measure, log_of):
    assert_fails(
        measure("int subject(void) { return x; }", name="subject.c"), log_of, r"subject\.c:2:\d+: error"
    )
    assert_fails(measure(function("", name="other")), log_of, "`subject' not defined")
    assert_fails(
        measure("int f(void); int subject(void) { return f(); }", name="s.c"), log_of, "undefined.*`f'"
    )


def test_an_alert_fails_the_run(settings, tmp_path):
    built = rtl.simulator(settings, "opentitan", SHARED_EXTENSIONS.split(","))
    without_check_bits = dataclasses.replace(built, result_data=built.result_data | {"bus_ecc": False})
    source = ".globl _start\n_start: li a0, DSE_HALT; li a1, 1; sw a1, 0(a0); 1: wfi; j 1b"
    elf = rtl.assemble(settings, '#include "dse.h"\n' + source, tmp_path / "halt.elf")
    rtl.run_elf(settings, built, elf)
    assert "major bus alert" in rtl.run_elf(settings, without_check_bits, elf, check=False).problem


SILENT_UNIT = """
module ext_silent import dse_ext_pkg::*; (
  input logic clk_i, rst_ni, input logic [31:0] instr_i, output decode_t decode_o,
  input req_t req_i, output rsp_t rsp_o
);
  assign decode_o = '{accept: instr_i == 32'h0B, default: 1'b0};
  assign rsp_o = '0;
endmodule
"""


def test_a_unit_that_never_answers(measure, log_of, catalog, store):
    instruction = {"mnemonic": "never", "format": "", "match": 0x0B, "mask": 0xFFFFFFFF}
    silent = Extension(
        name="xsilent",
        title="",
        help="",
        module="ext_silent",
        sources=(store("ext_silent.sv", SILENT_UNIT),),
        instructions=(instruction,),
    )
    point = measure(
        "#include <ext/xsilent.h>\n" + function("nop; never"),
        needs=("xsilent",),
        catalog=catalog.model_copy(update={"extensions": {"xsilent": silent}}),
        extensions="xsilent",
    )
    assert_fails(point, log_of, r"an extension accepted an instruction and never answered .*subject\+0x4")
