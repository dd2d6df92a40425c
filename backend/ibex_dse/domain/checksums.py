"""Checksums of files."""

import hashlib
import time
from functools import lru_cache
from pathlib import Path

# File systems round their times, so a file that was changed this recently could change again unnoticed.
_SETTLED_SECONDS = 2
# A disk can damage a file without changing its times.
_REMEMBERED_SECONDS = 60


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def recent_sha256(path: Path) -> str:
    """As `file_sha256`, but reads a file at most once a minute while its size and times stay the same."""
    facts, now = path.stat(), time.time()
    if now - facts.st_ctime < _SETTLED_SECONDS:
        return file_sha256(path)
    state = (facts.st_ino, facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns)
    return _remembered(path, state, now // _REMEMBERED_SECONDS)


@lru_cache(maxsize=1024)
def _remembered(path: Path, _state: tuple[int, ...], _minute: float) -> str:
    return file_sha256(path)
