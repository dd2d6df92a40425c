"""The Liberty reader: real libraries, the ways that files are saved, and bad input."""

import gzip
import random
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibex_dse.cells.liberty import LibertyError, parse_expression, read_library
from ibex_dse.flow.gates.cover import cover

TOY = (Path(__file__).parent / "data/toy.lib").read_text()
NAMES = "ABCDE"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("liberty")

    def run(*contents, **options):
        paths = [folder / f"{name}.lib" for name in "ab"[: len(contents)]]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_library(paths, **options)

    return run


def line_of(text):
    return TOY[: TOY.index(text)].count("\n") + 1


def test_units_and_axes_are_normalised(read):
    library = read(TOY)
    nand = library.cells["NAND2"]
    table = nand.pins["Y"].internal_power[0].rise
    assert (table.slews_ns, table.loads_pf) == ((0, 0.1), (0, 0.01))
    assert table.values == pytest.approx((0.010, 0.030, 0.020, 0.040))
    assert (library.voltage_v, nand.leakage_nw, nand.pins["A"].capacitance_pf) == (2, 2000, 0.003)
    wires = [library.default_wire_load.capacitance_pf(fanout) for fanout in (0, 1, 2, 3, 5)]
    assert wires == pytest.approx([0, 0.001, 0.002, 0.003, 0.004])


def test_a_clock_gates_state_table_is_a_latch(read):
    (latch,) = read(TOY).cells["GATE"].storage
    assert (latch.kind, latch.state) == ("latch", "M")
    assert latch.clock.truth_table(["CK", "E"]) == 0b0101
    assert latch.data.truth_table(["CK", "E"]) == 0b1100
    assert read(TOY.replace("L L/H :", "R L/H :")).cells["GATE"].opaque


@pytest.mark.parametrize(
    ("file", "cells", "volts", "nand", "area"),
    [
        ("nangate45/nangate45_typ.lib.gz", 134, 1.1, "NAND2_X1", 0.798),
        ("sky130hd/sky130_fd_sc_hd__tt_025C_1v80.lib.gz", 428, 1.8, "sky130_fd_sc_hd__nand2_1", 3.7536),
        ("ihp-sg13g2/sg13g2_stdcell_typ_1p20V_25C.lib", 84, 1.2, "sg13g2_nand2_1", 7.2576),
    ],
)
def test_open_libraries(shared, file, cells, volts, nand, area):
    library = read_library([shared / "pdk" / file])
    assert (len(library.cells), library.voltage_v, library.cells[nand].area) == (cells, volts, area)
    assert library.cells[nand].outputs[0].function.truth_table() == 0b0111
    assert library.has_timing and library.has_power
    assert {cell.storage[0].kind for cell in library.cells.values() if cell.clock_gate} == {"latch"}


@pytest.mark.parametrize(
    "saved",
    [
        gzip.compress(TOY.encode()),
        TOY.replace("\n", "\r\n"),
        "\ufeff" + TOY,
        "/* © 2001 */".encode("latin-1") + TOY.encode(),
        TOY.replace(";\n", "\n"),
        TOY.replace(";\n", " ; // why {\n").replace("}\n", "};\n"),
    ],
    ids=["gzip", "crlf", "bom", "latin-1", "no-semicolons", "line-comments"],
)
def test_files_as_people_save_them(read, saved):
    assert read(saved) == read(TOY)


