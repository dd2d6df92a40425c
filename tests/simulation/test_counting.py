"""The testbench's counts against sums by hand, from the pipeline tables in Ibex's manual."""

import pytest

from ibex_dse.domain.cache_layout import CacheLayout
from tests.support.assembly import SHARED_EXTENSIONS, function

pytestmark = pytest.mark.slow

FRAME = function("addi sp, sp, -32; sw a1, 28(sp); lw a2, 28(sp); lb a2, 29(sp); addi sp, sp, 32")


def test_the_window_holds_the_call_and_nothing_else(measure):
    metrics = measure(function("")).report.metrics
    # li takes one cycle and ret two.
    assert (metrics["cycles"], metrics["instructions"]) == (3, 2)
    assert (metrics["code_bytes"], metrics["data_bytes"], metrics["stack_bytes"]) == (8, 0, 0)
    assert (metrics["loaded_bytes"], metrics["stored_bytes"]) == (0, 0)


def test_each_kind_of_stall_on_small(measure):
    report = measure(
        function("""
            lw a1, 0(sp); sw a1, -4(sp)
            li a2, 7; mul a1, a2, a2; div a1, a1, a2
            beqz a2, 1f; bnez a2, 1f; nop
        1:""")
    ).report
    assert report.breakdowns["cycles_by_cause"] == {
        "retire": 9,
        "memory": 2,
        "multiply-divide": 2 + 36,
        "branch": 1,
        "fetch": 1,
        "jump": 1,
    }
    assert report.breakdowns["instructions_by_class"] == {
        "load": 1, "store": 1, "alu": 2, "multiply": 1, "divide": 1, "branch": 2, "jump": 1,
    }  # fmt: skip
    assert report.metrics["cycles"] == 52
    assert report.metrics["cpi"] == 52 / 9


def test_a_load_hazard_in_three_stages(measure):
    hazard, spaced = (
        measure(function(body), core="maxperf", extensions=SHARED_EXTENSIONS).report
        for body in ("lw a1, 0(sp); add a2, a1, a1; nop", "lw a1, 0(sp); nop; add a2, a1, a1")
    )
    assert hazard.breakdowns["cycles_by_cause"]["load-hazard"] == 1
    assert (hazard.metrics["cycles"], spaced.metrics["cycles"]) == (7, 6)


def test_traffic_is_four_bytes_a_transfer(measure):
    metrics = measure(FRAME).report.metrics
    assert (metrics["loaded_bytes"], metrics["stored_bytes"]) == (8, 4)
    assert measure(function("lw a1, -3(sp)")).report.metrics["loaded_bytes"] == 8


def test_discarded_prefetches_count(measure):
    metrics = measure(function(".rept 50; beqz zero, 1f; nop; nop; nop; 1:; .endr")).report.metrics
    assert metrics["fetched_bytes"] >= 2 * 4 * 50
    assert metrics["instructions"] == 52


