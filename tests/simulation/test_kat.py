import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ibex_dse.flow.simulation.kat import KatError, parse_kat, read_kat

CLEAN = "Count = 1\nKey = 00FF\nPT = \nCT = AB\n\nCount = 2\nKey = 01\nPT = 02\nCT = 03\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.lower().replace(" = ", "=").encode("utf-16"),
        gzip.compress(f"# comment\n{CLEAN}".encode()),
    ],
    ids=["clean", "windows", "utf-16", "gzip"],
)
def test_files_as_people_save_them(tmp_path, data):
    (tmp_path / "kat.txt").write_bytes(data)
    first, second = read_kat(tmp_path / "kat.txt")
    assert (first.count, first["Key"], first["pt"], first["ct"]) == (1, b"\x00\xff", b"", b"\xab")
    assert second.fields == {"key": b"\x01", "pt": b"\x02", "ct": b"\x03"}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "no entry"),
        (b"Key = 00", "line 1: Key comes before the first Count"),
        (b"Count = x", "line 1: Count is not a number"),
        (b"Count = 1\nKey = 0", "line 2: Key is not whole bytes"),
        (b"Count = 1\nPT = 00\nPT = 00", "line 3: a second PT"),
        (b"Count = 1\n\xff\x00", "line 2: expected `Name = value`"),
        pytest.param(gzip.compress(CLEAN.encode())[:-9], "ended before", id="cut gzip"),
    ],
)
def test_a_bad_file_names_line_and_cause(tmp_path, data, message):
    (tmp_path / "kat.txt").write_bytes(data)
    with pytest.raises(KatError, match=f"kat.txt: .*{message}"):
        read_kat(tmp_path / "kat.txt")


def test_a_missing_field_is_named():
    with pytest.raises(KatError, match="line 6: the entry with Count = 2 has no Nonce"):
        parse_kat(CLEAN)[1]["Nonce"]


@given(st.lists(st.dictionaries(st.sampled_from(["key", "pt", "md"]), st.binary(max_size=9)), min_size=1))
def test_what_is_written_is_read(entries):
    text = "".join(
        f"Count = {count}\n" + "".join(f"{name} = {value.hex()}\n" for name, value in entry.items())
        for count, entry in enumerate(entries)
    )
    assert [answer.fields for answer in parse_kat(text)] == entries


@given(st.integers(0, len(CLEAN)), st.text(max_size=8))
def test_damage_gives_entries_or_a_clear_error(position, text):
    try:
        assert parse_kat(CLEAN[:position] + text + CLEAN[position:])
    except KatError as error:
        assert str(error).startswith("line ")


def test_a_file_of_too_many_lines_is_refused():
    with pytest.raises(KatError, match="1,000,000 lines"):
        parse_kat("Count = 1" + "\n" * 1_000_001)