def test_several_files_keep_their_own_units(read):
    more = "library (more) { capacitive_load_unit (1, pf); cell (X) { pin (A) { capacitance : 3; } } }"
    cells = read(TOY, more).cells
    assert (cells["NAND2"].pins["A"].capacitance_pf, cells["X"].pins["A"].capacitance_pf) == (0.003, 3)
    assert not read(more).has_power
    with pytest.raises(LibertyError, match=r"b.lib, line \d+: cell NAND2 is already defined in a.lib"):
        read(TOY, TOY)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("capacitance : 3", "capacitance : three", "capacitance must hold numbers"),
        ("capacitance : 3", "capacitance : nan", "capacitance must hold numbers"),
        ("capacitance : 3", "capacitance = 3", r"expected an attribute.*cell \(NAND2\)"),
        ('"!(A & B)"', '"!(A & B"', "never closed"),
        ('"1ps"', '"1 furlong"', "not a known unit"),
        ('"4, 14"', '"4"', "1 values where its indices call for 2"),
        ("power (slew)", "power (other)", "undefined template 'other'"),
        ('index_1 ("0, 10")', 'index_1 ("10, 0")', "rising list"),
    ],
)
def test_a_mistake_is_refused_with_its_line(read, old, new, cause):
    with pytest.raises(LibertyError, match=rf"a.lib, line {line_of(old)}: .*{cause}"):
        read(TOY.replace(old, new))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "line 1: not a Liberty file: it is empty"),
        ("\nVERSION 5.7 ;\nMACRO INV", "line 2: not a Liberty file: .*found 'VERSION 5.7 ;'"),
        ("module top (a);", "line 1: not a Liberty file"),
        (b"\x7fELF\0\0", "line 1: not a Liberty file: it holds binary data"),
        (TOY.encode("utf-16"), "UTF-16"),
        ("library (x) { }", "no cells"),
        ("library (x) {" + "a () {" * 10_000, "nested over"),
        (TOY + "}", "after the end of the library"),
        (
            TOY[: TOY.index("max_capacitance")],
            rf"line {line_of('max_capacitance')}: .*truncated.*cell \(BUF\)",
        ),
        (gzip.compress(TOY.encode())[:-200], r"line \d+: the gzip data is truncated"),
        (gzip.compress(TOY.encode())[:-8] + bytes(8), "the gzip data is damaged"),
        (" " * (2**20 + 1), "larger than the limit of 1 MiB"),
        (gzip.compress(b" " * 2**23), "larger than the limit of 1 MiB once unpacked"),
    ],
    ids=range(13),
)
def test_what_is_no_library_is_refused(read, content, cause):
    with pytest.raises(LibertyError, match=cause):
        read(content, max_bytes=2**20)


@given(st.integers(0, len(TOY.rstrip()) - 1))
def test_every_truncation_is_refused(read, length):
    with pytest.raises(LibertyError) as refused:
        read(TOY[:length])
    assert 1 <= refused.value.line <= TOY[:length].count("\n") + 1


@given(st.integers(0, len(TOY)), st.integers(0, 30), st.text('(){}:;,"\\/*!&\n aA1.-e', max_size=6))
def test_damage_gives_a_library_or_a_clear_error(read, start, length, inserted):
    try:
        assert read(TOY[:start] + inserted + TOY[start + length :]).cells
    except LibertyError as error:
        assert error.line and error.cause


@given(st.integers())
def test_spacing_and_comments_change_nothing(read, seed):
    rng = random.Random(seed)
    gaps = ["", " ", "\t", "\n", "\\\n", ' /* "} */ ']
    bare = re.sub(r"/\*.*?\*/", "", TOY, flags=re.DOTALL)
    assert read(re.sub(r"[{};]", lambda m: rng.choice(gaps) + m[0] + rng.choice(gaps), bare)) == read(TOY)


def _combine(parts):
    """Pairs of the same expression in Liberty and in Python."""
    spellings = st.sampled_from([("&", "&"), ("*", "&"), (" ", "&"), ("|", "|"), ("+", "|"), ("^", "^")])
    return st.one_of(
        st.builds(lambda a, op, b: tuple(f"({a[i]}{op[i]}{b[i]})" for i in (0, 1)), parts, spellings, parts),
        st.builds(lambda a, form: (form.format(a[0]), f"(1-{a[1]})"), parts, st.sampled_from(["!{}", "{}'"])),
    )


@given(st.recursive(st.sampled_from([(name, name) for name in NAMES + "01"]), _combine, max_leaves=14))
def test_expressions_and_their_covers_agree_with_python(texts):
    expression = parse_expression(texts[0])
    found = cover(expression)
    for row in range(2 ** len(NAMES)):
        values = {name: row >> i & 1 for i, name in enumerate(NAMES)}
        expected = eval(texts[1], {}, values)
        assert expression.truth_table(NAMES) >> row & 1 == expected
        bits = sum(values[name] << i for i, name in enumerate(found.inputs))
        assert (
            any(bits & high == high and not bits & low for high, low in found.products) ^ found.inverted
            == expected
        )


def test_operators_bind_as_the_standard_says():
    assert parse_expression("!A ^ B C + D'") == parse_expression("(((!A) ^ B) & C) | (!D)")
