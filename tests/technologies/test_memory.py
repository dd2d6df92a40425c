import pytest

from ibex_dse.catalog.technologies import load_technologies, memory_energy
from ibex_dse.catalog.technologies.add import Addition, add
from ibex_dse.catalog.technologies.memory import for_node
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.requests import MemoryEnergyRequest
from tests.support.libraries import OSU_LIBERTY

TO_1V1 = (1.1 / 0.7) ** 2


def figures(energy):
    return energy.read_fj_per_bit, energy.write_fj_per_bit


@pytest.mark.parametrize(
    ("name", "sram_kib", "expected", "extrapolated"),
    [
        ("nangate45", 16, (142.98 * TO_1V1, 103.42 * TO_1V1), False),
        ("nangate45", 64, (430.40 * TO_1V1, 203.49 * TO_1V1), False),
        ("nangate45", 32, ((142.98 * 430.40) ** 0.5 * TO_1V1, (103.42 * 203.49) ** 0.5 * TO_1V1), False),
        ("nangate45", 4, (142.98**2 / 430.40 * TO_1V1, 103.42**2 / 203.49 * TO_1V1), True),
        ("osu018", 16, (406.56 * 2 * 4, 451.51 * 2 * 4), True),
        ("ihp-sg13g2", 64, (1454.61 * 13 / 9 * 16 / 9, 849.73 * 13 / 9 * 16 / 9), True),
    ],
)
def test_a_technologys_own_memory(home, name, sram_kib, expected, extrapolated):
    energy = memory_energy(load_technologies(home)[name], None, sram_kib)
    assert figures(energy) == pytest.approx(expected, abs=1e-3)
    assert (energy.extrapolated, "extrapolated" in energy.origin) == (extrapolated, extrapolated)
    assert energy.caveat is None


def test_a_node_between_two_of_cactis_lies_between_them():
    energy = for_node(55, None, 16)
    assert 142.98 < energy.read_fj_per_bit < 269.13
    assert energy.origin.startswith("interpolated")


@pytest.mark.parametrize("node_nm", [28, 45, 65, 90])
def test_no_figure_jumps_from_one_node_to_the_next(node_nm):
    below, at, above = (for_node(node_nm + step, 1.2, 16) for step in (-0.1, 0, 0.1))
    for near in (below, above):
        assert (*figures(near), near.leakage_mw) == pytest.approx((*figures(at), at.leakage_mw), rel=0.02)
    assert "scaled to the core's 1.2 V" in at.origin


def test_another_nodes_memory_is_never_added_unsaid(home):
    nangate = load_technologies(home)["nangate45"]
    moura = memory_energy(nangate, "Moura 28nm", 16)
    assert (moura.name, *figures(moura)) == ("moura-28nm", 63.362, 41.436)
    assert "28 nm" in moura.caveat
    assert "45 nm" in moura.caveat
    row = memory_energy(nangate, "cacti-45nm", 16)
    assert (*figures(row), row.leakage_mw) == (142.98, 103.42, 0.4614)
    assert row.caveat == "The memory energy is for 45 nm at 0.7 V, but the core's is for 45 nm at 1.1 V"
    with pytest.raises(InputError, match="Did you mean moura-28nm"):
        memory_energy(nangate, "moura", 16)


def test_overrides_in_the_study_and_in_the_technology(home):
    mine = MemoryEnergyRequest(read_fj_per_bit=1, write_fj_per_bit=2)
    unknown = add(home, "unknown", Addition(liberty=(OSU_LIBERTY,))).technology
    assert memory_energy(unknown, None, 16) is None
    assert figures(memory_energy(unknown, mine, 16)) == (1, 2)
    known = add(home, "known", Addition(liberty=(OSU_LIBERTY,), node_nm=180, memory_energy=mine)).technology
    assert figures(memory_energy(known, None, 64)) == (1, 2)
