"""A computation on 32-bit words, as a list of steps with two operands each."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

WORD = 0xFFFFFFFF
INPUTS = ("rs1", "rs2")

Operand = int | str
"""A constant, or the name of an input or of an earlier step."""


class Step(NamedTuple):
    name: str
    operation: str
    left: Operand
    right: Operand


class Formula(NamedTuple):
    steps: tuple[Step, ...]
    result: Operand

    @property
    def inputs(self) -> tuple[str, ...]:
        read = {self.result, *(operand for step in self.steps for operand in (step.left, step.right))}
        return tuple(name for name in INPUTS if name in read)


def signed(word: int) -> int:
    return word - (word >> 31 << 32)


def rotate_left(word: int, bits: int) -> int:
    bits &= 31
    return (word << bits | word >> (32 - bits)) & WORD


# As RISC-V has them: a shift or a rotation reads five bits of its amount.
OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "and": lambda a, b: a & b,
    "or": lambda a, b: a | b,
    "xor": lambda a, b: a ^ b,
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "mulh": lambda a, b: signed(a) * signed(b) >> 32,
    "mulhsu": lambda a, b: signed(a) * b >> 32,
    "mulhu": lambda a, b: a * b >> 32,
    "sll": lambda a, b: a << (b & 31),
    "srl": lambda a, b: a >> (b & 31),
    "sra": lambda a, b: signed(a) >> (b & 31),
    "rotl": rotate_left,
    "rotr": lambda a, b: rotate_left(a, -b),
    "slt": lambda a, b: int(signed(a) < signed(b)),
    "sltu": lambda a, b: int(a < b),
}


def compute(operation: str, left: int, right: int) -> int:
    return OPERATIONS[operation](left, right) & WORD


def evaluate(formula: Formula, inputs: Mapping[str, int]) -> int:
    values = dict(inputs)

    def value(operand: Operand) -> int:
        return operand if isinstance(operand, int) else values[operand]

    for step in formula.steps:
        values[step.name] = compute(step.operation, value(step.left), value(step.right))
    return value(formula.result)


def one_step(operation: str, left: Operand, right: Operand) -> Formula:
    return Formula((Step("v0", operation, left, right),), "v0")


def append(steps: list[Step], formula: Formula, arguments: Iterable[Operand]) -> Operand:
    """Adds the formula's steps under new names, with `arguments` as its inputs. Gives its result."""
    meanings: dict[Operand, Operand] = dict(zip(INPUTS, arguments, strict=False))
    for step in formula.steps:
        left, right = (meanings.get(each, each) for each in (step.left, step.right))
        meanings[step.name] = name = f"v{len(steps)}"
        steps.append(Step(name, step.operation, left, right))
    return meanings.get(formula.result, formula.result)
