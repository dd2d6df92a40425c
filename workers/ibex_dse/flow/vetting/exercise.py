"""Writes the machine code that runs each case on the core and stores what it gave."""

import struct
from bisect import bisect_right
from collections.abc import Sequence

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.extension import REGISTERS
from ibex_dse.flow.simulation.memory_map import RAM, Span
from ibex_dse.flow.simulation.outcome import Run
from ibex_dse.flow.simulation.program import Program
from ibex_dse.flow.vetting.cases import Case

_START, _RESULTS, _HALT = RAM.start + 0x80, RAM.start + 0xC0000, 0x20008
_JUMP_TO_ITSELF = 0x6F
_IDLE_TURNS = 256

Words = tuple[int, ...]


class Exercise:
    """Plain instructions run in pairs, back to back, which a unit that is slow to go idle gets wrong."""

    def __init__(self, cases: Sequence[Case], wide: Sequence[int], registers: int) -> None:
        self._wide = wide
        self._free = [number for number in range(1, registers) if number not in wide]
        if len(self._free) < 2:
            raise StepError("testing against model.c needs two registers that are not on the wide port")
        self._words: list[int] = []
        self._addresses: list[int] = []
        self.cases = cases[: (_RESULTS - _START - 64) // (4 * (9 + 3 * len(wide)))]
        """As many as fit in the RAM."""
        self.results = Span(_RESULTS, 4 * (1 + len(wide)) * len(self.cases))
        """For each case, rd and then the wide registers."""
        self._idle()
        together = 1 if wide else 2
        for first in range(0, len(self.cases), together):
            self._run(first, self.cases[first : first + together])
        address, one = self._free[:2]
        self._load(address, _HALT)
        self._load(one, 1)
        self._store(one, address, 0)
        self._words.append(_JUMP_TO_ITSELF)

    @property
    def program(self) -> Program:
        return Program(((_START, struct.pack(f"<{len(self._words)}I", *self._words)),), (), {}, (), {})

    def case_at(self, pc: int) -> Case:
        return self.cases[max(bisect_right(self._addresses, pc) - 1, 0)]

    def answers(self, run: Run) -> list[Words]:
        """What `results` held, case by case."""
        return list(struct.iter_unpack(f"<{1 + len(self._wide)}I", run.memory[0]))

    def _idle(self) -> None:
        """Stands in for a program's start-up code, during which a unit may still be leaving its reset."""
        counter = self._free[0]
        self._load(counter, _IDLE_TURNS)
        count_down = 0xFFF << 20 | counter << 15 | counter << 7 | 0x13
        back_unless_zero = 0xFE001EE3 | counter << 15
        self._words += [count_down, back_unless_zero]

    def _run(self, first: int, cases: Sequence[Case]) -> None:
        # The registers move on from case to case, so that every bit of their fields changes.
        free = [self._free[(first // len(cases) + n) % len(self._free)] for n in range(2 * len(cases))]
        chosen = [{"rd": free[2 * n], "rs1": free[2 * n], "rs2": free[2 * n + 1]} for n in range(len(cases))]
        for case, numbers in zip(cases, chosen, strict=True):
            for register, value in zip(self._wide, case.state, strict=True):
                self._load(register, value)
            for name in sorted(case.values.keys() & REGISTERS.keys()):
                self._load(numbers[name], case.values[name])
        for case, numbers in zip(cases, chosen, strict=True):
            self._addresses.append(_START + 4 * len(self._words))
            fields, operands = case.values | numbers, case.instruction.operands.items()
            self._words.append(case.instruction.match | sum(fields[n] << each.lsb for n, each in operands))
        stored = [
            register
            for case, numbers in zip(cases, chosen, strict=True)
            for register in (numbers["rd"] if "rd" in case.instruction.operands else 0, *self._wide)
        ]
        self._load(free[1], _RESULTS + 4 * (1 + len(self._wide)) * first)
        for index, register in enumerate(stored):
            self._store(register, free[1], 4 * index)

    def _load(self, register: int, value: int) -> None:
        lui = (value + 0x800) & 0xFFFFF000 | register << 7 | 0x37
        addi = (value & 0xFFF) << 20 | register << 15 | register << 7 | 0x13
        self._words += [lui, addi]

    def _store(self, register: int, base: int, offset: int) -> None:
        self._words.append(offset >> 5 << 25 | register << 20 | base << 15 | (offset & 31) << 7 | 0x2023)
