"""A library in several files: `include_file`, and files that are not one corner."""

import gzip
from itertools import permutations

import pytest

from ibex_dse.catalog.technologies.add import Addition, add
from ibex_dse.cells.liberty import LibertyError, read_library
from ibex_dse.domain.errors import InputError
from tests.support.made_up_cells import LOGIC, STORAGE, cell, flop, gate, latch, library


def conditions(name="nominal", volts=1.8, celsius=25, more=""):
    group = f"operating_conditions ({name}) {{ voltage : {volts}; temperature : {celsius}; {more} }}"
    return f"{group} default_operating_conditions : {name};"


@pytest.mark.parametrize(
    ("first", "second", "values"),
    [
        ("nom_voltage : 1.8;", "nom_voltage : 1.2;", ("1.8 V", "1.2 V")),
        ("nom_voltage : 1.8;", "nom_voltage : 1.8;" + conditions(volts=1.62), ("1.8 V", "1.62 V")),
        ("nom_voltage : 1.8;", "voltage_map (VDD, 1.2); voltage_map (VSS, 0);", ("1.8 V", "1.2 V")),
        (conditions() + "voltage_map (VBB, 0);", conditions() + "voltage_map (VBB, -1);", ("0 V", "-1 V")),
        ("nom_temperature : 0;", conditions(celsius=125), ("0 °C", "125 °C")),
        ("nom_process : 1;", "nom_process : 1.3;", ("is 1", "is 1.3")),
        (conditions("tt_025C_1v80"), conditions("ss_025C_1v80"), ("typical", "slow")),
        (conditions(more='process_label : "FF";'), conditions("slow"), ("fast", "slow")),
    ],
)
def test_files_of_two_corners_are_refused_in_either_order(home, saved, stored, first, second, values):
    files = saved(library(LOGIC, first), "logic.lib"), saved(library(STORAGE, second), "storage.lib")
    whole = (saved(library()),)
    for addition in (Addition(liberty=files), Addition(liberty=whole, power_liberty=files[::-1])):
        with pytest.raises(InputError, match="one corner at a time") as refused:
            add(home, "lab", addition)
        assert all(word in str(refused.value) for word in ("logic.lib", "storage.lib", *values))
    assert stored() == []


def test_one_corner_may_be_stated_in_other_units_or_not_at_all_and_pads_have_their_own(saved):
    files = [
        saved(library(LOGIC, conditions("tt_025C")), "logic.lib"),
        saved(library(flop(), 'voltage_unit : "1mV";' + conditions("typical", volts=1800)), "flop.lib"),
        saved(library(latch(), ""), "latch.lib"),
        saved(library(cell("pad", 900, "A", "pad_cell : true;"), "nom_voltage : 3.3;"), "pads.lib"),
    ]
    for order in permutations(files):
        assert read_library(order).voltage_v == pytest.approx(1.8)


def test_nested_includes_give_the_library_of_one_file_and_are_stored_in_place(home, saved):
    q_pin = latch()[latch().index("pin (Q)") : -2]
    commented = '/* include_file (absent); */ comment : "include_file (absent)"; // include_file (absent);\n'
    files = [
        saved(library(f'{commented}include_file (logic.inc);\ninclude_file ( "parts/my storage.inc" )\n')),
        saved(gzip.compress((LOGIC + "// no end of line").encode()), "logic.inc.gz"),
        saved(flop() + latch().replace(q_pin, "include_file : q.inc;"), "elsewhere/my_storage.inc"),
        saved(q_pin, "q.inc"),
    ]
    whole = read_library([saved(library(), "whole.lib")])
    for order in permutations(files):
        assert read_library(order) == whole
    (kept,) = add(home, "lab", Addition(liberty=files[::-1])).technology.library.liberty
    assert read_library([home.store / kept.path]) == whole


def test_files_of_one_name_are_told_apart_by_their_folders(saved):
    top = saved(library("include_file (a/cells.inc); include_file (b/cells.inc);"))
    first, second = saved(LOGIC, "a/cells.inc"), saved(STORAGE, "b/cells.inc")
    assert len(read_library([top, second, first]).cells) == 6
    with pytest.raises(LibertyError, match=r"b/cells.inc, and a/cells.inc is included too"):
        read_library([top, first])
    with pytest.raises(LibertyError, match="2 of the files given have that name"):
        read_library([saved(top.read_text(), "c/top.lib"), first, second])


@pytest.mark.parametrize(
    ("included", "cause"),
    [
        ("\n\ninclude_file (beside.inc);", r"more.inc, line 3: it includes beside.inc, which is not among"),
        ("include_file (more.inc);", r"more.inc, line 1: it includes more.inc, and so itself"),
        ("include_file (cells.lib);", r"more.inc, line 1: it includes cells.lib, and so itself"),
        ("\n" + gate("nor2", "big", "!(A|B)"), r"more.inc, line 2: area must hold numbers"),
        (library(gate("nor2", 3, "!(A|B)")), r"more.inc, line 1: a library starts inside library"),
    ],
    ids=["not given", "itself", "a ring", "a mistake", "a whole library"],
)
def test_a_bad_include_is_refused_at_its_own_line(home, saved, stored, included, cause):
    saved(gate("nor2", 3, "!(A|B)"), "beside.inc")
    files = saved(library(LOGIC + STORAGE + "include_file (more.inc);")), saved(included, "more.inc")
    with pytest.raises(InputError, match=cause):
        add(home, "lab", Addition(liberty=files))
    assert stored() == []


def test_lines_after_an_include_keep_their_numbers(saved):
    text = library("include_file (\nlogic.inc);\n" + flop(area="big"))
    with pytest.raises(
        LibertyError, match=f"cells.lib, line {text[: text.index('big')].count(chr(10)) + 1}:"
    ):
        read_library([saved(text), saved(LOGIC, "logic.inc")])


def test_includes_that_multiply_are_refused_at_the_size_limit(saved):
    parts = [saved(f"include_file ({n + 1}.inc);" * 10, f"{n}.inc") for n in range(20)]
    files = [saved(library("include_file (0.inc);")), *parts, saved(" " * 1000, "20.inc")]
    with pytest.raises(LibertyError, match="with its includes it is larger than the limit of 1 MiB"):
        read_library(files, max_bytes=2**20)
