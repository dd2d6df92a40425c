"""What the tools need to know about staged RTL."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Ram:
    """One RAM macro of the instruction cache."""

    name: str
    path: str  # of its prim_ram_1p, below the top
    width: int
    depth: int


@dataclass(frozen=True)
class Design:
    """Every parameter is already in the files; paths are absolute and in compile order."""

    top: str
    files: tuple[Path, ...]
    include_dirs: tuple[Path, ...]
    defines: tuple[str, ...]
    blocks: Mapping[str, str]  # instance path -> block; a cell belongs to its nearest listed ancestor
    rams: tuple[Ram, ...]
    has_barriers: bool = False  # synthesis must keep what `prim_buf` marks
