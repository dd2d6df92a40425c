"""Which labels of assembly without `.size` start a function, and which are only places inside one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

_NOPS = (0x0001, 0x00000013, 0x0000)  # what `.align` pads with
_MRET = 0x30200073


@dataclass(frozen=True)
class Label:
    name: str
    start: int
    end: int
    """Where the next symbol starts, or the section ends."""
    declared: bool
    """Global, or with the type of a function or an object."""


class _Step(NamedTuple):
    kind: Literal["plain", "branch", "jump", "call", "return", "computed"]
    target: int | None = None


def functions_among(labels: Sequence[Label], code: Iterable[tuple[int, bytes]]) -> list[Label]:
    """`labels` are in order, and `code` is all that is executable, in pieces that start at an instruction.

    A label starts a function if it is declared or called, or if the code before it has no way to get there.
    Each function is extended over the labels inside it.
    """
    steps = {start: list(_decode(start, data)) for start, data in code}
    called = {step.target for piece in steps.values() for step in piece if step.kind == "call"}
    functions: list[Label] = []
    for group in _groups(labels, called):
        inside = [step for label in group for step in steps.get(label.start, ())]
        targets = {step.target for step in inside}
        # A jump through a table can land on any label.
        has_table = any(step.kind == "computed" for step in inside)
        functions.append(group[0])
        for before, label in pairwise(group):
            previous = steps.get(before.start)
            runs_on = not previous or previous[-1].kind not in ("jump", "return", "computed")
            if runs_on or has_table or label.start in targets:
                first = functions.pop()
                functions.append(Label(first.name, first.start, label.end, first.declared))
            else:
                functions.append(label)
    return functions


def _groups(labels: Sequence[Label], called: set[int | None]) -> list[list[Label]]:
    """Each label that is certainly a function, with those that follow it without a gap."""
    groups: list[list[Label]] = []
    for label in labels:
        if label.declared or label.start in called or not groups or groups[-1][-1].end != label.start:
            groups.append([])
        groups[-1].append(label)
    return groups


def _decode(start: int, data: bytes) -> Iterator[_Step]:
    """What each instruction but padding does to the flow of control."""
    offset, upper = 0, None
    while offset < len(data):
        size = 4 if data[offset] & 3 == 3 else 2
        word, pc = int.from_bytes(data[offset : offset + size], "little"), start + offset
        if word not in _NOPS:
            yield _full(word, pc, upper) if size == 4 else _compressed(word, pc)
        upper = pc + (word & 0xFFFFF000) if word & 0x7F == 0x17 else None
        offset += size


def _full(word: int, pc: int, upper: int | None) -> _Step:
    """`upper` is the result of an `auipc` just before."""
    opcode, links = word & 0x7F, word >> 7 & 31
    if opcode == 0x63:
        return _Step("branch", pc + _offset(word, ((31, 1), (7, 1), (25, 6), (8, 4))))
    if opcode == 0x6F:
        return _direct(pc, pc + _offset(word, ((31, 1), (12, 8), (20, 1), (21, 10))), links)
    if opcode == 0x67 and upper is not None:
        return _direct(pc, (upper + _offset(word, ((20, 12),)) // 2) % 2**32, links)
    if opcode == 0x67 and not links:
        return _through(word >> 15 & 31)
    return _Step("return" if word == _MRET else "plain")


def _compressed(word: int, pc: int) -> _Step:
    quadrant, funct3 = word & 3, word >> 13
    if quadrant == 1 and funct3 in (1, 5):
        fields = ((12, 1), (8, 1), (9, 2), (6, 1), (7, 1), (2, 1), (11, 1), (3, 3))
        return _direct(pc, pc + _offset(word, fields), links=funct3 == 1)
    if quadrant == 1 and funct3 in (6, 7):
        return _Step("branch", pc + _offset(word, ((12, 1), (5, 2), (2, 1), (10, 2), (3, 2))))
    if word & 0xF07F == 0x8002:
        return _through(word >> 7 & 31)
    return _Step("plain")


def _direct(pc: int, target: int, links: int) -> _Step:
    # A call of the next instruction only reads the program counter.
    if links and target - pc in (2, 4):
        return _Step("plain")
    return _Step("call" if links else "jump", target)


def _through(register: int) -> _Step:
    return _Step("return" if register == 1 else "computed")


def _offset(word: int, fields: Sequence[tuple[int, int]]) -> int:
    """Twice the signed number whose bits are these fields, each a lowest bit and a width, highest first."""
    value = width = 0
    for lowest, bits in fields:
        value = value << bits | word >> lowest & (1 << bits) - 1
        width += bits
    return 2 * (value - (value >> width - 1 << width))
