"""Gathers an upload's files from a folder, a zip or loose files, the same however they were saved."""

import codecs
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from ibex_dse.domain.errors import InputError
from ibex_dse.domain.text import decode_text, with_unix_line_ends
from ibex_dse.domain.zips import open_zip, read_member, require_deflate

Files = dict[str, bytes]

MAX_FILES = 2000
MAX_BYTES = 64 * 2**20

_CLUTTER = re.compile(r"(^|/)(\.[^/]*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|Icon\r|[^/]*~)(/|$)", re.I)
_TEXT = {".c", ".h", ".s", ".inc", ".i", ".ld", ".sv", ".svh", ".v", ".vh", ".toml"}
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Names reach compilers' command lines and scripts.
_PLAIN_PART = re.compile(r"\w[\w.+=,() -]{0,199}")


def from_paths(paths: Iterable[Path]) -> Files:
    return gather(pair for path in paths for pair in _read(path.expanduser()))


def gather(given: Iterable[tuple[str, bytes]]) -> Files:
    """`given` pairs relative names with contents. A zip among them is unpacked."""
    files: Files = {}
    size = 0
    for outer, packed in given:
        is_zip = outer.lower().endswith(".zip") and "/" not in outer
        for raw, content in _unzip(outer, packed) if is_zip else [(outer, packed)]:
            name = _checked(raw)
            if name is None:
                continue
            if name in files:
                raise InputError(f"two files are named {name}", "files")
            size += len(content)
            _require_within_limits(len(files) + 1, size)
            files[name] = _as_plain_text(content) if PurePosixPath(name).suffix.lower() in _TEXT else content
    if not files:
        raise InputError("there are no files in the upload", "files")
    if clash := next((p for name in files for p in PurePosixPath(name).parents if str(p) in files), None):
        raise InputError(f"{clash} is both a file and a folder", "files")
    return _without_common_folder(dict(sorted(files.items())))


def _read(path: Path) -> Iterator[tuple[str, bytes]]:
    try:
        if not path.is_dir():
            yield path.name, _read_file(path)
            return
        # mlkem-native's repository has its library in one folder, beside thousands of files that link to it.
        top = (
            path / "mlkem"
            if (path / "mlkem/mlkem_native.h").is_file() and (path / "examples").is_dir()
            else path
        )
        for folder, folders, names in os.walk(top):
            folders[:] = [name for name in folders if not _CLUTTER.search(name)]
            if link := next((name for name in folders if Path(folder, name).is_symlink()), None):
                raise InputError(f"{Path(folder, link)} is a link to a folder: copy its files in", "files")
            for file in (Path(folder, name) for name in names if not _CLUTTER.search(name)):
                yield f"./{file.relative_to(path).as_posix()}", _read_file(file)
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}", "files") from None


def _read_file(path: Path) -> bytes:
    _require_within_limits(1, path.stat().st_size)
    if not path.is_file():
        raise InputError(f"{path} is not a plain file", "files")
    return path.read_bytes()


def _unzip(name: str, content: bytes) -> Iterator[tuple[str, bytes]]:
    try:
        with open_zip(content, name) as zipped:
            members = [each for each in zipped.infolist() if not each.filename.endswith(("/", "\\"))]
            members = [each for each in members if _checked(each.filename)]
            # The reader stops at a member's stated size, so these sizes can be believed.
            _require_within_limits(len(members), sum(each.file_size for each in members))
            for member in members:
                if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG):
                    raise InputError(f"{member.filename} in {name} is a link: zip the file itself", "files")
                require_deflate(member, name)
                yield member.filename, read_member(zipped, member)
    except InputError as error:
        raise InputError(error.message, "files") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError(f"{name} is not a readable zip file: {error}", "files") from None


def _checked(raw: str) -> str | None:
    """The name with forward slashes, or None for what an editor or file manager left."""
    parts = [part for part in raw.replace("\\", "/").split("/") if part != "."]
    if not parts or not parts[0] or ".." in parts or ":" in parts[0]:
        raise InputError(f"the path {raw[:200]!r} leads outside the upload", "files")
    name = "/".join(parts)
    if _CLUTTER.search(name):
        return None
    if len(name.encode(errors="replace")) > 240 or not all(map(_PLAIN_PART.fullmatch, parts)):
        advice = "use letters, digits, spaces and ._-+=,() and start with a letter or digit"
        raise InputError(f"rename {raw[:200]!r}: {advice}", "files")
    return name


def _require_within_limits(count: int, size: int) -> None:
    if count > MAX_FILES or size > MAX_BYTES:
        raise InputError(f"an upload holds at most {MAX_FILES:,} files and {MAX_BYTES // 2**20} MiB", "files")


def _as_plain_text(content: bytes) -> bytes:
    """What a compiler reads, and what the version hashes: no byte-order mark, and Unix line ends.

    Only UTF-16, which no compiler takes, is decoded. Other bytes stay, since a string literal may hold them.
    """
    if content in _UTF16_MARKS:
        return b""
    if content.startswith(_UTF16_MARKS):
        return decode_text(content).encode()
    return with_unix_line_ends(content.removeprefix(codecs.BOM_UTF8))


def _without_common_folder(files: Files) -> Files:
    while len({name.partition("/")[0] for name in files}) == 1 and "/" in next(iter(files)):
        files = {name.partition("/")[2]: content for name, content in files.items()}
    return files
