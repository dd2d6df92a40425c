"""Bounds on TOML and JSON count what a parser would build, and nothing that is only text."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ibex_dse.domain.documents import Bounds, parse_manifest, require_within
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.text import with_unix_line_ends

DOTS = "a." * 40 + "a"
TEXTS = [
    f'x = "{DOTS}"',
    f"x = '{DOTS}'",
    f'x = "\\"{DOTS}\\\\"',
    f"x = 'C:\\' # {DOTS} \"",
    f'x = """\n"{DOTS}""\\"""\n{DOTS}"""""',
    f"x = '''\n''{DOTS}\\'''",
]


@pytest.mark.parametrize("text", TEXTS)
def test_strings_and_comments_are_not_keys_and_hide_none(text):
    assert list(parse_manifest(text.encode())) == ["x"]
    with pytest.raises(InputError, match="16 parts"):
        parse_manifest(f"{text}\n{DOTS} = 1\ny = '\"'".encode())


def test_a_key_may_have_16_parts():
    assert list(parse_manifest(b"a." * 15 + b"a = 1")) == ["a"]
    with pytest.raises(InputError, match="16 parts"):
        parse_manifest(b"a." * 16 + b"a = 1")


def test_values_and_tables_are_counted():
    text = '[one.two]\nlist = [1, 2, {a = "[,{"}]'
    require_within(Bounds(values=6, tables=4), text)
    with pytest.raises(InputError, match="5 values"):
        require_within(Bounds(values=5, tables=4), text)
    with pytest.raises(InputError, match="3 tables"):
        require_within(Bounds(values=6, tables=3), text)


@settings(derandomize=True)
@given(st.text("\r\na"))
def test_line_ends_are_those_that_the_versions_of_stored_uploads_hash(text):
    assert with_unix_line_ends(text.encode()) == re.sub(rb"\r+\n?", b"\n", text.encode())
