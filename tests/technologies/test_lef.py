import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibex_dse.cells.lef import cell_areas, is_lef
from ibex_dse.cells.liberty import LibertyError, read_text
from tests.support.libraries import OSU_LEF

names = st.from_regex(r"cell[A-Za-z0-9_]{0,10}", fullmatch=True)
microns = st.integers(1, 99_999).map(lambda nanometres: nanometres / 1000)
gaps = st.sampled_from([" ", "\t", "\r\n", "  # SIZE 9 BY 9 ;\n"])


def test_osu018():
    areas = cell_areas(OSU_LEF.read_text())
    assert (areas["LATCH"], areas["NAND2X1"]) == (56, 24)


@given(st.dictionaries(names, st.none() | st.tuples(microns, microns)), gaps, st.sampled_from([" ;", ";"]))
def test_each_macro_gets_its_own_size_and_no_sites(sizes, gap, end):
    text = ""
    for name, size in sizes.items():
        stated = f"SIZE {size[0]} BY {size[1]}{end}" if size else ""
        text += (
            f"MACRO {name} CLASS CORE{end} SITE row{end} {stated} END {name} SITE row SIZE 7 BY 7 ; END row "
        )
    expected = {name: size[0] * size[1] for name, size in sizes.items() if size}
    assert cell_areas(text.replace(" ", gap)) == pytest.approx(expected)


@given(
    st.lists(st.sampled_from(["MACRO", "SITE", "SIZE", "BY", ";", "1", ".", "1.2.3", "-1", "#", "\n", "x"]))
)
def test_any_text_gives_areas_or_nothing(words):
    assert all(area >= 0 for area in cell_areas(" ".join(words)).values())


def test_blank_lines_and_long_numbers_take_linear_time():
    assert not is_lef("\n" * 2**20)
    assert cell_areas("MACRO a SIZE " + "1" * 2**20) == {}


def test_a_file_that_is_packed_as_no_library_is_is_refused(tmp_path):
    (tmp_path / "a.lef.gz").write_bytes(gzip.compress(b"\n" * 20 * 2**20))
    with pytest.raises(LibertyError, match="200 times its size"):
        read_text(tmp_path / "a.lef.gz")
