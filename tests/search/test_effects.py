import pytest

from ibex_dse.catalog.technologies.memory import resized
from ibex_dse.reporting.subjects import subject_of
from ibex_dse.search.effects import effects_of
from tests.support.reports import made_up, points_of


def test_an_effect_comes_only_from_designs_that_differ_in_nothing_else(catalog):
    latch = {"set": {"RegFile": "latch"}}
    measured = [
        ({}, 100),
        ({"implementation": "rv32i-size"}, 125),
        ({"extensions": "zbkb"}, 60),
        (latch, 80),
        (latch | {"extensions": "zbkb"}, 56),
        ({"extensions": "xascon", "set": {"RV32M": "none"}}, 30),
        ({"workload": "ipv6"}, 900),
    ]
    subjects = [
        subject_of(number, made_up(points_of(catalog, sweep)[0], energy_nj=energy))
        for number, (sweep, energy) in enumerate(measured)
    ]
    effects, not_isolated = effects_of(subjects, ["energy_nj"])
    found = {each.choice: (each.pairs, *dict(each.changes["energy_nj"]).values()) for each in effects}
    assert list(found) == ["Adding zbkb", "Implementation: rv32i to rv32i-size", "RegFile: default to latch"]
    assert found["Adding zbkb"] == pytest.approx((2, -0.35, -0.4, -0.3))
    assert found["Implementation: rv32i to rv32i-size"] == pytest.approx((1, 0.25, 0.25, 0.25))
    assert found["RegFile: default to latch"] == pytest.approx((2, (-0.2 - 4 / 60) / 2, -0.2, -4 / 60))
    assert not_isolated == ["xascon", "RV32M"]


def test_an_sram_that_grew_with_the_firmware_is_not_taken_for_the_choice(catalog):
    fast, small = points_of(catalog, {"implementation": ["rv32i", "rv32i-size"]})
    grown = {"sram_kib": 32, "sram_grown": True, "memory_energy": resized(fast.memory_energy, 32)}
    reports = [made_up(fast, energy_nj=100).model_copy(update=grown), made_up(small, energy_nj=90)]
    effects, _ = effects_of([subject_of(*each) for each in enumerate(reports)], ["energy_nj"])
    assert [each.choice for each in effects] == ["Implementation: rv32i to rv32i-size"]
