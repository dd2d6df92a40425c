"""Suggested instructions as replies give them, with what has been measured of them."""

from typing import Literal

from pydantic import Field

from ibex_dse.domain.step import Status
from ibex_dse.domain.steps.suggest import SuggestedInstruction
from ibex_dse.domain.values import Frozen


class Standing(Frozen):
    """A point against the unchanged firmware. A figure is null until both have it."""

    point: int
    label: str
    implementation: str
    rewritten: bool
    status: Status
    error: str | None
    cycles: float | None
    speed_up: float | None
    area_added_kge: float | None
    area_added_range: tuple[float, float] | None = Field(description="Given the noise of synthesis")
    energy_saved: float | None
    fmax_mhz: float | None
    speed_up_at_fmax: float | None
    same_output: bool | None = Field(description="Null where either point has no single output")
    warnings: tuple[str, ...] = Field(description="Such as a slower clock")


class Proposal(Frozen):
    number: int = Field(description="From 1")
    upload: str = Field(description="Its extension, as `name@version`")
    instructions: tuple[SuggestedInstruction, ...]
    standing: Standing | None = Field(description="Null if its point has been removed")
    kept_as: str | None = Field(default=None, description="The name of your upload that has its files")


class Suggestion(Frozen):
    status: Literal["finding", "measuring", "done", "failed", "cancelled"]
    error: str | None = None
    most_instructions: int
    unchanged: Standing | None = None
    proposals: tuple[Proposal, ...] = ()
    standard: tuple[Standing, ...] = Field(default=(), description="The standard extensions that apply")
    why_no_more: str | None = Field(default=None, description="If it found fewer than were asked for")
    cycles_spent_on: dict[str, int] = Field(default={}, description="In the profiled call")
