"""What a search has found so far."""

from typing import Literal

from pydantic import Field

from ibex_dse.domain.search import Budget
from ibex_dse.domain.values import Frozen

Ending = Literal["budget", "exhausted", "stopped", "stuck"]


class Extent(Frozen):
    """Of a search's space."""

    combinations: int = Field(description="Of the sweeps' values, with those that are impossible or the same")
    designs: int | None = Field(description="Those that can exist; null if there are too many to count")
    netlists: int | None


class Spent(Frozen):
    """What the search started from is not counted."""

    syntheses: int
    points: int
    minutes: float


class Seen(Frozen):
    designs: int = Field(description="Measured in full, or failed")
    scouted: int = Field(description="Further designs, of which only cycles and memory were measured")
    netlists: int
    free_netlists: int = Field(description="Those of the netlists that cost nothing, as the cache had them")


class Found(Frozen):
    """Among the points that do one job under the same conditions."""

    group: str
    points: tuple[int, ...] = Field(description="Within the limits, and from the best on the first objective")
    runners_up: tuple[int, ...] = Field(description="With one objective, the next best within the limits")
    nearest: int | None = Field(description="When no point is within the limits, the one that comes closest")


class Change(Frozen):
    """Of one metric, as fractions, over pairs of measured designs."""

    median: float
    least: float
    most: float


class Effect(Frozen):
    """What one choice does, from the measured designs that differ in nothing else."""

    input: str
    choice: str = Field(description="Such as `RegFile: default to latch`")
    pairs: int
    changes: dict[str, Change]


class SearchReport(Frozen):
    ending: Ending | None = Field(description="Null while it is searching")
    stopping: bool = Field(description="It chooses nothing more, and waits for the points in progress")
    verdict: Literal["best found", "optimal"] = Field(description="Optimal only if every design was measured")
    summary: str
    notice: str | None = Field(description="What holds the search up, or why it is stuck")
    question: str
    budget: Budget
    spent: Spent
    space: Extent
    seen: Seen
    found: tuple[Found, ...]
    effects: tuple[Effect, ...] = Field(description="The largest first")
    not_isolated: tuple[str, ...] = Field(description="What varies, but in no pair of designs alone")
