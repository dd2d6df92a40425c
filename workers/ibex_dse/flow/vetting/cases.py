"""The operands that an extension is tested on."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from ibex_dse.domain.extension import REGISTERS, Instruction

_CORNERS = (
    0, 1, 2, 31, 32, 0xFF, 0xFFFF, 0xFFFF0000, 0x55555555, 0xAAAAAAAA, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF,
)  # fmt: skip
_RANDOM_CASES = 512
_SEED = 1


@dataclass(frozen=True)
class Case:
    instruction: Instruction
    values: dict[str, int]
    """Of each operand but rd, in the assembler's order."""
    state: tuple[int, ...]
    """Of the wide seam's registers."""

    def __str__(self) -> str:
        given = [f"{n} = {v:#010x}" if n in REGISTERS else f"{n} = {v}" for n, v in self.values.items()]
        if self.state:
            given.append("state = " + " ".join(f"{word:08x}" for word in self.state))
        if not given:
            return self.instruction.mnemonic
        return f"{self.instruction.mnemonic} with {', '.join(given)}"


def make_cases(instructions: Sequence[Instruction], wide: int) -> list[Case]:
    """Shuffled, so that a unit with state meets its instructions in every order."""
    rng = random.Random(_SEED)
    cases = [case for instruction in instructions for case in _cases(instruction, wide, rng)]
    rng.shuffle(cases)
    return cases


def _cases(instruction: Instruction, wide: int, rng: random.Random) -> Iterator[Case]:
    def case(rs1: int, rs2: int, state: Sequence[int], turn: int | None = None) -> Case:
        values = {"rs1": rs1, "rs2": rs2}
        for name, operand in instruction.immediates.items():
            legal = operand.largest + 1
            # Taking turns covers every value of a small field; a large one gets its ends from the corners.
            in_turn = turn is not None and legal <= _RANDOM_CASES // 2 and len(instruction.immediates) == 1
            ends = [0, operand.largest] if turn is None else []
            values[name] = (turn or 0) % legal if in_turn else rng.choice([*ends, rng.randrange(legal)])
        return Case(instruction, {n: values[n] for n in instruction.operands if n != "rd"}, tuple(state))

    for rs1, rs2 in product(_CORNERS, repeat=2):
        yield case(rs1, rs2, [rs1] * wide if rs1 == rs2 else rng.choices(_CORNERS, k=wide))
    for word, bit in product(range(2 + wide), range(32)):
        one_bit_set = [0] * (2 + wide)
        one_bit_set[word] = 1 << bit
        rs1, rs2, *state = one_bit_set
        yield case(rs1, rs2, state)
    for turn in range(_RANDOM_CASES):
        rs1, rs2, *state = (rng.getrandbits(32) for _ in range(2 + wide))
        yield case(rs1, rs2, state, turn)
