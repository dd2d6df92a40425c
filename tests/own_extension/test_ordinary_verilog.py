"""Verilog as people write it, on one core with a built-in extension that has the same names inside."""

from pathlib import Path

import pytest

from ibex_dse.catalog.uploads.files import from_paths
from tests.support.own_extension import upload

pytestmark = pytest.mark.slow

UPLOADS = Path(__file__).parent / "ordinary"
CORE = ["legacy", "twin", "zkne"]

# The netlist must give the same words, or its replay would part from the simulation.
PROGRAM = """
#include <ext/legacy.h>
#include <ext/twin.h>
volatile uint32_t answer;
int main(void) {
  for (uint32_t n = 0; n < 16; n++) {
    uint32_t a = n * 0x01234561, b = n * 0x35 + n / 4;
    answer = legacy_op(a, b, 0), answer = legacy_op(a, b, 1), answer = legacy_op(a, b, 2);
    answer = legacy_op(a, b, 3), answer = legacy_op(a, b, 4), answer = legacy_op(a, b, 5);
    answer = legacy_op(a, b, 6), answer = legacy_op(a, b, 7), answer = twin_op(a, b);
  }
  uint32_t substituted;
  asm(".insn r 0x33, 0, 0x11, %0, zero, zero" : "=r"(substituted));
  return substituted != 0x63 || legacy_op(7, 0, 6) != 0x573184;
}
"""


@pytest.fixture(scope="module")
def measure(home, evaluate):
    for name in ("legacy", "twin"):
        upload(home, from_paths([UPLOADS / name]), name)
    upload(home, {"main.c": PROGRAM}, "program")

    def run(**sweep):
        (point,) = evaluate(settings=home, algorithm="program", extensions=[CORE], **sweep)
        return point.report

    return run


def test_each_passes_its_model_and_has_its_own_area_and_energy(measure):
    report = measure(measure="energy")
    for parts in (report.breakdowns["area_kge_by_block"], report.breakdowns["energy_core_nj_by_block"]):
        assert parts["legacy"] > parts["twin"] > parts["squares"] > 0
        assert parts["other"] < parts["zkne"] / 2


def test_an_fpga_takes_them_too(measure, exhaustive):
    if not exhaustive:
        pytest.skip("synthesises the core again: pass --exhaustive")
    report = measure(measure="area", technology="xc7")
    assert report.metrics["luts"] > 0
