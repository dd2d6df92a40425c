"""In NIST's benchmarking framework a folder lists its functions in a record, under any names."""

from collections.abc import Iterable
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.relocation import RelocationSection
from elftools.elf.sections import SymbolTableSection

from ibex_dse.flow.building.units import Unit

# The functions of each record, by their offset. firmware/conventions/lwc_crypto_*.h declare the records.
_RECORDS = {
    "lwc_aead_cipher": {20: "crypto_aead_encrypt", 24: "crypto_aead_decrypt"},
    "lwc_hash_ctx": {12: "crypto_hash"},
}


def listed_functions(folder: Path, units: Iterable[Unit]) -> dict[str, str]:
    """For each function of the LWC interface, the one that a record lists in its place."""
    found: dict[str, str] = {}
    for unit in units:
        for record in unit.defines & _RECORDS.keys():
            with (folder / unit.object).open("rb") as stream:
                found |= _read(ELFFile(stream), record)
    return found


def _read(elf: ELFFile, record: str) -> dict[str, str]:
    sections = list(elf.iter_sections())
    symbols = [
        each for table in sections if isinstance(table, SymbolTableSection) for each in table.iter_symbols()
    ]
    place = next(each for each in symbols if each.name == record)
    return {
        function: symbols[pointer["r_info_sym"]].name
        for table in sections
        if isinstance(table, RelocationSection) and table["sh_info"] == place["st_shndx"]
        for pointer in table.iter_relocations()
        if (function := _RECORDS[record].get(pointer["r_offset"] - place["st_value"]))
    }
