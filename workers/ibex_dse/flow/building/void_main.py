"""Whether a program's `main` returns nothing, and so leaves any value in place of a status."""

from pathlib import Path

from ibex_dse.flow.simulation.dwarf import read_dwarf

_ASSEMBLY = 0x8001


def has_void_main(path: Path) -> bool:
    """Without debugging information nothing says so."""
    try:
        for unit in read_dwarf(path).iter_CUs():
            top = unit.get_top_DIE()
            language = top.attributes.get("DW_AT_language")
            for entry in top.iter_children() if language and language.value != _ASSEMBLY else ():
                name = entry.attributes.get("DW_AT_name")
                if entry.tag == "DW_TAG_subprogram" and name and name.value == b"main":
                    return "DW_AT_type" not in entry.attributes
    except Exception:  # damaged, which does not keep the program from running
        return False
    return False
