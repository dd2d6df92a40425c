"""A relocatable ELF file: its code, symbols and references, and the same file with shorter code."""

import struct
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from io import BytesIO
from typing import NamedTuple

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.enums import ENUM_ST_INFO_BIND, ENUM_ST_INFO_TYPE

# RISC-V's relocations.
JAL = 17
BRANCHES = (16, JAL, 44, 45)
CALLS = (18, 19)
PCREL_LOW = (24, 25)
ALIGN, RELAX = 43, 51

_SYMBOL, _RELOCATION = struct.Struct("<IIIBBH"), struct.Struct("<IIi")
_SIZE_IN_HEADER = 20


class Symbol(NamedTuple):
    name: str
    value: int
    size: int
    section: int
    is_function: bool
    is_global: bool
    is_weak: bool


class Relocation(NamedTuple):
    offset: int
    kind: int
    symbol: int
    addend: int


@dataclass(eq=False)
class Section:
    index: int
    name: str
    is_code: bool
    is_loaded: bool
    data: bytes
    """Only of code."""
    relocations: list[Relocation] = field(default_factory=list)


class NewCode(NamedTuple):
    data: bytes
    old_offsets: list[int]
    new_offsets: list[int]
    """Where each instruction was, and where it or its successor is now. The section's end comes last."""

    def moved(self, offset: int) -> int:
        index = max(bisect_right(self.old_offsets, offset) - 1, 0)
        return offset + self.new_offsets[index] - self.old_offsets[index]


class ObjectFile:
    def __init__(self, name: str, content: bytes) -> None:
        self.name, self._content = name, content
        elf = ELFFile(BytesIO(content))
        self._headers_at, self._header_size = elf["e_shoff"], elf["e_shentsize"]
        self._headers = list(elf.iter_sections())
        self.sections: list[Section] = []
        self.symbols: list[Symbol] = []
        for index, each in enumerate(self._headers):
            is_loaded = bool(each["sh_flags"] & SH_FLAGS.SHF_ALLOC)
            is_code = is_loaded and bool(each["sh_flags"] & SH_FLAGS.SHF_EXECINSTR)
            self.sections.append(
                Section(index, each.name, is_code, is_loaded, each.data() if is_code else b"")
            )
        for each in self._headers:
            if each["sh_type"] == "SHT_SYMTAB":
                self.symbols = _symbols(each.data(), self._headers[each["sh_link"]].data())
            elif each["sh_type"] == "SHT_RELA":
                self.sections[each["sh_info"]].relocations = [
                    Relocation(offset, info & 0xFF, info >> 8, addend)
                    for offset, info, addend in _RELOCATION.iter_unpack(each.data())
                ]

    @property
    def is_hand_written(self) -> bool:
        return self.name.endswith((".S.o", ".s.o"))

    def with_code(self, changes: Mapping[int, NewCode]) -> bytes:
        """`changes` are by section. Code only shrinks, so all else stays where it is in the file."""
        content = bytearray(self._content)
        for index, header in enumerate(self._headers):
            start = header["sh_offset"]
            if code := changes.get(index):
                content[start : start + len(code.data)] = code.data
                size_at = self._headers_at + index * self._header_size + _SIZE_IN_HEADER
                struct.pack_into("<I", content, size_at, len(code.data))
            elif header["sh_type"] == "SHT_SYMTAB":
                self._move_symbols(content, start, changes)
            elif header["sh_type"] == "SHT_RELA":
                self._move_relocations(content, start, self.sections[header["sh_info"]], changes)
        return bytes(content)

    def _move_symbols(self, content: bytearray, start: int, changes: Mapping[int, NewCode]) -> None:
        for number, symbol in enumerate(self.symbols):
            if code := changes.get(symbol.section):
                value = code.moved(symbol.value)
                size = code.moved(symbol.value + symbol.size) - value
                struct.pack_into("<II", content, start + number * _SYMBOL.size + 4, value, size)

    def _move_relocations(
        self, content: bytearray, start: int, section: Section, changes: Mapping[int, NewCode]
    ) -> None:
        own = changes.get(section.index)
        for number, (offset, kind, index, addend) in enumerate(section.relocations):
            symbol = self.symbols[index]
            # The addend of a low part belongs to the target of its high part.
            if addend and kind not in PCREL_LOW and (target := changes.get(symbol.section)):
                addend = target.moved(symbol.value + addend) - target.moved(symbol.value)
            offset = own.moved(offset) if own else offset
            _RELOCATION.pack_into(
                content, start + number * _RELOCATION.size, offset, index << 8 | kind, addend
            )


def _symbols(table: bytes, names: bytes) -> list[Symbol]:
    """Unpacked here, since pyelftools takes seconds over the local labels of a large program."""
    return [
        Symbol(
            name=names[at : names.index(0, at)].decode(errors="replace"),
            value=value,
            size=size,
            section=section,
            is_function=info & 15 == ENUM_ST_INFO_TYPE["STT_FUNC"],
            is_global=info >> 4 != ENUM_ST_INFO_BIND["STB_LOCAL"],
            is_weak=info >> 4 == ENUM_ST_INFO_BIND["STB_WEAK"],
        )
        for at, value, size, info, _, section in _SYMBOL.iter_unpack(table)
    ]
