"""Reads the files of `$readmemh` and `$readmemb`."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

_COMMENT = re.compile(r"//[^\n]*|/\*.*?(\*/|\Z)", re.DOTALL)
_WORD = {"h": re.compile(r"[0-9a-fxz][0-9a-fxz_]*", re.I), "b": re.compile(r"[01xz][01xz_]*", re.I)}
_ADDRESS = re.compile(r"@[0-9a-f][0-9a-f_]{0,15}", re.I)


class Unreadable(Exception):
    """Its message is for the user."""


def find(name: str, folder: Path, source: Path) -> Path:
    """Tools look in the folder that they run in, which may have been any of the upload's."""
    files = {path.as_posix(): path for path in folder.rglob("*") if path.is_file()}

    def seen_from(start: Path) -> Path | None:
        return files.get(posixpath.normpath(posixpath.join(start.as_posix(), name.replace("\\", "/"))))

    if near := seen_from(folder) or seen_from(source.parent):
        return near
    found = sorted({path for each in files.values() if (path := seen_from(each.parent))})
    if not found:
        raise Unreadable(f"cannot read {name}, which is not among the uploaded files")
    if len({path.read_bytes() for path in found}) > 1:
        raise Unreadable(
            f"{name} could be {found[0]} or {found[1]}: give its path from the top of the upload"
        )
    return found[0]


def words(file: Path, base: str, addresses: range, width: int) -> Iterator[tuple[int, int]]:
    """Each address with its value. `base` is h or b, and an unknown digit is a zero."""
    text = _COMMENT.sub(lambda comment: " " + "\n" * comment[0].count("\n"), file.read_text(errors="replace"))
    address = addresses.start
    for number, line in enumerate(text.split("\n"), start=1):
        for word in line.split():
            if _ADDRESS.fullmatch(word):
                address = int(word[1:].replace("_", ""), 16)
                continue
            if not _WORD[base].fullmatch(word):
                kind = "hexadecimal" if base == "h" else "binary"
                raise Unreadable(f"{file}:{number}: {word[:40]!r} is not a {kind} number")
            value = int(re.sub("[xzXZ]", "0", word.replace("_", "")), 16 if base == "h" else 2)
            if address not in addresses:
                span = f"{addresses[0]} to {addresses[-1]}"
                raise Unreadable(f"{file}:{number}: address {address} lies outside the table's {span}")
            if value >> width:
                raise Unreadable(f"{file}:{number}: {word[:40]} does not fit the table's {width} bits")
            yield address, value
            address += addresses.step
