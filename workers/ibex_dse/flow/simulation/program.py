"""A firmware ELF file, as far as the simulator and the profile need it."""

from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from ibex_dse.domain.errors import StepError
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

    def symbol_at(self, address: int) -> Symbol | None:
        index = bisect_right(self.symbols, address, key=lambda symbol: symbol.span.start)
        # A sized function may enclose another's entry point, so the nearest start is not enough.
        return next((symbol for symbol in reversed(self.symbols[:index]) if symbol.span.holds(address)), None)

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
    unsized: dict[int, tuple[str, int]] = {}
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
            unsized.setdefault(address, (name, section.span.end))
    return addresses, _with_labels(found, unsized), phases


def _with_labels(sized: dict[int, Symbol], unsized: dict[int, tuple[str, int]]) -> tuple[Symbol, ...]:
    """Assembly without `.size`: a label outside every function stands for the code up to the next symbol."""
    covered = bytearray(RAM.size)
    for span in (symbol.span for symbol in sized.values() if RAM.holds(symbol.span.start)):
        size = min(span.end, RAM.end) - span.start
        covered[span.start - RAM.start : span.start - RAM.start + size] = b"\1" * size
    labels = {at: label for at, label in unsized.items() if RAM.holds(at) and not covered[at - RAM.start]}
    starts = sorted([*sized, *labels])
    symbols = []
    for start, following in zip(starts, [*starts[1:], RAM.end], strict=False):
        if start in labels:
            name, section_end = labels[start]
            symbols.append(Symbol(name, Span(start, min(following, section_end) - start), executable=True))
        else:
            symbols.append(sized[start])
    return tuple(symbols)
