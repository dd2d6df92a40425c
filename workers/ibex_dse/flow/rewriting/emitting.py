"""The machine code of a covered block, and the check that it does what the block did."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ibex_dse.flow.rewriting.compressed import widened
from ibex_dse.flow.rewriting.cover import Cover
from ibex_dse.flow.rewriting.dataflow import entering
from ibex_dse.flow.rewriting.decoding import Decoder
from ibex_dse.flow.rewriting.rules import Rules


class Emitted(NamedTuple):
    position: float
    value: int
    """The index of the instruction whose work it does."""
    code: bytes


class WrongRewrite(Exception):
    """A fault of ours, which must fail the build."""


def emit(cover: Cover, rules: Rules) -> list[Emitted]:
    emitted = sorted(_remaining(cover, rules))
    instructions = cover.flow.block.instructions
    # Ibex takes a cycle more to jump to an instruction that straddles two words. So the code behind the block
    # should move by whole words, or a gain would be mixed with luck.
    if (sum(len(each.code) for each in instructions) - sum(len(each.code) for each in emitted)) % 4:
        for place, (position, value, code) in reversed(list(enumerate(emitted))):
            if len(code) == 2 and not instructions[value].is_open and (word := widened(_number(code))):
                emitted[place] = Emitted(position, value, word.to_bytes(4, "little"))
                break
    return emitted


def _number(code: bytes) -> int:
    return int.from_bytes(code, "little")


def _remaining(cover: Cover, rules: Rules) -> Iterator[Emitted]:
    flow = cover.flow
    for index, instruction in enumerate(flow.block.instructions):
        if index in cover.replacements:
            pattern, position, _ = cover.replacements[index]
            rule = rules[pattern.term]
            rs1, rs2 = map(flow.register_of, rule.values(pattern))
            word = rule.encoding.match | flow.register_of(index) << 7 | rs1 << 15 | rs2 << 20
            yield Emitted(position, index, word.to_bytes(4, "little"))
        elif index not in cover.dropped:
            yield Emitted(index, index, instruction.code)


def check(cover: Cover, emitted: Sequence[Emitted], decoder: Decoder, rules: Rules) -> None:
    """Follows the values through the new code, with each new instruction decoded afresh.

    All that touches memory or control must come in the old order, every instruction must read the values
    that it should, and every register that is still needed must end as it did.
    """
    flow = cover.flow
    holds = [entering(register) for register in range(32)]
    for _, value, code in emitted:
        meaning, wanted = flow.meanings[value], flow.operands[value]
        if value in cover.replacements:
            pattern = cover.replacements[value].pattern
            meaning = decoder.meaning(_number(code))
            wanted = rules[pattern.term].values(pattern)
            _require(meaning.formula == rules[pattern.term].encoding.formula, cover)
        _require(tuple(holds[register] for register in meaning.reads) == wanted, cover)
        if meaning.writes:
            holds[meaning.writes] = value
    _require(all(holds[register] == value for register, value in flow.results.items()), cover)
    effects = [index for index, meaning in enumerate(flow.meanings) if meaning.formula is None]
    _require([each.value for each in emitted if flow.meanings[each.value].formula is None] == effects, cover)
    # Or a branch across it might no longer reach.
    _require(
        sum(len(each.code) for each in emitted) <= sum(len(e.code) for e in flow.block.instructions), cover
    )


def _require(condition: bool, cover: Cover) -> None:
    if not condition:
        block = cover.flow.block
        place = f"{block.place.section.name}+{block.place.offset:#x} of {block.file.name}"
        raise WrongRewrite(f"the rewritten block at {place} differs from the original")
