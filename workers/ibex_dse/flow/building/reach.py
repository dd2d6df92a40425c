"""The code and data of a linked program that its measured function cannot reach.

The linker discards whole sections, and assembly often keeps many functions or tables in one. So an upload's
sections are cut into pieces at their labels, and references are followed from piece to piece.
"""

import re
import struct
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from ibex_dse.domain.values import Frozen
from ibex_dse.flow.simulation.memory_map import Span
from ibex_dse.flow.simulation.program import PHASE_PREFIX

# A long name of a section has a line to itself.
_MAP_ENTRY = re.compile(r"^ (\.\S+|COMMON)\s+0x([0-9a-f]+) +0x([0-9a-f]+) (.+)$", re.MULTILINE)
_ALWAYS_REACHED = (".init_array", ".tdata", ".tbss")
_NO_REFERENCE = (0, 43, 51)  # the relocations NONE, ALIGN and RELAX
_SECTION_SYMBOL = 3
_PADDING = (0x0000, 0x0001, 0x00000013)


class Piece(Frozen):
    name: str
    kind: Literal["code", "data"]
    span: Span
    refers: tuple[int, ...]
    """The starts of the pieces that it names, or runs on into."""
    padding: int = 0
    """Bytes before it that belong to nothing."""

    @property
    def with_padding(self) -> Span:
        return Span(self.span.start - self.padding, self.span.size + self.padding)


class _Symbol(NamedTuple):
    address: int
    size: int
    name: str
    is_section: bool


class InputSection(NamedTuple):
    span: Span
    name: str
    object: str


def read_map(path: Path) -> list[InputSection]:
    """Where the linker put each section of each object, in order."""
    placed = path.read_text(errors="replace").partition("Linker script and memory map")[2]
    found = (
        InputSection(Span(int(start, 16), int(size, 16)), name, owner)
        for name, start, size, owner in _MAP_ENTRY.findall(placed)
    )
    return sorted(each for each in found if each.span.size and not each.name.startswith(".debug"))


def unreached(
    elf_path: Path, map_path: Path, functions: Sequence[str], is_own: Callable[[str], bool]
) -> list[Piece]:
    """In order. The file was linked with `--emit-relocs`, and `is_own` knows the upload's objects."""
    with elf_path.open("rb") as stream:
        elf = ELFFile(stream)
        symbols = _symbols(elf)
        pieces = list(_pieces(elf, read_map(map_path), sorted(symbols), is_own))
        starts = [piece.span.start for piece in pieces]

        def start_of(address: int) -> int | None:
            index = bisect_right(starts, address) - 1
            return starts[index] if index >= 0 and pieces[index].span.holds(address) else None

        refers = {piece.span.start: set(piece.refers) for piece in pieces}
        roots = {start_of(each.address) for each in symbols if each.name in functions}
        for section, place, target in _references(elf, symbols):
            if (to := start_of(target)) is None:
                continue
            if section in _ALWAYS_REACHED:
                roots.add(to)
            elif (origin := start_of(place)) is not None:
                refers[origin].add(to)
    pieces = [each.model_copy(update={"refers": tuple(sorted(refers[each.span.start]))}) for each in pieces]
    reached = closure(pieces, (root for root in roots if root is not None))
    return [piece for piece in pieces if piece.span.start not in reached]


def closure(pieces: Sequence[Piece], starts: Iterable[int]) -> set[int]:
    """The starts of those of `pieces` that these lead to, their own included."""
    refers = {piece.span.start: piece.refers for piece in pieces}
    reached: set[int] = set()
    pending = list(starts)
    while pending:
        if (start := pending.pop()) in refers and start not in reached:
            reached.add(start)
            pending += refers[start]
    return reached


def _symbols(elf: ELFFile) -> list[_Symbol]:
    """By index. Unpacked here, since pyelftools takes seconds over the local labels of a large program."""
    table = next(elf.iter_sections("SHT_SYMTAB"))
    names = elf.get_section(table["sh_link"]).data()
    entries = struct.iter_unpack("<IIIBBH", table.data())
    return [
        _Symbol(
            address,
            size,
            names[at : names.index(0, at)].decode(errors="replace"),
            info & 15 == _SECTION_SYMBOL,
        )
        for at, address, size, info, _, _ in entries
    ]


