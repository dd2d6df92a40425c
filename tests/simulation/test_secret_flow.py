"""The timing check on small pieces of firmware, whose dependences are known by construction."""

from dataclasses import replace

import pytest

from hw.tests.cores import SCRATCHPAD, three_stage_seams
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.extension import Instruction
from ibex_dse.domain.steps.simulate import SimulateSpec
from ibex_dse.domain.steps.verilate import VerilateSpec
from ibex_dse.flow import cache
from ibex_dse.flow.simulation.bench import Bench
from ibex_dse.flow.timing_check.check import check_timing
from tests.support import rtl
from tests.support.assembly import SHARED_EXTENSIONS, function

pytestmark = pytest.mark.slow

ARGUMENTS = ["key", "nonce", "state", "message"]
KEYED = {
    "call": {"function": "subject", "arguments": ARGUMENTS},
    "sizes": {"key_bytes": [16], "nonce_bytes": [16], "message_bytes": [16]},
}
# The core of test_points.py that has the slow multiplier.
SLOW = {"RV32M": "slow", "RV32B": "balanced", "RegFile": "fpga", "BranchPredictor": True}
SLOW |= {"ICache": True, "PMPEnable": True, "PMPGranularity": 3}
SECURE = {"core": "opentitan", "extensions": SHARED_EXTENSIONS}


@pytest.fixture
def check(measure):
    """Gives the reports of a function of `ARGUMENTS`. Each of `lines` is a source line, the first line 4."""

    def run(*lines, also="", operation=None, **sweep):
        source = function("\n".join(lines)) + also
        points = measure(source, operation=KEYED | (operation or {}), timing_check=2, **sweep)
        reports = [point.report for point in (points if isinstance(points, list) else [points])]
        assert not [report.error for report in reports if report.error]
        return reports[0] if len(reports) == 1 else reports

    return run


def named(report):
    """Each finding's kind, and its place among the lines that `check` was given."""
    return [(finding.kind, finding.line - 4) for finding in report.timing_evidence.findings]


def codes(report):
    return [flag.code for flag in report.flags if flag.code.startswith("timing")]


def test_each_kind_of_dependence_is_named_with_its_line(check):
    report = check(
        "lbu t0, 0(a0); lbu t1, 0(a3); lbu t2, 0(a1)",
        "add t3, a2, t0; lbu t3, 0(t3)",
        "add t3, a2, t1; sb zero, 0(t3)",
        "add t3, a2, t2; sb zero, 256(t3); beqz t2, 1f; 1:",
        "beqz t0, 1f; 1:",
        "andi t3, t0, 4; la t4, 1f; add t3, t3, t4; jr t3; 1: nop",
        "divu t3, t2, t1",
    )
    assert named(report) == [("branch", 4), ("jump", 5), ("load", 1), ("store", 2), ("divide", 6)]
    findings = report.timing_evidence.findings
    assert [finding.secrets for finding in findings] == [("key",)] * 3 + [("message",)] * 2
    assert all(finding.function == "subject" and finding.observed for finding in findings)
    assert findings[0].instruction.startswith("beq t0,zero")
    assert codes(report) == ["timing-leak", "timing-varies"]


def test_a_branch_that_no_input_takes_is_named_too(check):
    report = check("lw t0, 0(a0); li t1, 0x12345678; xor t0, t0, t1; seqz t0, t0", "bnez t0, 1f; nop; 1:")
    assert named(report) == [("branch", 1)]
    assert not report.timing_evidence.findings[0].observed
    assert codes(report) == ["timing-leak"]


