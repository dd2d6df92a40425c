"""What an entry of the step cache holds, and whether it is whole. Workers and the API judge it alike."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from ibex_dse.domain.cache_layout import MANIFEST, CacheLayout
from ibex_dse.domain.checksums import recent_sha256
from ibex_dse.domain.values import digest

_BLOCK_BYTES = 512


def write_manifest(folder: Path, facts: dict[str, Any]) -> None:
    manifest = facts | {"files": _checksums(folder)}
    (folder / MANIFEST).write_text(json.dumps(manifest | {"checksum": digest(manifest)}))


def whole_manifest(layout: CacheLayout, key: str) -> dict[str, Any] | None:
    """None if the entry is missing, or not as it was published. The result is shared: do not change it."""
    folder = layout.entry(key)
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        manifest = _parse((folder / MANIFEST).read_bytes())
        if manifest["step"]["key"] == key and manifest["files"] == _checksums(folder):
            return manifest
    return None


def disk_bytes(layout: CacheLayout, key: str) -> int:
    """The blocks that its folders, files and log take, which for small files far exceed their lengths."""
    folder, total = layout.entry(key), 0
    for path in (folder, layout.log(key), *_contents(folder)):
        with suppress(FileNotFoundError):
            facts = os.lstat(path)
            # A file system that writes later, or over a network, may not have counted the blocks yet.
            total += max(facts.st_blocks * _BLOCK_BYTES, facts.st_size)
    return total


@lru_cache(maxsize=128)
def _parse(content: bytes) -> dict[str, Any]:
    """Remembered, since thousands of steps may each read the same simulator and firmware."""
    manifest: dict[str, Any] = json.loads(content)
    if manifest.pop("checksum") != digest(manifest):
        raise ValueError("the manifest is damaged")
    return manifest


def _checksums(folder: Path) -> dict[str, str]:
    files = {each.path.removeprefix(f"{folder}/"): each for each in _contents(folder) if each.is_file()}
    return {name: recent_sha256(Path(file)) for name, file in files.items() if name != MANIFEST}


def _contents(folder: Path | os.DirEntry[str]) -> Iterator[os.DirEntry[str]]:
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as found:
        for each in found:
            yield each
            if each.is_dir(follow_symlinks=False):
                yield from _contents(each)
