"""A program's objects, analysed together, and rewritten."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from math import floor

from ibex_dse.flow.rewriting.blocks import Block, read_code
from ibex_dse.flow.rewriting.constants import constants_before
from ibex_dse.flow.rewriting.cover import Cover
from ibex_dse.flow.rewriting.dataflow import Dataflow
from ibex_dse.flow.rewriting.decoding import Decoder
from ibex_dse.flow.rewriting.emitting import Emitted, check, emit
from ibex_dse.flow.rewriting.job import Claim, Encoding
from ibex_dse.flow.rewriting.liveness import live_after
from ibex_dse.flow.rewriting.objects import NewCode, ObjectFile, Section
from ibex_dse.flow.rewriting.rules import Rule, Rules
from ibex_dse.formulas import smt
from ibex_dse.formulas.formula import Formula
from ibex_dse.formulas.terms import Wiring

_COMPRESSED_NOP = b"\x01\x00"


class Program:
    def __init__(self, objects: Mapping[str, bytes], encodings: Sequence[Encoding]) -> None:
        self.files = [ObjectFile(name, content) for name, content in objects.items()]
        self.decoder = Decoder(encodings)
        self.code = read_code(self.files, self.decoder)
        self._live, self._constants = live_after(self.code), constants_before(self.code)

    def dataflow(self, block: Block) -> Dataflow:
        return Dataflow(block, self._constants[block], self._live[block])


def rewrite(
    program: Program, rules: Rules, undecided: Collection[str]
) -> tuple[dict[str, bytes], list[Claim]]:
    """The new objects by name, and what must be proved before they are used."""
    emitted: dict[Block, list[Emitted]] = {}
    claims: dict[tuple[Formula, Wiring], Claim] = {}
    sections: dict[Section, list[Block]] = defaultdict(list)
    for block in filter(program.code.is_rewritable, program.code.blocks.values()):
        sections[block.place.section].append(block)
        flow = program.dataflow(block)
        patterns = [each for each in flow.patterns if each.term in rules]
        if undecided:
            patterns = [each for each in patterns if smt.expression(flow.sequence(each)) not in undecided]
        if not patterns:
            continue
        cover = Cover(flow)
        cover.replace_all(patterns)
        emitted[block] = emit(cover, rules)
        check(cover, emitted[block], program.decoder, rules)
        for pattern, _, _ in cover.replacements.values():
            if (key := (flow.sequence(pattern), pattern.term)) not in claims:
                claims[key] = _claim(key[0], rules[pattern.term])
    objects = {}
    for file in program.files:
        changed = (each for each in file.sections if any(block in emitted for block in sections[each]))
        objects[file.name] = file.with_code(
            {each.index: _joined(sections[each], emitted) for each in changed}
        )
    return objects, list(claims.values())


def _claim(sequence: Formula, rule: Rule) -> Claim:
    encoding = rule.encoding
    return Claim(
        encoding.extension, encoding.mnemonic, smt.expression(sequence), smt.expression(rule.formula)
    )


def _joined(blocks: Sequence[Block], emitted: Mapping[Block, Sequence[Emitted]]) -> NewCode:
    data, old_offsets, new_offsets = bytearray(), [], []
    for block in blocks:
        for instruction, code in zip(block.instructions, _slots(block, emitted.get(block)), strict=True):
            old_offsets.append(instruction.offset)
            new_offsets.append(len(data))
            data += code
    old_end, new_end = len(blocks[0].place.section.data), len(data)
    # Where a block could not keep its place in a word, the next section still does.
    padding = _COMPRESSED_NOP if (old_end - new_end) % 4 else b""
    return NewCode(bytes(data + padding), [*old_offsets, old_end], [*new_offsets, new_end])


def _slots(block: Block, emitted: Sequence[Emitted] | None) -> Iterator[bytes]:
    """What stands in the place of each old instruction: itself or nothing, and any that moved behind it."""
    if emitted is None:
        return (each.code for each in block.instructions)
    slots = [b""] * len(block.instructions)
    for position, _, code in emitted:
        slots[floor(position)] += code
    return iter(slots)
