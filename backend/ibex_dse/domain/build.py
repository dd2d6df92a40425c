"""How a point's firmware came to be built."""

from pydantic import Field

from ibex_dse.domain.compiler_options import Goal
from ibex_dse.domain.steps.choose import BuildTrial
from ibex_dse.domain.values import Frozen


class Build(Frozen):
    options: str = Field(description="The level, and every option that shaped the code")
    goal: Goal | None = Field(default=None, description="Set if it was chosen among several builds")
    trials: tuple[BuildTrial, ...] = Field(default=(), description="Those builds, the winner among them")
