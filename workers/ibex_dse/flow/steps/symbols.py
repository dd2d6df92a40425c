"""Hashes each function and table of a build, so that a device counts the ones that its calls share once."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from ibex_dse.domain.steps.symbols import SymbolsResult, SymbolsSpec
from ibex_dse.domain.values import digest
from ibex_dse.flow.simulation.listing import LISTING, read_listing
from ibex_dse.flow.simulation.memory_map import RAM
from ibex_dse.flow.simulation.program import ELF, Program, Symbol, read_program
from ibex_dse.flow.step import Context, StepDefinition

# objdump gives the target of a jump as `100412 <name>`, and any other address in a comment.
_JUMP = re.compile(r"(?P<before>.*[ ,])(?P<address>[0-9a-f]+) <.*>")
_ADDRESS = re.compile(r"(?P<before>[^#]*?)(,-?\d+)?(?P<base>\(\w+\))? # (?P<address>[0-9a-f]+) <.*>")
_UPPER = re.compile(r"(?P<before>(lui|auipc) \w+),0x(?P<page>[0-9a-f]+)")
_PAGE_BITS = 12
_UNNAMED_BYTES = 16
_HASH_DIGITS = 16


@dataclass
class _Content:
    lines: list[str] = field(default_factory=list)
    refers: set[str] = field(default_factory=set)


def run(spec: SymbolsSpec, context: Context) -> SymbolsResult:
    folder = context.needs["compile"].folder
    program = read_program(folder / ELF)
    listing = read_listing(folder / LISTING) if (folder / LISTING).exists() else {}
    contents: dict[str, _Content] = defaultdict(_Content)
    for symbol in program.symbols:
        content, span = contents[symbol.name], symbol.span
        if symbol.executable and span.start in listing:
            lines = (listing[address] for address in range(span.start, span.end, 2) if address in listing)
            content.lines += (_without_addresses(program, symbol, line, content.refers) for line in lines)
        else:
            content.lines.append(f"{span.size} {_bytes_at(program, span.start, span.size)}")
    own = {name: digest(content.lines) for name, content in contents.items()}
    return SymbolsResult(
        hashes={
            name: digest({each: own[each] for each in _reached(contents, name)})[:_HASH_DIGITS]
            for name in contents
        },
        whole=digest([(address, data.hex()) for address, data in program.image])[:_HASH_DIGITS],
    )


def _without_addresses(program: Program, owner: Symbol, line: str, refers: set[str]) -> str:
    """An instruction with the name of what it refers to, in place of where that lies."""
    if upper := _UPPER.fullmatch(line):
        is_address = line.startswith("auipc") or RAM.holds(int(upper["page"], 16) << _PAGE_BITS)
        return upper["before"] if is_address else line
    match = _ADDRESS.fullmatch(line) or _JUMP.fullmatch(line)
    if match is None or not RAM.holds(address := int(match["address"], 16)):
        return line.partition(" #")[0]
    instruction = match["before"] + (match.groupdict().get("base") or "")
    target = owner if owner.span.holds(address) else program.symbol_at(address)
    if target is None:
        return f"{instruction} {_bytes_at(program, address, _UNNAMED_BYTES) or address}"
    refers.add(target.name)
    return f"{instruction} {target.name}+{address - target.span.start}"


def _bytes_at(program: Program, address: int, size: int) -> str:
    """Empty for variables that start at zero."""
    for start, data in program.image:
        if start <= address < start + len(data):
            return data[address - start : address - start + size].hex()
    return ""


def _reached(contents: dict[str, _Content], name: str) -> set[str]:
    reached, pending = {name}, [name]
    while pending:
        new = contents[pending.pop()].refers - reached
        reached |= new
        pending += new
    return reached


STEP = StepDefinition(SymbolsSpec, SymbolsResult, run)
