"""A program's own code, cut into blocks: runs of instructions that are entered only at their start."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from ibex_dse.flow.rewriting.decoding import UNKNOWN, Decoder, Meaning, size_of, skips_one_word
from ibex_dse.flow.rewriting.objects import (
    ALIGN,
    BRANCHES,
    CALLS,
    JAL,
    PCREL_LOW,
    RELAX,
    ObjectFile,
    Relocation,
    Section,
    Symbol,
)


class Place(NamedTuple):
    section: Section
    offset: int


class Instruction(NamedTuple):
    offset: int
    code: bytes
    meaning: Meaning
    is_open: bool = False
    """The linker has yet to fill in its bits, or may drop it."""
    targets: tuple[Place, ...] = ()
    """Where a jump or a branch may go in the program's own code."""
    may_leave: bool = False
    """Or it may go to code of a library."""
    is_data: bool = False

    @property
    def is_direct(self) -> bool:
        return bool(self.targets) or self.may_leave


@dataclass(eq=False)
class Block:
    file: ObjectFile
    place: Place
    instructions: list[Instruction]
    following: "Block | None" = None
    """The next in its section."""


@dataclass
class Code:
    blocks: dict[Place, Block] = field(default_factory=dict)
    entries: set[Place] = field(default_factory=set)
    """What code that we do not see, or an indirect call, may reach by its name or its address."""
    taken: set[Place] = field(default_factory=set)
    """Those whose address something holds."""
    return_points: set[Place] = field(default_factory=set)
    """Those that assembly might put into `ra`."""
    pinned: set[Section] = field(default_factory=set)
    """Sections that may count on their own layout, and so must stay as they are."""

    def is_rewritable(self, block: Block) -> bool:
        section = block.place.section
        return section.name.startswith(".text") and section not in self.pinned


def read_code(files: Sequence[ObjectFile], decoder: Decoder) -> Code:
    return _Reader(files, decoder).code