@pytest.mark.parametrize("core", [{}, {"core": "maxperf", "extensions": SHARED_EXTENSIONS}])
def test_what_cannot_change_with_the_secret_is_not_named(check, core):
    report = check(
        "lw t0, 0(a0); lw t1, 0(a1)",
        "xor t2, t0, t0; beqz t2, 1f; 1:",
        "slli t2, t0, 8; ori t2, t2, 5; andi t2, t2, 0xff; add t2, t2, a2; lbu t2, 0(t2)",
        "lbu t2, 0(a0); li t3, -1; beq t2, t3, 1f; bltz t2, 1f; li t3, 256; bltu t2, t3, 1f; 1:",
        "sw t0, 0(a2); sb t1, 1(a2); lbu t2, 1(a2); beqz t2, 1f; 1:",
        "mul t2, t0, t0; divu t2, t0, t1; ori t3, t0, 1; remu t2, t1, t3; sll t2, t1, t0",
        "li t0, 3; 1: addi t0, t0, -1; bnez t0, 1b",
        **core,
    )
    assert (named(report), codes(report)) == ([], ["timing-no-dependence"])
    assert report.timing_evidence.secrets == ("key",)
    assert "No dependence found" in report.flags[-1].message


def test_secrets_pass_through_memory_tables_carries_and_control_registers(check):
    report = check(
        "lw t0, 0(a0)",
        "sw t0, 1(a2); lbu t1, 4(a2); beqz t1, 1f; 1:",
        "lb t1, 0(a0); srli t1, t1, 31; beqz t1, 1f; 1:",
        "andi t1, t0, 1; addi t1, t1, 255; srli t1, t1, 8; beqz t1, 1f; 1:",
        "csrw mscratch, t0; csrr t1, mscratch; beqz t1, 1f; 1:",
        "andi t1, t0, 15; add t1, t1, a1; lbu t1, 0(t1)",
        "beqz t1, 1f; 1:",
    )
    assert named(report) == [*(("branch", line) for line in (1, 2, 3, 4, 6)), ("load", 5)]


def test_the_slow_multiplier_depends_on_rs2_of_mul_alone(check):
    lines = ("lw t0, 0(a0); li t1, 99", "mul t2, t0, t1; mulh t2, t1, t0", "mul t2, t1, t0")
    report = check(*lines, set=SLOW)
    assert (named(report), codes(report)) == ([("multiply", 2)], ["timing-leak", "timing-varies"])


def test_countermeasures_are_taken_into_account(check):
    settings = {"DataIndependentTiming": [False, True], "DummyInstructions": True}
    lines = ("lw t0, 0(a0); lw t1, 4(a0); lw t2, 8(a0); .rept 60; xor t3, t0, t1; .endr", "divu t1, t1, t0")
    plain, fixed = check(*lines, set=settings, **SECURE)
    assert named(plain) == [("divide", 1)]
    assert codes(fixed) == ["timing-no-dependence"]
    evidence = fixed.timing_evidence
    assert (evidence.cycles.varies, evidence.dummy_cycles.varies) == (False, True)
    assert evidence.cycles.max < evidence.dummy_cycles.min <= fixed.metrics["cycles"]


def test_a_secret_from_an_unmeasured_call_is_followed(check):
    before = {"before": [{"function": "prepare", "arguments": ["state", "key"]}]}
    copies = function("lw t0, 0(a1); beqz t0, 1f; 1: sw t0, 0(a0)", name="prepare")
    assert named(check("lw t0, 0(a2)", "beqz t0, 1f; 1:", also=copies, operation=before)) == [("branch", 1)]
    # No data flows here, so only the difference between runs shows it.
    decides = function("lb t0, 0(a1); li t1, 0; bltz t0, 1f; li t1, 4; 1: sw t1, 0(a0)", name="prepare")
    report = check("lw t0, 0(a2); add t0, t0, a2", "lw t0, 0(t0)", also=decides, operation=before)
    assert named(report) == [("load", 1)]


def test_there_is_no_verdict_where_nothing_could_be_found(check, measure):
    untouched = check("lw t0, 0(a1); beqz t0, 1f; 1:")
    assert codes(untouched) == ["timing-no-verdict"]
    assert "nothing that comes from the key or the message" in untouched.timing_evidence.reason
    without = measure(function("nop"), timing_check=2).report
    assert (codes(without), without.timing_evidence.verdict) == (["timing-no-verdict"], "no-verdict")
    assert "no secret input" in without.timing_evidence.reason


