"""Keeps the firmware read last: a study runs many workloads on each, and reading one is slow."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from ibex_dse.domain.checksums import recent_sha256
from ibex_dse.flow.simulation.listing import LISTING, read_listing
from ibex_dse.flow.simulation.program import ELF, Program, read_program

# A study goes through all its builds for each workload, so many are kept; but only one that is large.
_SMALL_BUILDS_KEPT = 64
_SMALL_BYTES = 512 * 1024


@dataclass(frozen=True, eq=False)
class Firmware:
    program: Program
    listing: Mapping[int, str]


def shared_firmware(folder: Path) -> Firmware:
    """What a compile step built. It is the same object while the files' contents stay: do not change it."""
    files = (folder / ELF, folder / LISTING)
    read = _read_small if sum(path.stat().st_size for path in files) <= _SMALL_BYTES else _read_large
    return read(*files, tuple(map(recent_sha256, files)))


def _read(elf: Path, listing: Path, _contents: tuple[str, ...]) -> Firmware:
    return Firmware(read_program(elf), read_listing(listing))


_read_small = lru_cache(maxsize=_SMALL_BUILDS_KEPT)(_read)
_read_large = lru_cache(maxsize=1)(_read)
