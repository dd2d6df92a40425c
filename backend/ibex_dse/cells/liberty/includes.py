"""Follows `include_file` among the files that were given. No other file is ever opened."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os.path import normpath
from pathlib import Path, PurePosixPath

from ibex_dse.cells.liberty.source import LibertyError, read_text
from ibex_dse.cells.liberty.syntax import find_includes

_MAX_DEPTH = 32
# A file may be included many times, but what is stored must stay in proportion to what was given.
_MAX_GROWTH, _ANY_GROWTH_BYTES = 20, 16 * 2**20


@dataclass(frozen=True)
class _Piece:
    start: int
    """In the whole text."""
    file: str
    line: int


@dataclass(frozen=True)
class WholeFile:
    """A file that no other includes, with its includes in place."""

    path: Path
    text: str
    pieces: tuple[_Piece, ...]

    @property
    def has_includes(self) -> bool:
        return len(self.pieces) > 1

    def error(self, offset: int, cause: str) -> LibertyError:
        """Names the file and the line that the offset came from."""
        piece = self.pieces[bisect_right(self.pieces, offset, key=lambda each: each.start) - 1]
        return LibertyError(piece.file, piece.line + self.text.count("\n", piece.start, offset), cause)


def whole_files(paths: Sequence[Path], max_bytes: int) -> Iterator[WholeFile]:
    """One at a time, since each may be large."""
    included = set()
    for path in paths if len(paths) > 1 else ():
        for _, _, name in find_includes(read_text(path, max_bytes)):
            included.update(_candidates(name, path, paths))
    reached: set[Path] = set()
    # Those that include each other in a ring come last, to be refused.
    for path in sorted(paths, key=lambda each: each in included):
        if path not in included or path not in reached:
            assembly = _Assembly(paths, max_bytes)
            assembly.add((path,))
            reached.update(assembly.texts)
            yield WholeFile(path, "".join(assembly.parts), tuple(assembly.pieces))


class _Assembly:
    def __init__(self, given: Sequence[Path], max_bytes: int) -> None:
        self._given, self._max_bytes = given, max_bytes
        self._names: dict[Path, str] = {}
        self._size = self._size_read = 0
        self.texts: dict[Path, str] = {}
        self.parts: list[str] = []
        self.pieces: list[_Piece] = []
        self._length = 0

    def add(self, chain: tuple[Path, ...]) -> None:
        """Adds the last file of the chain, in which each includes the next."""
        path = chain[-1]
        if path not in self.texts:
            self.texts[path] = read_text(path, self._max_bytes)
            self._size_read += len(self.texts[path])
        text = self.texts[path]
        self._size += len(text) + 1
        limit = min(self._max_bytes, max(_MAX_GROWTH * self._size_read, _ANY_GROWTH_BYTES))
        if len(chain) > 1 and self._size > limit:
            cause = f"with its includes it is larger than the limit of {limit / 2**20:.0f} MiB"
            raise LibertyError(chain[0].name, None, cause)
        done, line = 0, 1
        for start, end, name in find_includes(text):
            self._append(text[done:start], path, line)
            line += text.count("\n", done, start)
            self.add((*chain, self._find(name, chain, line)))
            self._append("\n", path, line)  # the included file may end in a comment
            done, line = end, line + text.count("\n", start, end)
        self._append(text[done:], path, line)

    def _append(self, text: str, path: Path, line: int) -> None:
        self.pieces.append(_Piece(self._length, path.name, line))
        self.parts.append(text)
        self._length += len(text)

    def _find(self, name: str, chain: tuple[Path, ...], line: int) -> Path:
        def refuse(cause: str) -> LibertyError:
            return LibertyError(chain[-1].name, line, f"it includes {name[:200]}, {cause}")

        found = _candidates(name, chain[-1], self._given)
        if not found:
            raise refuse("which is not among the files given; give it with the Liberty files")
        if len(found) > 1:
            raise refuse(f"and {len(found)} of the files given have that name")
        if found[0] in chain:
            raise refuse("and so itself")
        if len(chain) == _MAX_DEPTH:
            raise refuse(f"which nests includes over {_MAX_DEPTH} deep")
        if not _may_be_one_file(name, other := self._names.setdefault(found[0], name)):
            raise refuse(f"and {other[:200]} is included too, but only one file of that name is given")
        return found[0]


def _candidates(name: str, includer: Path, given: Sequence[Path]) -> list[Path]:
    """The file at that very place, or else those of that name: a browser sends no folders."""
    written = PurePosixPath(name.replace("\\", "/"))
    place = normpath(includer.absolute().parent / written)
    return [path for path in given if normpath(path.absolute()) == place] or [
        path for path in given if _plain(path.name) == _plain(written.name)
    ]


def _plain(name: str) -> str:
    """What is left of a name however the file was sent."""
    return re.sub(r"[^A-Za-z0-9._-]", "_", name).lstrip(".").removesuffix(".gz")


def _may_be_one_file(first: str, second: str) -> bool:
    """`../inc/a` may be `a`, seen from another folder, but `slow/a` is not `fast/a`."""
    folders = (
        [part for part in reversed(re.split(r"[/\\]", name)[:-1]) if part.strip(".")]
        for name in (first, second)
    )
    return all(one == other for one, other in zip(*folders, strict=False))
