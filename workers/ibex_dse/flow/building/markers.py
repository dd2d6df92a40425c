"""Finds work that the compiler has moved across the markers of a region.

A marker orders memory and nothing else, so work in registers may land on its other side. Here each
instruction's place in the control flow is compared with its line in the source.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from ibex_dse.domain.values import Frozen
from ibex_dse.flow.simulation.program import Program
from ibex_dse.flow.simulation.source_lines import Frame

Kind = Literal["begin", "end", "unknown"]
Position = tuple[Frame, ...]
Locate = Callable[[Sequence[int]], Mapping[int, Position]]

SLIP_INSTRUCTIONS = 3
"""The last steps of a result usually follow the marker, and so small a slip is accepted."""

_MARKER = re.compile(r"csrr([wsc])(i?) \w+,(mcountinhibit|mcycle),(\w+)")
_TRIGGERS: dict[str, Kind] = {"start_trigger": "begin", "stop_trigger": "end"}
_TARGET = re.compile(r"[ ,]([0-9a-f]+) <[^>]*>$")
_JUMP = re.compile(r"(c\.j|c\.jr) |jalr? zero,")
_CALL = re.compile(r"c\.jalr? |jalr? ra,")
_BRANCH = re.compile(r"(c\.)?b(eq|ne|lt|ge)[uz]? ")
_RETURN = re.compile(r"c\.jr ra|jalr zero,0\(ra\)")
# Constants, copies, the frame and the flow of control are the compiler's to place.
_NO_WORK = re.compile(
    r"(c\.)?(lui|auipc|li|mv|nop|addi16sp|addi4spn|lwsp|swsp|jal)\b|csr|addi \w+,(zero|sp),|addi \w+,\w+,0$"
    r"|addi .* # |(c\.)?addi? sp,|[ls]w \w+,-?\d+\(sp\)"
)


class Stray(Frozen):
    address: int
    line: str
    """`file:line`, in the function that has the markers."""
    moved: Literal["out", "in"]
    is_call: bool
    certain: bool
    """Otherwise it may be a copy, made for a path on which the markers are skipped."""


@dataclass(frozen=True)
class Findings:
    strays: list[Stray]
    doubtful: list[int]
    """Regions, by address, whose lines say nothing: one line has both markers, or hardly any work is left."""


def find_strays(program: Program, listing: Mapping[int, str], locate: Locate) -> Findings:
    found = Findings([], [])
    if _TRIGGERS.keys() - program.addresses.keys() and not any(map(_MARKER.match, listing.values())):
        return found
    functions: dict[int, dict[int, str]] = defaultdict(dict)
    for address, text in listing.items():
        if symbol := program.symbol_at(address):
            functions[symbol.span.start][address] = text
    wrappers = {
        program.addresses[name]: kind for name, kind in _TRIGGERS.items() if name in program.addresses
    }
    for start, code in functions.items():
        kinds = list(_markers(code, {}).values())
        if kinds and ("begin", "end") not in pairwise(kinds):
            wrappers[start] = kinds[-1]
    for code in functions.values():
        markers = _markers(code, wrappers)
        if {"begin", "end"} <= set(markers.values()):
            _Function(code, markers, locate(list(code))).examine(found)
    return found


def _target(text: str) -> int | None:
    return int(match[1], 16) if (match := _TARGET.search(text)) else None


def _markers(code: Mapping[int, str], wrappers: Mapping[int, Kind]) -> dict[int, Kind]:
    markers: dict[int, Kind] = {}
    constants: dict[str, int] = {"zero": 0}
    for address, text in code.items():
        name, _, operands = text.partition(" ")
        if (_CALL.match(text) or _JUMP.match(text)) and (target := _target(text) or 0) in wrappers:
            markers[address] = wrappers[target]
        elif match := _MARKER.match(text):
            operation, immediate, register, operand = match.groups()
            if kind := _kind(operation, register, int(operand, 0) if immediate else constants.get(operand)):
                markers[address] = kind
        elif match := re.fullmatch(r"(?:c\.li (\w+)|addi (\w+),zero),(-?\d+)", text):
            constants[match[1] or match[2]] = int(match[3])
        elif not (
            _BRANCH.match(text) or re.fullmatch(r"(c\.)?s[bhw](sp)?", name) or operands.startswith("zero")
        ):
            constants.pop(operands.partition(",")[0], None)
    return markers


def _kind(operation: str, register: str, value: int | None) -> Kind | None:
    """What hw/sim/instruction.h makes of the same instruction."""
    if register == "mcycle":
        return "begin" if operation == "w" else None
    if value is None:
        return "unknown"
    if operation == "w":
        return "end" if value & 1 else "begin"
    return None if not value & 1 and value != 2 else "end" if operation == "s" else "begin"


@dataclass(frozen=True)
class _Function:
    code: Mapping[int, str]
    markers: Mapping[int, Kind]
    positions: Mapping[int, Position]

    def examine(self, found: Findings) -> None:
        copies = defaultdict(list)
        for address in self.markers:
            copies[self.positions[address]].append(address)
        for begin, addresses in copies.items():
            begins = [address for address in addresses if self.markers[address] == "begin"]
            inside, exits = self._after(begins)
            ends = {self.positions[address] for address in exits if self.markers.get(address) == "end"}
            if (
                not (begin and begin[-1].line)
                or not ends
                or any(self.markers.get(address) == "unknown" for address in exits)
            ):
                continue
            work = list(filter(self._is_work, inside))
            if begin in ends or (len(work) <= SLIP_INSTRUCTIONS and not any(map(self._is_call, work))):
                found.doubtful.append(begins[0])
            closed = len(ends) == 1 and all(self.markers.get(address) == "end" for address in exits)
            found.strays.extend(self._strays(begin, min(ends), inside, closed=closed))

    def _after(self, begins: Sequence[int]) -> tuple[set[int], set[int]]:
        """What runs from these markers on, and the markers and returns at which that stops."""
        following = dict(zip(self.code, list(self.code)[1:], strict=False))
        inside: set[int] = set()
        exits: set[int] = set()
        pending = [following[address] for address in begins if address in following]
        while pending:
            if (address := pending.pop()) in inside:
                continue
            text, target = self.code[address], _target(self.code[address])
            jumps = bool(_JUMP.match(text))
            if (
                address in self.markers
                or _RETURN.match(text)
                or (jumps and target and target not in self.code)
            ):
                exits.add(address)
                continue
            inside.add(address)
            if jumps and target is None:
                # A table of jumps may lead anywhere.
                return self.code.keys() - self.markers.keys(), set(self.markers)
            if target in self.code and (jumps or _BRANCH.match(text)):
                pending.append(target or 0)
            if not jumps and address in following:
                pending.append(following[address])
        return inside, exits

    def _is_call(self, address: int) -> bool:
        text = self.code[address]
        leaves = _JUMP.match(text) and (_target(text) or address) not in self.code
        return bool(_CALL.match(text) or leaves) and "<__riscv_" not in text

    def _is_work(self, address: int) -> bool:
        text = self.code[address]
        plain = not (_NO_WORK.match(text) or _JUMP.match(text) or _BRANCH.match(text))
        return address not in self.markers and (plain or self._is_call(address))

    def _strays(self, begin: Position, end: Position, inside: set[int], *, closed: bool) -> Iterator[Stray]:
        """`closed`: every path from the beginning comes to this end, so no other line belongs inside."""
        depth = next((index for index, (a, b) in enumerate(zip(begin, end, strict=False)) if a != b), None)
        if depth is None or begin[depth].file != end[depth].file or begin[depth].line > end[depth].line:
            return
        first, last = begin[depth], end[depth]
        placed = {
            address: position
            for address, position in self.positions.items()
            if self._is_work(address)
            and position[:depth] == begin[:depth]
            and len(position) > depth
            and position[depth].file == first.file
            and position[depth].line not in (0, first.line, last.line)
        }
        within = Counter(position for address, position in placed.items() if address in inside)
        without = Counter(position for address, position in placed.items() if address not in inside)
        for address, position in placed.items():
            belongs = first.line < position[depth].line < last.line
            if belongs != (address in inside) and (belongs or closed):
                wrong, right = (without, within) if belongs else (within, without)
                yield Stray(
                    address=address,
                    line=f"{position[depth].file}:{position[depth].line}",
                    moved="out" if belongs else "in",
                    is_call=self._is_call(address),
                    certain=not right[position] or wrong[position] % right[position] != 0,
                )
