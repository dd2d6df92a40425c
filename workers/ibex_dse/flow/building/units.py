"""One source of an upload, as the compiler and the linker see it."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

# Make's syntax: a space in a name has a backslash before it, and a line may be continued.
_DEPENDENCY = re.compile(r"(?:\\[^\n]|[^\s\\])+")


@dataclass(frozen=True)
class Unit:
    source: str
    object: str
    defines: frozenset[str]
    """The global symbols that no other object may define too,"""
    offers: frozenset[str]
    """and the weak or common ones, which another may."""
    needs: frozenset[str]
    includes: frozenset[str]
    starts_up: bool
    """It is start-up code, whose job ours does."""
    has_constructors: bool


def read_unit(folder: Path, source: str, compiled: str, dependencies: list[Path]) -> Unit:
    defines, offers, needs, local = (set[str]() for _ in range(4))
    with (folder / compiled).open("rb") as stream:
        elf = ELFFile(stream)
        sections = {section.name for section in elf.iter_sections()}
        table = elf.get_section_by_name(".symtab")
        for symbol in table.iter_symbols() if isinstance(table, SymbolTableSection) else ():
            binding, place = symbol["st_info"]["bind"], symbol["st_shndx"]
            if binding == "STB_LOCAL":
                local.add(symbol.name)
            elif place != "SHN_UNDEF":
                (offers if binding == "STB_WEAK" or place == "SHN_COMMON" else defines).add(symbol.name)
            elif binding != "STB_WEAK":
                needs.add(symbol.name)
    read = (name for path in dependencies if path.is_file() for name in _dependencies(path))
    return Unit(
        source=source,
        object=compiled,
        defines=frozenset(defines),
        offers=frozenset(offers),
        needs=frozenset(needs),
        includes=frozenset(read) - {source},
        starts_up=".vectors" in sections or "_start" in defines | local,
        has_constructors=any(name.startswith(".init_array") for name in sections),
    )


def _dependencies(path: Path) -> list[str]:
    names = _DEPENDENCY.findall(path.read_text(errors="replace").partition(": ")[2])
    return [os.path.normpath(re.sub(r"\\(.)", r"\1", name)) for name in names]


def global_names(path: Path) -> set[str]:
    """The functions and variables that a linked program has."""
    with path.open("rb") as stream:
        table = ELFFile(stream).get_section_by_name(".symtab")
        symbols = table.iter_symbols() if isinstance(table, SymbolTableSection) else ()
        return {each.name for each in symbols if each["st_info"]["bind"] != "STB_LOCAL"}
