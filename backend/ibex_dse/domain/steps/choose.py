"""Choosing among several builds of one firmware."""

from typing import Literal

from ibex_dse.domain.extension import ExtensionUse
from ibex_dse.domain.steps.compile import CompileResult
from ibex_dse.domain.steps.kat import KatSpec
from ibex_dse.domain.steps.simulate import SimulateSpec
from ibex_dse.domain.values import Frozen


class ChooseSpec(Frozen):
    goal: Literal["fastest", "smallest"]
    candidates: tuple[str, ...]
    """The roles of their builds. Of equals, the first wins."""
    call: SimulateSpec
    known_answers: KatSpec | None
    extensions: tuple[ExtensionUse, ...]
    """As every build has them, for the steps that take this one as their firmware."""


class BuildTrial(Frozen):
    options: str
    cycles: int | None = None
    memory_bytes: int | None = None
    error: str | None = None

    def merit(self, goal: Literal["fastest", "smallest"]) -> tuple[int, int]:
        """The least is the best."""
        cycles, memory = self.cycles or 0, self.memory_bytes or 0
        return (cycles, memory) if goal == "fastest" else (memory, cycles)


class ChooseResult(CompileResult):
    """The winner's result. Its files are this step's too."""

    goal: Literal["fastest", "smallest"]
    trials: tuple[BuildTrial, ...]