class _Reader:
    def __init__(self, files: Sequence[ObjectFile], decoder: Decoder) -> None:
        self.code, self._decoder = Code(), decoder
        self._definitions: dict[str, list[tuple[ObjectFile, Symbol]]] = defaultdict(list)
        self._data_marks: dict[Section, dict[int, bool]] = defaultdict(dict)
        self._functions: set[Place] = set()
        self._jumps_past_labels = False
        for file in files:
            self._note_symbols(file)
        listed = {
            section: (file, list(self._instructions(file, section)))
            for file in files
            for section in file.sections
            if section.is_code and section.data
        }
        data = {
            Place(section, offset)
            for section, (_, instructions) in listed.items()
            for each in instructions
            if each.is_data
            for offset in range(each.offset, each.offset + len(each.code) + 1)
        }
        ends = {Place(section, len(section.data)) for section in listed}
        for file in files:
            self._note_addresses(file, data, ends)
        jumped_to = {
            target for _, instructions in listed.values() for each in instructions for target in each.targets
        }
        starts = self.code.entries | jumped_to
        for section, (file, instructions) in listed.items():
            self._cut(file, section, instructions, starts, jumped_to)
        if self._jumps_past_labels:
            # Such as a return that skips a part of its caller, which may be any assembly.
            self.code.pinned |= {section for section, (file, _) in listed.items() if file.is_hand_written}
        # A jump into the middle of an instruction.
        self.code.pinned |= {each.section for each in starts - self.code.blocks.keys() - data - ends}

    def _note_symbols(self, file: ObjectFile) -> None:
        for symbol in file.symbols:
            if not 0 < symbol.section < len(file.sections):
                continue
            place = Place(file.sections[symbol.section], symbol.value)
            if symbol.is_global:
                self._definitions[symbol.name].append((file, symbol))
            if not place.section.is_code:
                continue
            if symbol.name.startswith(("$d", "$x")):
                self._data_marks[place.section][symbol.value] = symbol.name.startswith("$d")
            elif symbol.is_global or symbol.is_function:
                self._functions.add(place)
                self.code.entries.add(place)

    def _resolve(self, file: ObjectFile, relocation: Relocation) -> tuple[list[Place], bool]:
        """The places in code that it may mean, and whether it may mean a library's instead."""
        symbol = file.symbols[relocation.symbol]
        found = self._definitions[symbol.name] if symbol.is_global else [(file, symbol)]
        strong = [each for each in found if not each[1].is_weak]
        places = []
        for owner, each in strong or found:
            if 0 < each.section < len(owner.sections) and owner.sections[each.section].is_code:
                places.append(Place(owner.sections[each.section], each.value + relocation.addend))
                if relocation.addend and (owner, each) != (file, symbol):
                    self.code.pinned.add(places[-1].section)
        return places, not (strong and places)

    def _note_addresses(self, file: ObjectFile, data: set[Place], ends: set[Place]) -> None:
        for section in (each for each in file.sections if each.is_loaded):
            for relocation in section.relocations:
                if relocation.kind in (*BRANCHES, *CALLS, *PCREL_LOW, ALIGN, RELAX):
                    continue
                for place in self._resolve(file, relocation)[0]:
                    self.code.entries.add(place)
                    self.code.taken.add(place)
                    if place in ends or (place in data and Place(place.section, place.offset + 1) in data):
                        continue
                    # A compiler does no arithmetic on a function's address, or on a case's in a table.
                    if section.is_code and (file.is_hand_written or place not in self._functions):
                        self.code.pinned.add(place.section)
                    if file.is_hand_written or (section.is_code and place not in self._functions):
                        self.code.return_points.add(place)

    def _instructions(self, file: ObjectFile, section: Section) -> Iterator[Instruction]:
        relocations = {each.offset: each for each in section.relocations if each.kind != RELAX}
        marks = {0: False} | self._data_marks[section]
        for start, end in pairwise(sorted({*marks, len(section.data)})):
            if marks[start]:
                yield Instruction(start, section.data[start:end], UNKNOWN, is_open=True, is_data=True)
                continue
            offset = start
            while offset < end:
                instruction = self._instruction(file, section, offset, relocations)
                offset += len(instruction.code)
                yield instruction
            if offset > end:
                self.code.pinned.add(section)

    def _instruction(
        self, file: ObjectFile, section: Section, offset: int, relocations: Mapping[int, Relocation]
    ) -> Instruction:
        relocation = relocations.get(offset)
        code = section.data[offset : offset + size_of(section.data[offset])]
        meaning = self._decoder.meaning(int.from_bytes(code, "little"))
        following = relocations.get(offset + len(code))
        if relocation is None and skips_one_word(code) and following and following.kind == JAL:
            # The assembler's form of a far branch: the opposite one, over a jump.
            return Instruction(offset, code, meaning, True, (Place(section, following.offset + 4),))
        if relocation is None or (relocation.kind == ALIGN and relocation.addend <= 0):
            if meaning.kind in ("branch", "jal", "auipc") or meaning.displacement:
                self.code.pinned.add(section)
                self._jumps_past_labels |= bool(meaning.displacement)
                meaning = UNKNOWN
            return Instruction(offset, code, meaning)
        if relocation.kind == ALIGN:
            padding = section.data[offset : offset + relocation.addend]
            return Instruction(offset, padding, Meaning("fence"), is_open=True)
        if relocation.kind in CALLS:
            code = section.data[offset : offset + 8]
            meaning = Meaning("jal", writes=self._decoder.meaning(int.from_bytes(code[4:], "little")).writes)
        if relocation.kind not in (*BRANCHES, *CALLS):
            kind = "plain" if meaning.kind == "auipc" else meaning.kind
            return Instruction(offset, code, meaning._replace(kind=kind, formula=None), is_open=True)
        targets, may_leave = self._resolve(file, relocation)
        if relocation.kind in CALLS and not meaning.writes:
            # Until it is relaxed, such a jump goes through a register, whose constant is then lost.
            self.code.entries.update(targets)
        return Instruction(offset, code, meaning, True, tuple(targets), may_leave)

    def _cut(
        self,
        file: ObjectFile,
        section: Section,
        instructions: Sequence[Instruction],
        starts: set[Place],
        jumped_to: set[Place],
    ) -> None:
        block: Block | None = None
        is_reached = False
        for each in instructions:
            place = Place(section, each.offset)
            last = block.instructions[-1] if block else None
            if each.is_data and (is_reached or place in jumped_to):
                # Instructions that are written as numbers. Any of them may be a branch.
                self.code.pinned.add(section)
            is_reached = _runs_on(each) and (is_reached or place in starts)
            if (
                block is None
                or last is None
                or last.meaning.kind != "plain"
                or place in starts
                or each.is_data
            ):
                self.code.blocks[place] = new = Block(file, place, [])
                if block:
                    block.following = new
                block = new
            block.instructions.append(each)


def _runs_on(instruction: Instruction) -> bool:
    meaning = instruction.meaning
    return not instruction.is_data and (meaning.kind not in ("jal", "jalr") or bool(meaning.writes))
