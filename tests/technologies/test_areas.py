"""Liberty areas that disagree with the cells' footprints."""

import pytest

from ibex_dse.catalog.technologies import load_technologies
from ibex_dse.catalog.technologies.add import Addition, add
from ibex_dse.catalog.technologies.manifest import WRONG_AREAS
from ibex_dse.cells.areas import check_areas
from ibex_dse.cells.lef import cell_areas
from ibex_dse.cells.liberty import read_library, read_text
from tests.support.libraries import OSU_LEF, OSU_LIBERTY
from tests.support.made_up_cells import LOGIC, STORAGE, flop, gate, lef, library

CELLS = LOGIC + STORAGE + gate("nand2_12", 2, "!(A&B)", load=0.024) + flop(name="flop_8", area=5)
FOOTPRINTS = lef(nand2_1=3.01, nand2_12=26, flop_8=40, and2=3.5)


@pytest.fixture
def added(home, saved):
    def run(name="lab", **more):
        return add(
            home, name, Addition(liberty=(saved(library(CELLS)),), lef=(saved(FOOTPRINTS, "a.lef"),), **more)
        )

    return run


def test_the_footprint_counts_and_the_user_is_told(added):
    lab = added()
    assert lab.technology.library.cells["nand2"] == "nand2_1"
    assert lab.technology.library.resized == ("and2", "nand2_12", "flop_8")
    assert "One gate equivalent is nand2_1, 3 µm²." in lab.notes
    assert any("and2 3.5 (not 4), nand2_12 26 (not 2), flop_8 40 (not 5)" in note for note in lab.notes)


def test_without_a_footprint_a_strong_gate_that_claims_to_be_the_smallest_is_left_out(home, saved):
    lab = add(home, "lab", Addition(liberty=(saved(library(CELLS)),)))
    assert (lab.technology.library.cells["nand2"], lab.technology.library.doubted) == (
        "nand2_1",
        ("nand2_12",),
    )
    assert any("left out" in note and "nand2_12" in note for note in lab.notes)


@pytest.mark.slow
def test_mapping_chooses_and_counts_by_footprint(added, home, tiny):
    mapped = tiny(settings=home, library=added().technology.library).result
    areas = {"inv": 2, "buf": 3, "nand2_1": 3, "and2": 3.5, "flop": 12}
    assert mapped.area_um2 == sum(areas[cell] * count for cell, count in mapped.cell_counts.items())
    assert mapped.nand2_um2 == 3


@pytest.mark.slow
def test_a_stored_choice_that_rested_on_a_wrong_area_is_made_anew_but_a_users_holds(added, home, tiny):
    chosen = added(cells={"nand2": "nand2_12"}).technology.library
    assert tiny(settings=home, library=chosen).result.nand2_um2 == 26

    (home.store / "technologies/lab" / WRONG_AREAS).unlink()
    as_released = load_technologies(home)["lab"].library
    assert tiny(settings=home, library=as_released).result.nand2_um2 == 3


def test_the_default_library_has_two_wrong_areas():
    sized = check_areas(read_library([OSU_LIBERTY]), cell_areas(OSU_LEF.read_text()))
    assert {name: sized.library.cells[name].area for name in sized.resized} == {"NAND3X1": 32, "OAI21X1": 32}


@pytest.mark.parametrize(
    ("name", "resized"),
    [("nangate45", ("FILLCELL_X2",)), ("sky130hd", ()), ("ihp-sg13g2", ("sg13g2_sdfrbpq_2",))],
)
def test_no_cell_of_the_open_libraries_is_doubted(shared, name, resized):
    folder = shared / "pdk" / name
    cells = read_library(folder.glob("*.lib*"))
    assert check_areas(cells, {}).doubted == ()
    assert check_areas(cells, cell_areas("".join(map(read_text, folder.glob("*.lef"))))).resized == resized
