"""The compiler may not move work across a region's markers."""

import re

import pytest

from tests.support.uploads import flags, prebuilt

pytestmark = pytest.mark.slow

ROUNDS = """#include "dse.h"
#include "simple_system_common.h"
unsigned state[4] = {1, 2, 3, 4};
volatile unsigned skip, result;
#define STEP a += b, d = (d ^ a) * 9, c += d, b = (b ^ c) >> 1;
static inline unsigned mix(unsigned a, unsigned b, unsigned c, unsigned d) {
  STEP STEP STEP STEP STEP STEP STEP STEP
  return a ^ b ^ c ^ d;
}
__attribute__((noinline)) static unsigned apart(unsigned a) { return mix(a, a + 1, a * 3, ~a); }
int main(void) {
%s
  return 0;
}
"""
MIX = "mix(state[0], state[1], state[2], state[3])"
SINKS = f"BEGIN;\nunsigned answer = {MIX};\nEND;\nif (skip) return 1;\nresult = answer;"
OURS = {"BEGIN": "dse_region_begin()", "END": "dse_region_end()"}
THEIRS = {"BEGIN": "pcount_enable(1)", "END": "pcount_enable(0)"}


def source(body, markers=OURS):
    return ROUNDS % re.sub("BEGIN|END", lambda match: markers[match[0]], body)


@pytest.mark.parametrize(
    ("body", "markers", "regions"),
    [
        (SINKS, OURS, 1),
        (SINKS, THEIRS, 1),
        (SINKS.replace("\n", " ", 2), OURS, 1),
        (SINKS.replace(MIX, "apart(state[0])"), OURS, 1),
        ("unsigned x = skip;\nresult = apart(x);\nBEGIN;\nresult = apart(x);\nEND;", OURS, 1),
        (
            "unsigned x = skip;\nfor (int i = skip; i < 3; i++) {\nBEGIN;\nresult = apart(x);\nEND;\n}",
            OURS,
            3,
        ),
        (f"unsigned x = {MIX};\nif (skip) return 1;\nBEGIN;\nresult = apart(x);\nEND;", OURS, 1),
    ],
    ids=["sinking", "pcount", "one line", "a call", "a warm-up", "a loop", "set-up"],
)
def test_the_work_stays_between_the_markers(measure, body, markers, regions):
    report = measure({"main.c": source(body, markers)})
    assert 50 <= (report.metrics["instructions"] or 0) / regions <= 75, report.error


def test_a_region_that_needs_no_help_is_built_as_asked(measure):
    report = measure({"main.c": source(f"BEGIN;\nresult = {MIX};\nEND;")})
    assert "compiler-restrained" not in flags(report)
    assert "-fno-tree-sink" in flags(measure({"main.c": source(SINKS)}))["compiler-restrained"]


def test_work_that_cannot_be_kept_there_fails_the_point(measure, tmp_path):
    text = source(SINKS, THEIRS).replace(
        '#include "dse.h"', '#define DSE_PIN(x) __asm__ volatile("" : "+r"(x))'
    )
    error = measure(prebuilt(tmp_path, text, "-g", "-O2")).error
    assert re.search(r"moved the work of \S*hello\.c:13 out of the region.*DSE_PIN", error)
    pinned = text.replace(f"{MIX};", f"{MIX}; DSE_PIN(answer);")
    assert measure(prebuilt(tmp_path, pinned, "-g", "-O2")).metrics["instructions"] >= 50


def test_a_region_whose_work_is_gone_says_so(measure):
    assert "DSE_PIN" in measure({"main.c": source("BEGIN;\nmix(1, 2, 3, 4);\nEND;")}).error
    folded = measure({"main.c": source("BEGIN;\nresult = mix(1, 2, 3, 4);\nEND;")})
    assert "DSE_PIN" in flags(folded)["region-nearly-empty"]
