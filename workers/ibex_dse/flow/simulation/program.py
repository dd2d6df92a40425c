"""A firmware ELF file, as far as the simulator and the profile need it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from ibex_dse.domain.errors import StepError
from ibex_dse.flow.simulation.labels import Label, functions_among
from ibex_dse.flow.simulation.memory_map import RAM, Span

ELF = "firmware.elf"
_MAX_SYMBOLS = 100_000
PHASE_PREFIX = "dse_phase."


class ProgramError(StepError):
    """The file is not a program that this system can run."""


@dataclass(frozen=True)
class Section:
    name: str
    span: Span
    executable: bool
    writable: bool


@dataclass(frozen=True)
class Symbol:
    name: str
    span: Span
    executable: bool


@dataclass(frozen=True)
class Program:
    image: tuple[tuple[int, bytes], ...]
    sections: tuple[Section, ...]
    addresses: dict[str, int]
    symbols: tuple[Symbol, ...]
    """Functions and data objects by address, one for each address."""
    phases: dict[int, str]

    @cached_property
    def stretches(self) -> tuple[tuple[int, Symbol | None], ...]:
        """Each address where another symbol, or none, takes over. A function may enclose another."""
        starting = {symbol.span.start: symbol for symbol in self.symbols}
        begun: list[Symbol] = []
        stretches: list[tuple[int, Symbol | None]] = [(0, None)]
        for address in sorted({*starting, *(symbol.span.end for symbol in self.symbols)}):
            if address in starting:
                begun.append(starting[address])
            while begun and begun[-1].span.end <= address:
                begun.pop()
            if (holder := begun[-1] if begun else None) is not stretches[-1][1]:
                stretches.append((address, holder))
        return tuple(stretches)

    def symbol_at(self, address: int) -> Symbol | None:
        return self.stretches[bisect_right(self.stretches, address, key=lambda stretch: stretch[0]) - 1][1]

    def locate(self, address: int) -> str:
        """An address as people read it: `0x00100412 (memcpy+0x6)`."""
        symbol = self.symbol_at(address)
        if symbol is None:
            return f"{address:#010x}"
        offset = address - symbol.span.start
        return f"{address:#010x} ({symbol.name}{f'+{offset:#x}' if offset else ''})"


def read_program(path: Path) -> Program:
    try:
        with path.open("rb") as stream:
            elf = ELFFile(stream)
            if elf.elfclass != 32 or elf["e_machine"] != "EM_RISCV" or elf["e_type"] != "ET_EXEC":
                raise ProgramError(f"{path.name} is not a 32-bit RISC-V executable")
            table = elf.get_section_by_name(".symtab")
            if isinstance(table, SymbolTableSection) and table.num_symbols() > _MAX_SYMBOLS:
                raise ProgramError(f"{path.name} has more than {_MAX_SYMBOLS:,} symbols")
            sections = _sections(elf)
            addresses, symbols, phases = _symbols(elf, sections)
            return Program(_image(elf, sections), tuple(sections.values()), addresses, symbols, phases)
    except ELFError as error:
        raise ProgramError(f"{path.name} is not a readable ELF file: {error}") from error


def _sections(elf: ELFFile) -> dict[int, Section]:
    return {
        index: Section(
            section.name,
            Span(section["sh_addr"], section["sh_size"]),
            executable=bool(section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR),
            writable=bool(section["sh_flags"] & SH_FLAGS.SHF_WRITE),
        )
        for index, section in enumerate(elf.iter_sections())
        if section["sh_flags"] & SH_FLAGS.SHF_ALLOC and section["sh_size"]
    }


def _image(elf: ELFFile, sections: dict[int, Section]) -> tuple[tuple[int, bytes], ...]:
    """Sections at their load addresses. Whole segments would bring the file's own headers with them."""
    image = []
    for index in sections:
        section = elf.get_section(index)
        if section["sh_type"] == "SHT_NOBITS":
            continue
        if section.compressed:
            raise ProgramError(f"section {section.name} is compressed")
        address = section["sh_addr"]
        for segment in elf.iter_segments("PT_LOAD"):
            if segment.section_in_segment(section):
                address += segment["p_paddr"] - segment["p_vaddr"]
                break
        if not RAM.holds(address) or address + section["sh_size"] > RAM.end:
            raise ProgramError(
                f"section {section.name} at {address:#x} lies outside the RAM, "
                f"{RAM.start:#x} to {RAM.end - 1:#x}"
            )
        image.append((address, section.data()))
    return tuple(image)