def test_firmware_may_mark_what_is_secret_and_public(check):
    report = check(
        "li t1, 4; dse_secret(a1, t1); dse_public(a0, t1)",
        "lw t0, 0(a1); beqz t0, 1f; 1:",
        "lw t0, 0(a0); beqz t0, 1f; nop; nop; 1:",
    )
    assert named(report) == [("branch", 1)]
    assert report.timing_evidence.findings[0].secrets == ("marked",)


def test_what_was_made_public_may_steer_the_code(check):
    report = check(
        "lw t0, 0(a0); snez t0, t0; sw t0, 0(a2); li t1, 4; dse_public(a2, t1)",
        "lw t0, 0(a2); li t1, 1; beqz t0, 1f; li t1, 5",
        "1: addi t1, t1, -1; bnez t1, 1b",
    )
    assert codes(report) == ["timing-no-dependence"]


def test_a_custom_instruction_passes_on_its_operands_and_no_more(check):
    report = check(
        "#include <ext/xascon.h>",
        "lw t0, 0(a0); lw t1, 0(a1); ascon.sigma.lo t2, t1, t0, 0",
        "beqz t2, 1f; 1:",
        "ascon.sigma.lo t2, t1, t1, 0; beqz t2, 1f; 1:",
        needs=("xascon",),
        extensions="zbkb,xascon",
    )
    assert named(report) == [("branch", 2)]


def test_state_and_latency_of_extensions(measure, settings):
    """On a core of hw/tests, whose accumulator waits rs2[1:0] cycles and whose device is a memory."""
    add = ".insn r 0x5b, 7, 0x7f, "
    lines = (
        f"lw t0, 0(a0); lw t1, 0(a1); li t2, {SCRATCHPAD}; sw t1, 4(t2); sw t0, 0(t2)",
        "lw t3, 4(t2); bltz t3, 1f; 1:",
        "lbu t3, 0(t2); add t3, t3, a2; lbu t3, 0(t3)",
        f"{add} t3, t0, t1",
        f"{add} t3, zero, zero; andi t3, t3, 4; add t3, t3, a2; sw zero, 0(t3)",
        f"{add} t3, zero, t0",
    )
    plan = measure(function("\n".join(lines)), operation=KEYED, timing_check=2).plan
    hardware = three_stage_seams()
    encoding = Instruction(mnemonic="add.up", format="rd, rs1, rs2", match=0xFE00705B, mask=0xFE00707F)
    declared = [
        each.model_copy(update={"instructions": (encoding,)}) if each.name == "accumulate" else each
        for each in hardware.extensions
    ]
    spec = VerilateSpec(hardware=hardware.model_copy(update={"extensions": tuple(declared)}))
    verilated = replace(rtl.simulator(settings, hardware), spec_data=spec.model_dump())
    compiled = cache.load(CacheLayout(settings.cache), plan["compile"].key)
    with rtl.scratch_context(settings) as context:
        bench = Bench(context, verilated, compiled, SimulateSpec.model_validate(plan["simulate"].spec))
        (called,) = bench.call([bench.case()])
        evidence = check_timing(bench, bench.case(), called.run, lambda *call: pytest.fail(call[2].problem))
    found = [(finding.kind, finding.line - 4) for finding in evidence.findings]
    assert found == [("load", 2), ("store", 4), ("extension", 5)]


def test_inlined_code_is_named_with_its_callers(measure):
    source = """static const volatile unsigned char table[256] = {1};
        static inline unsigned look_up(unsigned char index) { return table[index]; }
        __attribute__((noinline)) unsigned round_of(const unsigned char *key) { return look_up(key[0]); }
        int subject(const unsigned char *key) { return round_of(key) > 1; }"""
    report = measure(source, name="subject.c", operation=KEYED, timing_check=1).report
    (finding,) = report.timing_evidence.findings
    places = [finding, *finding.inlined_into]
    assert [(place.function, place.line) for place in places] == [("look_up", 3), ("round_of", 4)]
    assert finding.file.endswith("subject.c")
