"""The constants that registers hold at the start of each block, such as a mask that is set before a loop."""

from collections.abc import Iterator

from ibex_dse.flow.rewriting.blocks import Block, Code
from ibex_dse.flow.rewriting.decoding import Meaning
from ibex_dse.formulas.formula import INPUTS, evaluate

Constants = dict[int, int]
"""By register."""

_NOTHING_KNOWN: Constants = {0: 0}


def constants_before(code: Code) -> dict[Block, Constants]:
    """On every path. Nothing is known after a call, nor where a block may be entered from afar."""
    blocks = list(code.blocks.values())
    followed = {block: list(_successors(code, block)) for block in blocks}
    reached = {each for successors in followed.values() for each in successors}
    open_to_all = {block for block in blocks if block not in reached or _may_be_entered(code, block)}
    for block in blocks:
        open_to_all.update(each for each in _all_successors(code, block) if each not in followed[block])

    known = {block: _NOTHING_KNOWN for block in blocks if block in open_to_all}
    pending = list(reversed(known))
    while pending:
        block = pending.pop()
        after = dict(known[block])
        for each in block.instructions:
            run(each.meaning, after)
        for successor in followed[block]:
            before = known.get(successor, after)
            common = {register: value for register, value in before.items() if after.get(register) == value}
            if known.get(successor) != common:
                known[successor] = common
                pending.append(successor)
    return {block: known.get(block, _NOTHING_KNOWN) for block in blocks}


def run(meaning: Meaning, registers: Constants) -> None:
    if meaning.formula and all(each in registers for each in meaning.reads):
        inputs = dict(zip(INPUTS, (registers[each] for each in meaning.reads), strict=False))
        registers[meaning.writes] = evaluate(meaning.formula, inputs)
    elif meaning.writes:
        registers.pop(meaning.writes, None)


def _may_be_entered(code: Code, block: Block) -> bool:
    return block.place in code.entries or block.place.offset == 0 or block.place.section in code.pinned


def _all_successors(code: Code, block: Block) -> Iterator[Block]:
    last = block.instructions[-1]
    yield from (code.blocks[each] for each in last.targets if each in code.blocks)
    if block.following and (last.meaning.kind not in ("jal", "jalr") or last.meaning.writes):
        yield block.following


def _successors(code: Code, block: Block) -> Iterator[Block]:
    """Those that get the registers as this block leaves them."""
    meaning = block.instructions[-1].meaning
    is_call = meaning.kind in ("jal", "jalr") and meaning.writes
    if meaning.kind != "unknown" and not is_call:
        yield from (
            each for each in _all_successors(code, block) if each.place.section is block.place.section
        )
