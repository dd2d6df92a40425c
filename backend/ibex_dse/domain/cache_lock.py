"""Locks on the entries of the step cache: exclusive to build or remove one, shared to read it.

Each key has one byte of a single, empty file, so that locking leaves nothing behind and needs no free
space. The kernel drops a lock when its holder closes the file or dies, so none is ever stale.
"""

import fcntl
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256

from ibex_dse.domain.cache_layout import CacheLayout

# These locks belong to the open file and not to the process, so they also keep threads apart.
# Some builds of Python lack the name.
_F_OFD_SETLK = 37
_STRUCT_FLOCK = struct.Struct("hhqqi4x")


@contextmanager
def holder(layout: CacheLayout) -> Iterator[int]:
    """Holds the locks that `try_lock` takes with it, until the block ends."""
    if not layout.root.is_dir():
        layout.root.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(layout.lock, os.O_RDWR | os.O_CREAT, 0o666)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def try_lock(descriptor: int, key: str, *, shared: bool = False) -> bool:
    """False if another holder is in the way."""
    byte = int.from_bytes(sha256(key.encode()).digest()[:7])
    request = _STRUCT_FLOCK.pack(fcntl.F_RDLCK if shared else fcntl.F_WRLCK, os.SEEK_SET, byte, 1, 0)
    try:
        fcntl.fcntl(descriptor, _F_OFD_SETLK, request)
    except (BlockingIOError, PermissionError):
        return False
    return True
