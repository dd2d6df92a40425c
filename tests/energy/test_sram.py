"""The memory that energy is priced for holds the firmware."""

import pytest

from ibex_dse.catalog.technologies import memory_energy
from ibex_dse.planning.restate import as_sweep

pytestmark = pytest.mark.slow

CALL = {"algorithm": "ascon-128", "implementation": "rv32i", "delays": "zero"}
# With its ciphertext, this message takes 12,000 bytes, and the firmware over 6,000.
LONG = {"message_bytes": 6000}


def test_by_default_the_sram_grows_until_it_holds_the_firmware_and_its_buffers(evaluate, catalog):
    fits, grown = evaluate(**CALL, workload=["zigbee", LONG])
    (stated,) = evaluate(**CALL, workload=LONG, sram_kib=32)
    assert grown.report.metrics["memory_bytes"] < 16 * 1024
    sizes = [(each.report.sram_kib, each.report.sram_grown) for each in (fits, grown, stated)]
    assert sizes == [(16, False), (32, True), (32, False)]
    assert grown.report.memory_energy == memory_energy(catalog.technologies["osu018"], None, 32)
    assert grown.report.metrics == stated.report.metrics
    assert ["sram_kib" in as_sweep(catalog, each.point) for each in (grown, stated)] == [False, True]


@pytest.mark.parametrize("size_kib", [4, 16])
def test_a_stated_size_that_is_too_small_is_refused(evaluate, size_kib):
    (point,) = evaluate(**CALL, workload=LONG, sram_kib=size_kib, check=False)
    report = point.report
    assert (report.status, report.metrics["energy_nj"]) == ("failed", None)
    assert report.error.startswith(f"sram_kib is {size_kib}, but the firmware and its buffers take 18,")
    assert report.error.endswith("give at least 18, or leave it out")


def test_figures_that_are_given_have_no_leakage_and_no_size(evaluate):
    figures = {"read_fj_per_bit": 80, "write_fj_per_bit": 95}
    (point,) = evaluate(**CALL, workload=LONG, memory_energy=figures)
    assert point.report.memory_energy.read_fj_per_bit == 80
    assert "no leakage" in point.report.missing["energy_memory_leakage_nj"]