def _symbols(
    elf: ELFFile, sections: dict[int, Section]
) -> tuple[dict[str, int], tuple[Symbol, ...], dict[int, str]]:
    table = elf.get_section_by_name(".symtab")
    addresses: dict[str, int] = {}
    found: dict[int, Symbol] = {}
    unsized: dict[int, Label] = {}
    phases: dict[int, str] = {}
    for entry in table.iter_symbols() if isinstance(table, SymbolTableSection) else ():
        name, address, kind = entry.name, entry["st_value"], entry["st_info"]["type"]
        section = sections.get(entry["st_shndx"])
        if not name or name.startswith("$") or kind in ("STT_FILE", "STT_TLS"):
            continue
        if name.startswith(PHASE_PREFIX):
            # The table is in source order, so of two labels at one address the later one holds.
            phases[address] = name.removeprefix(PHASE_PREFIX).rpartition(".")[0]
            continue
        addresses[name] = address
        if section and entry["st_size"]:
            # Of a library routine's aliases, the shortest is the one that people know.
            if address not in found or len(name) < len(found[address].name):
                found[address] = Symbol(name, Span(address, entry["st_size"]), section.executable)
        elif section and section.executable and section.span.holds(address):
            declared = kind != "STT_NOTYPE" or entry["st_info"]["bind"] != "STB_LOCAL"
            if address not in unsized or (declared and not unsized[address].declared):
                unsized[address] = Label(name, address, section.span.end, declared)
    return addresses, _with_labels(found, unsized, _code(elf, sections, sorted({*found, *unsized}))), phases


def _code(elf: ELFFile, sections: dict[int, Section], starts: list[int]) -> Iterator[tuple[int, bytes]]:
    """The executable sections, cut at every symbol, since data between functions is no instruction."""
    for index, section in sections.items():
        span = section.span
        if section.executable and RAM.holds(span.start) and span.end <= RAM.end:
            data = elf.get_section(index).data()
            inside = starts[bisect_right(starts, span.start) : bisect_left(starts, span.end)]
            for start, end in pairwise([span.start, *inside, span.end]):
                yield start, data[start - span.start : end - span.start]


def _with_labels(
    sized: dict[int, Symbol], unsized: dict[int, Label], code: Iterator[tuple[int, bytes]]
) -> tuple[Symbol, ...]:
    """Assembly without `.size`: a function's label stands for the code up to the next function."""
    covered = bytearray(RAM.size)
    for span in (symbol.span for symbol in sized.values() if RAM.holds(symbol.span.start)):
        size = min(span.end, RAM.end) - span.start
        covered[span.start - RAM.start : span.start - RAM.start + size] = b"\1" * size
    outside = {at: label for at, label in unsized.items() if RAM.holds(at) and not covered[at - RAM.start]}
    labels = [
        replace(outside[start], end=min(following, outside[start].end))
        for start, following in pairwise([*sorted([*sized, *outside]), RAM.end])
        if start in outside
    ]
    # Decoding takes time, and compiled code has no need of it.
    if not all(label.declared for label in labels):
        labels = functions_among(labels, code)
    functions = (
        Symbol(each.name, Span(each.start, each.end - each.start), executable=True) for each in labels
    )
    return tuple(sorted([*sized.values(), *functions], key=lambda symbol: symbol.span.start))
