"""Keeps the home and the cache from the machine's other accounts.

They hold password hashes, private sources and libraries, and all that was built from those. Closing the
folders at the top protects everything below, whichever process writes it and with whatever umask.
"""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

from ibex_dse.db import reserve
from ibex_dse.settings import Settings

DATABASE = "ibex-dse.sqlite"
SERVER_LOCK = "serve.lock"

_DATABASE_ENDINGS = ("", "-wal", "-shm", "-journal")
_OWN_NAMES = {
    "store",
    "cache",
    reserve.FILE,
    SERVER_LOCK,
    *(DATABASE + ending for ending in _DATABASE_ENDINGS),
}


def make_private(settings: Settings) -> None:
    """Makes a home that is missing, and closes one that is open."""
    home = settings.root
    home.mkdir(0o700, parents=True, exist_ok=True)
    for_group = _is_for_its_group(home)
    # A folder that also holds the user's other files keeps its mode, and ours are closed one by one.
    if all(path.name in _OWN_NAMES for path in home.iterdir()):
        _close(home, for_group=for_group)
    if home.stat().st_mode & _unwanted(for_group=for_group):
        for folder in (settings.store, settings.cache):
            if folder.parent == home:
                folder.mkdir(0o770 if for_group else 0o700, exist_ok=True)
        for name in _OWN_NAMES:
            _close(home / name, for_group=for_group)
    if settings.cache_dir:
        settings.cache.mkdir(0o700, parents=True, exist_ok=True)
        _close(settings.cache, for_group=_is_for_its_group(settings.cache))


def make_database_private(file: Path) -> None:
    """Before SQLite opens it, which would make it readable by all. Its journals take the same mode."""
    for_group = _is_for_its_group(file.parent)
    if not file.exists():
        file.touch(0o660 if for_group else 0o600)
    for ending in _DATABASE_ENDINGS:
        _close(file.with_name(file.name + ending), for_group=for_group)


def _is_for_its_group(folder: Path) -> bool:
    """Whether it was opened to others on purpose: no umask gives a folder the setgid bit, or an ACL."""
    mode = folder.stat().st_mode
    if not mode & stat.S_IRWXG:
        return False
    with suppress(OSError):  # not every file system has attributes
        if "system.posix_acl_access" in os.listxattr(folder):
            return True
    return bool(mode & stat.S_ISGID)


def _unwanted(*, for_group: bool) -> int:
    return stat.S_IRWXO if for_group else stat.S_IRWXO | stat.S_IRWXG


def _close(path: Path, *, for_group: bool) -> None:
    """Leaves alone what is another account's, and a folder for everyone such as /tmp."""
    unwanted = _unwanted(for_group=for_group)
    try:
        facts = path.stat()
        if facts.st_mode & unwanted and facts.st_uid == os.geteuid() and not facts.st_mode & stat.S_ISVTX:
            path.chmod(stat.S_IMODE(facts.st_mode) & ~unwanted)
    except FileNotFoundError:
        pass
    except OSError as error:
        print(f"warning: other accounts can read {path}, and chmod fails: {error.strerror}", file=sys.stderr)
