"""Bounds on a user's TOML and JSON, checked before a parser sees it.

Parsed and validated, a value takes up to a hundred times the room of its text, and `tomllib` needs memory
that grows with the square of a dotted key's length.
"""

import re
import tomllib
from dataclasses import dataclass
from typing import Any

from ibex_dse.domain.errors import InputError
from ibex_dse.domain.text import decode_text


@dataclass(frozen=True)
class Bounds:
    values: int
    tables: int
    """In TOML also the keys outside braces, for each of which the parser keeps as much as for a table."""


STUDY = Bounds(values=1_000_000, tables=150_000)
MANIFEST = Bounds(values=20_000, tables=20_000)

MAX_MANIFEST_BYTES = 256 * 2**10
MAX_KEY_PARTS = 16
MAX_WORD_LENGTH = 1000

_TEXT_OR_COMMENT = re.compile(
    r'""".*?"{3,5}|' + r"'''.*?'{3,5}|" + r'"[^"\n]*"|' + r"'[^'\n]*'|#[^\n]*", re.S
)
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+[\w-]++[ \t]*+){{{MAX_KEY_PARTS}}}")
_LONG_WORD = re.compile(rf"\b\w{{{MAX_WORD_LENGTH + 1}}}")
_KEY = re.compile(r"^[ \t\[]*+([\w. \t-]++)[=\]]", re.M)


def require_within(bounds: Bounds, text: str) -> None:
    """Counts punctuation, so a number with a point counts as two values."""
    # With its escapes blanked, a string ends at the next quote.
    bare = _TEXT_OR_COMMENT.sub(" _ ", text.replace("\\\\", "__").replace('\\"', "__"))
    if _LONG_KEY.search(bare):
        raise InputError(f"a dotted key has more than the limit of {MAX_KEY_PARTS} parts")
    if _LONG_WORD.search(bare):
        raise InputError(f"a number or a key is longer than the limit of {MAX_WORD_LENGTH:,} characters")
    if sum(map(bare.count, ",[{.")) > bounds.values:
        raise InputError(f"the file has more than the limit of {bounds.values:,} values")
    if bare.count("{") + sum(key[1].count(".") + 1 for key in _KEY.finditer(bare)) > bounds.tables:
        raise InputError(f"the file has more than the limit of {bounds.tables:,} tables and keys")


def parse_manifest(content: bytes) -> dict[str, Any]:
    """Raises ValueError with the cause."""
    if len(content) > MAX_MANIFEST_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_MANIFEST_BYTES // 2**10} KiB")
    text = decode_text(content)
    require_within(MANIFEST, text)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError("its lists or tables are nested too deeply") from None
