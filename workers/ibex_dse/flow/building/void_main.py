"""Whether a program's `main` returns nothing, and so leaves any value in place of a status."""

from pathlib import Path

from elftools.common.exceptions import DWARFError, ELFError
from elftools.elf.elffile import ELFFile

_ASSEMBLY = 0x8001


def has_void_main(path: Path) -> bool:
    """Without debugging information nothing says so."""
    with path.open("rb") as stream:
        elf = ELFFile(stream)
        if not elf.get_section_by_name(".debug_info"):
            return False
        try:
            for unit in elf.get_dwarf_info(relocate_dwarf_sections=False, follow_links=False).iter_CUs():
                top = unit.get_top_DIE()
                language = top.attributes.get("DW_AT_language")
                for entry in top.iter_children() if language and language.value != _ASSEMBLY else ():
                    name = entry.attributes.get("DW_AT_name")
                    if entry.tag == "DW_TAG_subprogram" and name and name.value == b"main":
                        return "DW_AT_type" not in entry.attributes
        except (DWARFError, ELFError):
            return False
    return False
