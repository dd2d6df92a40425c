"""Known-answer files in the format of NIST's lightweight and post-quantum projects."""

import gzip
import io
import re
import zlib
from dataclasses import dataclass
from pathlib import Path

from ibex_dse.domain.text import decode_text

MAX_BYTES = 64 << 20
MAX_LINES = 1_000_000
_LENGTHS = ("mlen", "smlen")
"""In decimal, and of no use beside the bytes."""
_FIELD = re.compile(r"([A-Za-z]\w*)\s*=\s*(.*)")


class KatError(ValueError):
    """The file is not a known-answer file."""


@dataclass(frozen=True)
class KnownAnswer:
    count: int
    line: int
    fields: dict[str, bytes]
    """By lower-case name: key, nonce, pt, ad and ct for a cipher; msg and md for a hash; and so on."""

    def __getitem__(self, name: str) -> bytes:
        try:
            return self.fields[name.lower()]
        except KeyError:
            raise KatError(f"line {self.line}: the entry with Count = {self.count} has no {name}") from None


def read_kat(path: Path) -> list[KnownAnswer]:
    """Reads a plain or gzipped file."""
    try:
        with path.open("rb") as stream:
            packed = stream.read(2) == b"\x1f\x8b"
        with gzip.open(path) if packed else path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise KatError(f"it is larger than {MAX_BYTES >> 20} MiB")
        return parse_kat(decode_text(data))
    except (KatError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise KatError(f"{path.name}: {error}") from None


def parse_kat(text: str) -> list[KnownAnswer]:
    answers: list[KnownAnswer] = []
    for number, raw in enumerate(io.StringIO(text, newline=None), start=1):
        if number > MAX_LINES:
            raise KatError(f"it has more than {MAX_LINES:,} lines")
        line = raw.strip()
        if not line or line.startswith(("#", "[")):
            continue
        match = _FIELD.fullmatch(line)
        if match is None:
            raise KatError(f"line {number}: expected `Name = value`, found {line[:40]!r}")
        name, value = match.groups()
        if name.lower() == "count":
            if not re.fullmatch(r"[0-9]{1,9}", value):
                raise KatError(f"line {number}: Count is not a number")
            answers.append(KnownAnswer(int(value), number, {}))
        elif not answers:
            raise KatError(f"line {number}: {name} comes before the first Count")
        elif name.lower() in answers[-1].fields:
            raise KatError(f"line {number}: a second {name} in the entry with Count = {answers[-1].count}")
        elif name.lower() not in _LENGTHS:
            answers[-1].fields[name.lower()] = _hex(value, name, number)
    if not answers:
        raise KatError("it holds no entry that starts with `Count =`")
    return answers


def _hex(value: str, name: str, line: int) -> bytes:
    try:
        return bytes.fromhex(value)
    except ValueError:
        raise KatError(f"line {line}: {name} is not whole bytes of hexadecimal") from None
