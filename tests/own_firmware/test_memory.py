"""The memory and the set-up of other people's code."""

import pytest

from tests.support.uploads import DIGEST, HASH, hash_of, program

pytestmark = pytest.mark.slow

ENTRY = "  .text\n  .globl crypto_hash\ncrypto_hash:\n"
UNUSED = "  .globl unused\nunused:\n  .rept 1000\n  xor a0, a1, a2\n  .endr\n  tail printf\n"
STORE = "  sw t0, 0(a0)\n  li a0, 0\n  ret\n"
FILL = """#include <string.h>
static unsigned table[256], ready;
{} static void fill(void) {{ for (unsigned i = 0; i < 256; i++) table[i] = i * i * i + ready++; }}"""
LOOK_UP = "unsigned h = 0; while (n--) h += table[*in++]; memcpy(out, &h, 4);"
ALLOCATES = "volatile char *p = malloc(5000); if (!p) return 1; p[4999] = 1; free((char *)p);"


def sizes(report):
    assert report.status == "done", report.error
    assert sum(report.breakdowns["memory_bytes_by_symbol"].values()) == report.metrics["memory_bytes"]
    return report.metrics["code_bytes"], report.metrics["data_bytes"]


@pytest.mark.parametrize(
    ("source", "code", "data"),
    [
        (f"{ENTRY}  lw t0, table\n{STORE}{UNUSED}  .data\ntable: .word 1\nother: .space 4096\n", 20, 4),
        (f"{UNUSED}{ENTRY}  j helper\n{UNUSED.replace('unused', 'more')}helper:\n{STORE}", 16, 0),
        (f"{ENTRY}  bnez a2, 1f\n  .globl next\nnext:\n  nop\n1:\n{STORE}{UNUSED}", 20, 0),
        (f"{ENTRY}  lw t0, table\n{STORE}table: .word 0x1013\n{UNUSED}", 24, 0),
        (
            f"{ENTRY}  la t0, a\n  lw t0, 8(t0)\n{STORE}  .data\na: .word 1, 2\nb: .word 3\nc: .word 4\n",
            24,
            12,
        ),
        (f"{ENTRY}  la t0, table\n{STORE}far: ret\n{UNUSED}  .data\ntable: .word far\n", 24, 4),
    ],
    ids=["tables", "a helper", "running on", "a table in code", "the next table", "a pointer"],
)
def test_assembly_is_charged_for_what_the_call_reaches(measure, source, code, data):
    assert sizes(measure(DIGEST | {"hash.S": source}, compressed=False)) == (code, data)


def test_the_heap_is_memory(measure):
    small, large = (
        measure(hash_of(ALLOCATES.replace("5000", str(size)), "#include <stdlib.h>"))
        for size in (5000, 600_000)
    )
    assert 5000 <= small.metrics["heap_bytes"] < 5050
    assert large.metrics["memory_bytes"] - small.metrics["memory_bytes"] == pytest.approx(595_000, abs=32)
    assert small.metrics["stack_bytes"] == large.metrics["stack_bytes"] < 200
    assert sizes(small)
    assert measure(hash_of("")).metrics["heap_bytes"] == 0


def test_a_heap_in_the_program_s_own_array_counts_once(measure):
    own = """#include <stdlib.h>
        static _Alignas(16) char all[8000];
        void *sbrk(int n) { static int used; return all + (used += n) - n; }"""
    report = measure(program(ALLOCATES, own))
    assert (report.metrics["heap_bytes"], report.metrics["data_bytes"] // 1000) == (0, 8)


@pytest.mark.parametrize(("upload", "size"), [(hash_of, 1_000_000), (program, 700_000)])
def test_the_stack_has_the_free_ram(measure, upload, size):
    report = measure(upload(f"volatile char large[{size}]; large[0] = 1; large[{size} - 1] = 1;"))
    assert report.metrics["stack_bytes"] == pytest.approx(size, abs=32), report.error


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("volatile char a[1100000]; a[0] = 1;", "stack overflow"),
        (
            "volatile char a[900000]; a[0] = 1;" + ALLOCATES.replace("5000", "200000"),
            "out of memory: a heap of .* ran into the stack",
        ),
        ("if (!(out = malloc(2000000))) return 1; *(volatile char *)out = 1;", "the heap had run out of RAM"),
        ("static volatile char a[4]; a[n * 100] = 1;", "write outside the call's own memory"),
    ],
)
def test_memory_that_is_not_there_fails_the_point(measure, body, cause):
    with pytest.raises(AssertionError, match=cause):
        sizes(measure(hash_of(body, "#include <stdlib.h>")))


def test_set_up_is_a_figure_of_its_own(measure):
    lazy = measure(hash_of("if (!ready) fill();" + LOOK_UP, FILL.format("")))
    early = measure(hash_of(LOOK_UP, FILL.format("__attribute__((constructor))")))
    assert lazy.output_hex == early.output_hex
    assert lazy.metrics["cycles"] == pytest.approx(early.metrics["cycles"], abs=60)
    assert lazy.metrics["setup_cycles"] == pytest.approx(early.metrics["setup_cycles"], rel=0.2)
    assert lazy.metrics["setup_cycles"] > 5 * lazy.metrics["cycles"]
    assert measure(hash_of("")).metrics["setup_cycles"] == 0


def test_energy_is_that_of_the_steady_state(measure):
    lazy, early = (
        measure(hash_of(first + LOOK_UP, FILL.format(attribute)), measure="energy", delays="zero")
        for first, attribute in (("if (!ready) fill();", ""), ("", "__attribute__((constructor))"))
    )
    assert lazy.metrics["energy_core_nj"] == pytest.approx(early.metrics["energy_core_nj"], rel=0.2)


def test_remembering_the_last_input_gains_nothing(measure):
    remembers = (
        "static volatile unsigned last, sum; if (last != *in) { for (int i = 999; i--;) sum++; last = *in; }"
    )
    metrics = measure(hash_of(remembers)).metrics
    assert (metrics["cycles"] > 999, metrics["setup_cycles"]) == (True, 0)


def test_a_later_call_must_be_right_too(measure):
    files = DIGEST | {"hash.c": f"{HASH} {{ static int calls; *(int *)out = calls++; return 0; }}"}
    report = measure(files, workload={"expected": "00000000"})
    assert "the first call after reset is right" in report.error
