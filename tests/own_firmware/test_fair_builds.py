"""The defaults for Ibex, the word-wise memory routines, and the choice among several builds."""

import re

import pytest

from ibex_dse.reporting.exports.methods import methods_text
from tests.support import keccak
from tests.support.uploads import flags, hash_of, printed, program

pytestmark = pytest.mark.slow


def cycles(report):
    assert report.status == "done", report.error
    return report.metrics["cycles"]


def test_keccak_uploaded_with_no_options_is_within_a_tenth_of_its_best(measure):
    files = keccak.plain_c()
    usual, best = measure(files, "sha3-256", optimisation=["O2", "best"])
    stock = measure(files, "sha3-256", compiler_defaults="stock")
    assert usual.verification == best.verification == "model"
    assert cycles(best) <= cycles(usual) <= 1.1 * cycles(best)
    assert cycles(stock) > 1.5 * cycles(best)

    assert (best.optimisation, best.build.goal) == ("best", "fastest")
    tried = {trial.options: trial for trial in best.build.trials}
    assert tried[usual.build.options].cycles == cycles(usual)
    assert cycles(best) == min(trial.cycles for trial in tried.values())
    winner = tried[best.build.options]
    assert (winner.cycles, winner.memory_bytes) == (cycles(best), best.metrics["memory_bytes"])
    assert best.build.options in flags(best)["build-chosen"]
    assert set(best.build.options.split()) <= set(re.findall(r"-[\w=-]+", methods_text([best])))


# Each routine at every length up to 21, between all offsets, against a byte loop. Overlaps go both ways.
STRINGS = """
#include <stdio.h>
#include <string.h>
static unsigned char got[40], want[40];
void *(*volatile copy)(void *, const void *, size_t) = memcpy;
void *(*volatile move)(void *, const void *, size_t) = memmove;
void *(*volatile fill)(void *, int, size_t) = memset;
int (*volatile compare)(const void *, const void *, size_t) = memcmp;
static const unsigned char source[] = "0123456789abcdefghijklmnopqrstuvwxyz\\x80\\xff!";
#define EACH(i, n) for (volatile unsigned i = 0; i < (n); i++)
static int differs(void) { EACH(i, 40) if (got[i] != want[i]) return 1; return 0; }
static const char *check(unsigned n, unsigned to, unsigned from) {
  EACH(i, 40) got[i] = want[i] = source[i];
  EACH(i, n) want[to + i] = source[from + i];
  if (move(got + to, got + from, n) != got + to || differs()) return "memmove";
  EACH(i, n) want[to + i] = source[from + 9 + i];
  if (copy(got + to, source + from + 9, n) != got + to || differs()) return "memcpy";
  if (compare(got + to, source + from + 9, n)) return "memcmp of equals";
  if (n) got[to + n - 1] = 0xf0, got[to + n / 2] = 0xf0;
  if (n && (compare(got + to, want + to, n) <= 0 || compare(want + to, got + to, n) >= 0)) return "memcmp";
  EACH(i, n) want[to + i] = 0xc3;
  return fill(got + to, 0x7c3, n) != got + to || differs() ? "memset" : 0;
}
"""
EVERY_CASE = """
EACH(n, 22) EACH(to, 4) EACH(from, 5) { const char *fault = check(n, to + 1, from); if (fault) puts(fault); }
puts("checked");
"""


def test_the_memory_routines_are_right_at_every_length_and_offset(measure):
    assert printed(measure(program(EVERY_CASE, STRINGS))) == "checked\n"


def test_copies_go_by_words_unless_the_build_is_for_size_or_stock(measure):
    files = hash_of(
        "static unsigned char kept[1024]; memcpy(kept, in, n); memcpy(out, kept + n - 4, 4);",
        "#include <string.h>",
    )
    long = {"workload": {"message_bytes": 1024}}
    fast, small = measure(files, optimisation=["O2", "Os"], **long)
    assert cycles(fast) < 1024 * 2 < 1024 * 6 < cycles(small)
    assert cycles(measure(files, compiler_defaults="stock", **long)) > 1024 * 6


@pytest.mark.parametrize("options", ["", "-flto"])
def test_an_uploads_own_routine_replaces_ours(measure, options):
    own = "void *memset(void *to, int value, unsigned n) { *(volatile char *)to = 7; return to; }"
    files = hash_of("out[0] = out[1] = out[2] = out[3] = 0; memset(out, 1, n);", "#include <string.h>")
    report = measure(files | {"own.c": own}, flags=options, workload={"message_bytes": 4})
    assert report.output_hex == "07000000"


# It is wrong when built for speed, and with -Os it does not compile unless it is told to.
FRAGILE = """
#if defined __OPTIMIZE_SIZE__ && defined __STRICT_ANSI__
#define ANSWER 'a'
#elif defined __OPTIMIZE_SIZE__
#error "not for size"
#else
#define ANSWER 'b'
#endif
#include <stdio.h>
"""


def test_a_build_that_fails_is_passed_over_and_if_all_do_the_point_fails_with_the_cause(measure):
    files, right = program("putchar(ANSWER);", FRAGILE), {"workload": {"expected": b"a".hex()}}
    kept = measure(files, optimisation="smallest", flags="-std=c11", **right)
    assert printed(kept) == "a"
    assert kept.build.options.startswith("-Os")
    assert "did not pass" in flags(kept)["build-failed"]

    failed = measure(files, optimisation="smallest", **right)
    assert failed.status == "failed"
    assert "builds passes" in failed.error
    assert failed.metrics["cycles"] is None


def test_a_row_of_seeds_has_one_build_and_all_figures_are_the_winners(evaluate):
    sweep = {"algorithm": "sha-256", "implementation": "rv32i-size", "optimisation": "best"}
    (row,) = evaluate(**sweep, workload={"message_bytes": 3, "seed": {"from": 1, "to": 2}})
    assert [step.kind for step in row.plan.values()].count("choose") == 1
    build = row.report.build
    assert build.goal == "smallest"
    assert row.report.metrics["memory_bytes"] == min(trial.memory_bytes for trial in build.trials)

    level, *options = build.options.split()
    same = sweep | {"optimisation": level, "flags": " ".join(options)}
    (by_hand,) = evaluate(**same, workload={"message_bytes": 3, "seed": {"from": 1, "to": 2}})
    assert by_hand.report.metrics == row.report.metrics