def test_wait_states_slow_every_fetch(measure):
    points = measure(function(".rept 100; nop; .endr"), set={"WaitStates": [0, 1, 3]})
    assert [point.report.metrics["cycles"] // 100 for point in points] == [1, 2, 4]
    assert len({point.plan["verilate"].key for point in points}) == 1


@pytest.mark.parametrize(
    ("source", "depth"),
    [
        (FRAME, 32),
        (function("sw a1, -40(sp)"), 40),
        (function("mv a1, sp; li sp, 0x160100; add sp, sp, a1; mv sp, a1; addi sp, sp, -16; mv sp, a1"), 16),
    ],
    ids=["frame", "below-sp", "sp-borrowed"],
)
def test_stack_is_observed(measure, source, depth):
    assert measure(source).report.metrics["stack_bytes"] == depth


def test_size_is_what_the_measured_call_reaches(measure):
    source = (
        function("la a1, table; la a2, variable; sw a1, 0(a2)", ending="j helper")
        + function("", name="helper")
        + function(".rept 99; nop; .endr", name="prepare")
        + function(".rept 99; nop; .endr", name="unused")
        + "DSE_TABLE(table)\n.space 100\nDSE_END(table)\n"
        + "DSE_TABLE(spare)\n.space 999\nDSE_END(spare)\n"
        + '.section .bss.variable, "aw"\n.balign 4\nvariable: .space 12\nDSE_END(variable)'
    )
    report = measure(source, operation={"before": [{"function": "prepare"}]}).report
    assert report.breakdowns["memory_bytes_by_symbol"] == {
        "table": 100, "subject": 24, "variable": 12, "helper": 8,
    }  # fmt: skip
    assert (report.metrics["code_bytes"], report.metrics["data_bytes"]) == (32, 112)
    assert report.metrics["cycles"] == 11


def test_library_routines_count(measure):
    source = (
        "volatile unsigned long long a = 1ull << 40, b = 3;\nint subject(void) { return a / b % 2 == 0; }"
    )
    report = measure(source, name="subject.c").report
    assert report.breakdowns["memory_bytes_by_symbol"]["__udivdi3"] > 100
    assert report.breakdowns["calls_by_function"] == {"subject": 1, "__udivdi3": 1}


def test_profile_by_function_and_phase(measure):
    source = function(
        """
        mv t2, ra
        DSE_PHASE(first); li a1, 3
    1:  jal leaf; addi a1, a1, -1; bnez a1, 1b
        DSE_PHASE(second); jal leaf
        mv ra, t2"""
    ) + function("nop; DSE_PHASE(inner); nop", name="leaf", ending="ret")
    parts = measure(source).report.breakdowns
    assert parts["calls_by_function"] == {"subject": 1, "leaf": 4}
    assert parts["cycles_by_function"] == {"subject": 24, "leaf": 16}
    assert parts["cycles_by_phase"] == {
        "(no phase)": 1,
        "first": 1 + 3 * (2 + 1 + 1) + (3 + 3 + 1),
        "first/inner": 3 * 3,
        "second": 2 + 1 + 1 + 3,
        "second/inner": 3,
    }
    assert parts["calls_by_phase"]["first/inner"] == 3


def test_a_window_inside_the_call(measure):
    source = function("mv t2, ra; jal kernel; jal kernel; mv ra, t2") + function("nop", name="kernel")
    metrics = measure(source, operation={"window": "kernel"}).report.metrics
    assert (metrics["cycles"], metrics["code_bytes"]) == (4, 12)


def test_regions_add_up_without_their_markers(measure):
    # The second is marked as Simple System's pcount_enable does it.
    body = """nop; dse_region_begin(); nop; nop; dse_region_end(); nop
              li a1, -1; csrw 0x320, zero; lw a2, 0(sp); csrw 0x320, a1; nop"""
    metrics = measure(function(body), operation={"region": "subject"}).report.metrics
    assert (metrics["cycles"], metrics["instructions"]) == (4, 3)


@pytest.mark.parametrize("core", ["micro", "maxperf", "opentitan"])
def test_the_core_counts_the_same_cycles(measure, settings, core):
    """mcycle, read twice inside the call, leaves out only the instructions around the reads."""
    source = """
        #include <stdio.h>
        unsigned ticks;
        int subject(void) {
          unsigned start, end;
          __asm__ volatile("csrr %0, mcycle" : "=r"(start));
          for (volatile int i = 0; i < 200; i++) {}
          __asm__ volatile("csrr %0, mcycle" : "=r"(end));
          ticks = end - start;
          return 0;
        }
        void report(void) { printf("%u", ticks); }"""
    point = measure(
        source,
        name="subject.c",
        operation={"after": [{"function": "report"}]},
        core=core,
        extensions=SHARED_EXTENSIONS,
    )
    assert point.report.status == "done", point.report.error
    console = CacheLayout(settings.cache).entry(point.plan["simulate"].key) / "console.txt"
    assert 0 < point.report.metrics["cycles"] - int(console.read_text()) <= 16


def test_the_cache_is_on_and_cold(measure):
    loop = function("li a1, 10; 1: .rept 64; nop; .endr; addi a1, a1, -1; bnez a1, 1b")
    core = {"core": "opentitan", "extensions": SHARED_EXTENSIONS}
    alone = measure(loop, **core)
    after_itself = measure(loop, operation={"before": [{"function": "subject"}]}, **core)
    fetched = alone.report.metrics["fetched_bytes"]
    assert 4 * 64 <= fetched < 2 * 4 * 64
    assert after_itself.report.metrics["fetched_bytes"] == fetched
    result = alone.outcomes["simulate"].result
    assert result["cache_read_bits"] > result["cache_written_bits"] >= 32 * 64


def test_run_time_countermeasures(measure):
    source = function(".rept 100; bnez zero, 1f; 1:; .endr")
    core = {"core": "opentitan", "extensions": SHARED_EXTENSIONS}
    plain, fixed = (p.report for p in measure(source, set={"DataIndependentTiming": [False, True]}, **core))
    assert fixed.metrics["cycles"] >= plain.metrics["cycles"] + 100
    dummies = measure(source, set={"DummyInstructions": True}, **core).report
    assert dummies.breakdowns["cycles_by_cause"]["dummy"] > 0
    assert "dummy" not in plain.breakdowns["cycles_by_cause"]
    assert dummies.metrics["instructions"] == plain.metrics["instructions"]