def _references(elf: ELFFile, symbols: Sequence[_Symbol]) -> Iterator[tuple[str, int, int]]:
    """The section, the address and the target of each. A pointer past a table's end is to that table."""
    for table in elf.iter_sections("SHT_RELA"):
        section = elf.get_section(table["sh_info"])
        if not section["sh_flags"] & SH_FLAGS.SHF_ALLOC:
            continue
        for place, info, addend in struct.iter_unpack("<IIi", table.data()):
            symbol = symbols[info >> 8]
            if info & 0xFF not in _NO_REFERENCE:
                yield section.name, place, symbol.address + (addend if symbol.is_section else 0)


def _pieces(
    elf: ELFFile, inputs: Sequence[InputSection], symbols: Sequence[_Symbol], is_own: Callable[[str], bool]
) -> Iterator[Piece]:
    addresses = [symbol.address for symbol in symbols]
    sections = (each for each in elf.iter_sections() if each["sh_flags"] & SH_FLAGS.SHF_ALLOC)
    for section in sorted(sections, key=lambda each: each["sh_addr"]):
        if section.name in (".runtime", *_ALWAYS_REACHED):
            continue
        whole = Span(section["sh_addr"], section["sh_size"])
        code = section.data() if section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR else None
        inside = [
            each for each in inputs if whole.holds(each.span.start) and not each.name.startswith(".tbss")
        ]
        # The map gives a section of merged strings the size that it had before.
        limits = [each.span.start for each in inside[1:]] + [whole.end]
        end = inside[0].span.start if inside else 0
        for part, limit in zip(inside, limits, strict=False):
            padding, start, end = part.span.start - end, part.span.start, min(part.span.end, limit)
            within = symbols[bisect_left(addresses, start) : bisect_left(addresses, end)]
            labels = [each for each in within if _is_label(each)]
            cuts = _cuts(labels, start, end) if is_own(part.object) else [start, end]
            names = {label.address: label.name for label in labels}
            tables = _tables(within)
            for low, high in pairwise(cuts):
                body = code[low - whole.start : high - whole.start] if code else b""
                runs_on = high < end and low not in tables and _runs_on(body)
                if low < high:
                    yield Piece(
                        name=names.get(low, part.name),
                        kind="code" if code else "data",
                        span=Span(low, high - low),
                        refers=(high,) if runs_on else (),
                        padding=padding if low == start else 0,
                    )


def _is_label(symbol: _Symbol) -> bool:
    return bool(symbol.name) and not symbol.name.startswith(("$", ".L", PHASE_PREFIX))


def _tables(symbols: Sequence[_Symbol]) -> set[int]:
    """The labels that stand on data among the code. The assembler marks data `$d`, and code `$x`."""
    marks = {symbol.address: symbol.name == "$d" for symbol in symbols if symbol.name.startswith("$")}
    found, in_data = set(), False
    for symbol in symbols:
        in_data = marks.get(symbol.address, in_data)
        if in_data:
            found.add(symbol.address)
    return found


def _cuts(labels: Sequence[_Symbol], start: int, end: int) -> list[int]:
    """At each label, but never inside a function or a table that states its size."""
    cuts, covered = {start, end}, start
    for label in labels:
        if label.address >= covered:
            cuts.add(label.address)
        covered = max(covered, label.address + label.size)
    return sorted(cuts)


def _runs_on(code: bytes) -> bool:
    """Whether its last instruction, padding aside, lets the core go on to whatever follows."""
    last, offset = None, 0
    while offset < len(code):
        size = 4 if code[offset] & 3 == 3 else 2
        word = int.from_bytes(code[offset : offset + size], "little")
        last = last if word in _PADDING else word
        offset += size
    if last is None:
        return bool(code)
    jumps = last & 0xFFF in (0x06F, 0x067) or last == 0x30200073  # jal and jalr without a link; mret
    compressed_jumps = last & 0xE003 == 0xA001 or last & 0xF07F == 0x8002  # c.j; c.jr
    return not (jumps or compressed_jumps)
