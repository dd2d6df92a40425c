"""Joins the counts of a run, which are by address, to the blocks of the objects."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ibex_dse.flow.rewriting.blocks import Block
from ibex_dse.flow.rewriting.dataflow import Dataflow, Pattern
from ibex_dse.flow.rewriting.program import Program
from ibex_dse.flow.suggesting.job import Job
from ibex_dse.formulas.terms import Wiring

_COVERED = 0.995
"""The share of the cycles in rewritable code that is searched, the hottest blocks first."""

_KINDS = {
    0x03: "loads", 0x23: "stores", 0x63: "branches and jumps", 0x67: "branches and jumps",
    0x6F: "branches and jumps", 0x13: "plain arithmetic", 0x17: "plain arithmetic", 0x33: "plain arithmetic",
    0x37: "plain arithmetic", 0x0F: "system instructions", 0x73: "system instructions",
}  # fmt: skip


@dataclass(eq=False)
class HotBlock:
    flow: Dataflow
    times: int
    addresses: dict[int, int]
    """In the program, by the index of each instruction that the linker leaves as it is."""
    patterns: dict[Wiring, list[Pattern]]


@dataclass(frozen=True)
class Profile:
    cycles: int
    blocks: list[HotBlock]
    spent_on: dict[str, int]
    """All the cycles, the largest part first."""


def read_profile(program: Program, job: Job) -> Profile:
    counts = {address: (cycles, times) for address, _, cycles, times in job.places}
    by_section = defaultdict(list)
    for block in program.code.blocks.values():
        by_section[block.file.name, block.place.section.name].append(block)

    ran: list[tuple[int, int, Block, dict[int, int]]] = []
    is_rewritable: dict[int, bool] = {}
    for linked in job.linked:
        code, blocks = bytes.fromhex(linked.code_hex), by_section[linked.object, linked.section]
        if not blocks:
            continue
        span = range(linked.address, linked.address + len(code), 2)
        is_rewritable |= dict.fromkeys(span, program.code.is_rewritable(blocks[0]))
        for block, offsets in _located(blocks, code) if is_rewritable[linked.address] else ():
            addresses = {index: linked.address + offset for index, offset in offsets.items()}
            if seen := [counts[address] for address in addresses.values() if address in counts]:
                ran.append((sum(cycles for cycles, _ in seen), seen[-1][1], block, addresses))

    hot, left = [], _COVERED * sum(each[0] for each in ran)
    for cycles, times, block, addresses in sorted(ran, key=lambda each: -each[0]):
        if left > 0:
            hot.append(_hot(program.dataflow(block), times, addresses))
        left -= cycles
    spent_on: Counter[str] = Counter()
    for address, word, cycles, _ in job.places:
        spent_on[_kind(word, is_rewritable.get(address), job)] += cycles
    return Profile(spent_on.total(), hot, dict((+spent_on).most_common()))


def _located(blocks: Sequence[Block], code: bytes) -> Iterator[tuple[Block, dict[int, int]]]:
    """The linker changes or drops the instructions that are open, and keeps the others in their order."""
    position = 0
    for block in blocks:
        offsets = {}
        for index, instruction in enumerate(block.instructions):
            if instruction.is_open:
                continue
            while position < len(code) and not code.startswith(instruction.code, position):
                position += 2
            offsets[index] = position
            position += len(instruction.code)
        yield block, offsets


def _hot(flow: Dataflow, times: int, addresses: dict[int, int]) -> HotBlock:
    patterns = defaultdict(list)
    for each in flow.patterns:
        patterns[each.term].append(each)
    return HotBlock(flow, times, addresses, dict(patterns))


def _kind(word: int, is_rewritable: bool | None, job: Job) -> str:
    if is_rewritable is None:
        return "library code, which is not rewritten"
    if not is_rewritable:
        return "code that counts on its own layout, which is not rewritten"
    if any(word & each.mask == each.match for each in job.encodings):
        return "instructions of extensions"
    if word & 0x7F == 0x33 and word >> 25 == 1:
        return "divisions" if word >> 14 & 1 else "multiplications"
    return _KINDS.get(word & 0x7F, "instructions of extensions")
