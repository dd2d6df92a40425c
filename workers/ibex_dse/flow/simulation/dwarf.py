"""Debugging information, through pyelftools."""

from pathlib import Path

from elftools.dwarf.dwarfinfo import DWARFInfo
from elftools.elf.elffile import ELFFile


def read_dwarf(path: Path) -> DWARFInfo:
    """It is parsed on demand, so a damaged file may raise an error of any kind, at any time."""
    with path.open("rb") as stream:
        return ELFFile(stream).get_dwarf_info(relocate_dwarf_sections=False, follow_links=False)
