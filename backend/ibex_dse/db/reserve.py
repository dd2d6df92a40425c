"""Disk space that is set aside for the database, which needs some even to delete a row.

When the disk is nearly full, a part of it is lent to each of SQLite's writes and taken back afterwards, so
that neither a step nor another program gets it. PostgreSQL writes when it likes, and so is given all of it.
"""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

FILE = "ibex-dse.reserve"
SIZE = 64 * 2**20
LOW_BYTES = 16 * 2**20
"""A disk with less free space counts as full."""

# Not all at once, since a program that is filling the disk may take what is lent.
_LENT_BYTES = 8 * 2**20
# SQLite's index of its log, and the server's lock file.
_BYTES_TO_OPEN = 256 * 1024


class Reserve:
    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE

    def disk_is_full(self) -> bool:
        """Space that is lent, or that the reserve still lacks, does not count as free."""
        return self._path.parent.is_dir() and self.free() - (SIZE - self._held()) < LOW_BYTES

    def fill(self) -> None:
        if self._path.parent.is_dir() and self._held() < SIZE and not self.disk_is_full():
            with self._locked() as descriptor:
                os.posix_fallocate(descriptor, 0, SIZE)

    def release(self) -> None:
        if self._held():
            with self._locked() as descriptor:
                os.ftruncate(descriptor, 0)

    def make_room_to_open(self) -> None:
        if self._held() and self.free() < _BYTES_TO_OPEN:
            with self._locked() as descriptor:
                os.ftruncate(descriptor, max(0, self._held() - _BYTES_TO_OPEN))

    @contextmanager
    def lent(self) -> Iterator[None]:
        with self._locked() as descriptor:
            held = self._held()
            kept = max(0, held - _LENT_BYTES)
            os.ftruncate(descriptor, kept)
            try:
                yield
            finally:
                with suppress(OSError):
                    os.posix_fallocate(descriptor, 0, min(held, kept + self.free()))

    @contextmanager
    def _locked(self) -> Iterator[int]:
        descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT, self._path.parent.stat().st_mode & 0o660)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield descriptor
        finally:
            os.close(descriptor)

    def _held(self) -> int:
        try:
            return self._path.stat().st_size
        except FileNotFoundError:
            return 0

    def free(self) -> int:
        return shutil.disk_usage(self._path.parent).free
