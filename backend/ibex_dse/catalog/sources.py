"""Pins the files that manifests name, by content."""

import hashlib
import os
import re
from collections.abc import Iterable
from pathlib import Path

from ibex_dse import assets
from ibex_dse.domain.values import Source

_INCLUDE = re.compile(rb'^[ \t]*(?:#[ \t]*include|\.include|\.incbin)[ \t]*"([^"]+)"', re.MULTILINE)


class SourceReader:
    """Reads each file once, however many manifests share it."""

    def __init__(self) -> None:
        self._read: dict[Path, tuple[Source, list[Path]]] = {}

    def pin(self, folder: Path, names: Iterable[str]) -> tuple[Source, ...]:
        return tuple(self._file(folder / name)[0] for name in names)

    def headers(self, folder: Path, names: Iterable[str]) -> tuple[Source, ...]:
        """What the named files include in quotes, directly or not, from beside themselves or `folder`."""
        found: dict[Path, Source] = {}
        pending = [folder / name for name in names]
        while pending:
            including = _tidy(pending.pop())
            for name in self._file(including)[1]:
                places = (_tidy(including.parent / name), _tidy(folder / name))
                path = next((place for place in places if place.is_file()), None)
                if path and path not in found:
                    found[path] = self._file(path)[0]
                    pending.append(path)
        return tuple(found[path] for path in sorted(found))

    def _file(self, path: Path) -> tuple[Source, list[Path]]:
        path = _tidy(path)
        if path not in self._read:
            content = path.read_bytes()
            source = Source(
                path=path.relative_to(assets.ROOT).as_posix(), sha256=hashlib.sha256(content).hexdigest()
            )
            self._read[path] = source, [Path(name.decode()) for name in _INCLUDE.findall(content)]
        return self._read[path]


def _tidy(path: Path) -> Path:
    return Path(os.path.normpath(path))
