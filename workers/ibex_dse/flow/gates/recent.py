"""Keeps the netlists read last: a study replays many workloads into each, and reading one is slow."""

import threading
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from ibex_dse.cells.liberty import LibertyError
from ibex_dse.domain.checksums import recent_sha256
from ibex_dse.domain.errors import StepError
from ibex_dse.flow.gates.netlist import Netlist, read_netlist

_reading = threading.Lock()


def shared_netlist(path: Path, liberty: Iterable[Path]) -> Netlist:
    """As `read_netlist`, but read-only, and the same object for as long as the files' contents stay."""
    files = (path, *liberty)
    contents = tuple(map(recent_sha256, files))
    with _reading:
        try:
            return _read(files, contents)
        except LibertyError as error:
            raise StepError(str(error)) from None


def forget_netlists() -> None:
    _read.cache_clear()


@lru_cache(maxsize=2)
def _read(files: tuple[Path, ...], _contents: tuple[str, ...]) -> Netlist:
    netlist = read_netlist(files[0], files[1:])
    for group in netlist.instances:
        for array in (group.blocks, *group.nets.values()):
            array.flags.writeable = False
    return netlist
