"""Programs that work the core's counters, or mark their regions in other people's ways."""

import pytest

from tests.support.uploads import EXAMPLES, WORK, flags, prebuilt, printed, program

pytestmark = pytest.mark.slow

REPORT = "unsigned cycles; PCOUNT_READ(mcycle, cycles); puthex(cycles);"
CSR = '#define CSR(n) ({ unsigned v; __asm__ volatile("csrr %0, " #n : "=r"(v)); v; })\n'


def simple_system(body):
    return program(body, WORK, "simple_system_common.h")


@pytest.mark.parametrize(
    ("body", "restarted"),
    [
        ("pcount_enable(1); work(9999); pcount_reset(); work(100); pcount_enable(0);", True),
        ("work(9999); pcount_reset(); work(100); pcount_enable(0); work(9999);", False),
        ('work(9999); __asm__ volatile("csrw mcycle, zero"); work(100); pcount_enable(0);', False),
        (
            "pcount_enable(1); work(9999); pcount_enable(0); pcount_reset(); work(9999);"
            "pcount_enable(1); work(100); pcount_enable(0);",
            True,
        ),
    ],
)
def test_the_cycles_are_those_of_the_program_s_own_counter(measure, body, restarted):
    report = measure(simple_system(body + REPORT))
    assert abs(report.metrics["cycles"] - int(printed(report), 16)) <= 1
    assert 900 < report.metrics["cycles"] < 1200
    assert sum(report.breakdowns["cycles_by_function"].values()) == report.metrics["cycles"]
    assert ("count-restarted" in flags(report)) == restarted


@pytest.mark.parametrize(
    "body",
    [
        "work(100); pcount_enable(0); work(9999);",
        "work(9999); pcount_reset(); work(100);",
        "pcount_enable(0); work(100);",
        "pcount_enable(1); work(100); pcount_enable(0); pcount_reset(); work(9999);",
    ],
)
def test_half_a_pair_still_delimits_the_count(measure, body):
    assert 900 < measure(simple_system(body)).metrics["cycles"] < 1200


def test_a_prebuilt_program_restarts_its_count_too(measure, tmp_path):
    source = simple_system("work(9999); pcount_reset(); work(100); pcount_enable(0);" + REPORT)["main.c"]
    report = measure(prebuilt(tmp_path, source))
    assert report.metrics["cycles"] == int(printed(report), 16)


def test_energy_is_that_of_the_count_that_stands(measure):
    body = "pcount_enable(1); work({}); pcount_reset(); work(100); pcount_enable(0);"
    short, long = (measure(simple_system(body.format(n)), measure="energy", delays="zero") for n in (50, 999))
    assert long.metrics["energy_core_nj"] == pytest.approx(short.metrics["energy_core_nj"], rel=0.05)


def test_our_markers_leave_the_counter_running_and_a_missing_counter_is_named(measure):
    body = """dse_region_begin(); work(100); dse_region_end();
        unsigned before = CSR(mcycle); work(100); printf("%u %u", CSR(mcycle) - before, CSR(mhpmcounter5));"""
    report = measure(program(body, "#include <stdio.h>\n" + CSR + WORK))
    cycles, loads = map(int, printed(report).split())
    assert (abs(cycles - report.metrics["cycles"]) < 10, loads) == (True, 0)
    assert "mhpmcounter5" in flags(report)["counter-missing"]
    assert "--set MHPMCounterNum=10" in flags(report)["counter-missing"]


@pytest.mark.parametrize(("read", "advice"), [("rdcycle", "mcycle but no cycle"), ("rdinstreth", "minstret")])
def test_a_counter_of_user_mode_traps_with_the_reason(measure, read, advice):
    report = measure(program(f'__asm__ volatile("{read} a1" ::: "a1");'))
    assert f"Ibex has {advice}" in report.error


def test_embench_is_measured_between_its_triggers(measure):
    body = "initialise_board(); work(WARMUP_HEAT * 9999); start_trigger(); work(100); stop_trigger();"
    declared = "void initialise_board(void), start_trigger(void), stop_trigger(void);\n"
    report = measure(program(body, declared + WORK) | {"beebsc.h": ""})
    assert 900 < report.metrics["cycles"] < 1200


def test_ibex_s_first_example_runs_from_source(measure):
    report = measure(EXAMPLES / "hello_test")
    assert printed(report).endswith("BAADF00D\nTick!\nTock!\nTick!\nTock!\nTick!\n")
    assert 300 < report.metrics["cycles"] < 500
    assert "simple_timer_handler" in report.breakdowns["memory_bytes_by_symbol"]


def test_an_interrupt_without_a_handler_fails(measure):
    body = (
        '__asm__ volatile("csrs mie, %0; csrsi mstatus, 8" :: "r"(0x80)); for (volatile int i; i < 9; i++);'
    )
    assert "an interrupt has no handler" in measure(program(body)).error


def test_a_prebuilt_program_that_fails_its_own_check_fails(measure, tmp_path):
    failing = WORK + "int main(void) { work(3); return sink + 4; }"
    for options in ([], ["-s"]):
        assert "ended with status 7, not 0" in measure(prebuilt(tmp_path, failing, *options)).error
    leaves = "void sim_halt();\n__attribute__((noipa)) void exit(int status) { for (;;) sim_halt(); }\n"
    assert "status 2" in measure(prebuilt(tmp_path, leaves + "int main(void) { exit(2); }")).error


def test_a_void_main_has_no_status(measure, tmp_path):
    source = 'void main(void) { __asm__ volatile("li a0, 5" ::: "a0"); }'
    assert measure({"main.c": source}).status == "done"
    assert measure(prebuilt(tmp_path, source, "-g")).status == "done"


def test_an_unused_zbkb_comes_with_the_ways_out(measure):
    body = "static volatile unsigned v = 1; v = v << 7 | v >> 25;"
    messages = [flag.message for flag in measure(program(body), extensions="zbkb,xascon").flags]
    assert any("<ext/zbkb.h>" in each and "Clang" in each for each in messages)
