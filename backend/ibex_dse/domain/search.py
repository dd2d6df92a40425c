"""A search as a study asks for it: objectives, limits and a budget."""

from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ibex_dse.domain.errors import InputError
from ibex_dse.domain.lenient import Many, Name, NotBoolean, Request, listed
from ibex_dse.domain.metrics import METRICS, RATIOS
from ibex_dse.domain.names import find, resolve
from ibex_dse.domain.requests import Count, comma_separated

MAX_OBJECTIVES = 4
MAX_SEARCH_POINTS = 2_000
"""That a search chooses. Those that it starts from come on top."""
MAX_START = 1_000
MAX_COMBINATIONS = 10**15
"""Each has a number, which JavaScript must hold exactly."""


def _metric(name: str) -> str:
    if ratio := find(name, RATIOS):
        metric = RATIOS[ratio][0].name
        raise InputError(f"{ratio} needs a baseline, which a search may never measure: use {metric}")
    found = resolve(name, METRICS, "metric")
    if METRICS[found].measure == "layout":
        raise InputError(f"{found} needs a layout: search on the estimates, and then route the front")
    return found


def _objective(name: str) -> str:
    found = _metric(name)
    if METRICS[found].better is None:
        raise InputError(f"neither more nor less {found} is better")
    return found


def _each_once(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))


class Bounds(Request):
    """The bounds themselves pass."""

    min: Annotated[float, NotBoolean] | None = None
    max: Annotated[float, NotBoolean] | None = None

    @model_validator(mode="after")
    def _leave_room(self) -> "Bounds":
        if self.min is None and self.max is None:
            raise InputError("a limit needs a min or a max")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise InputError(f"the min, {self.min:g}, is above the max, {self.max:g}")
        return self


def _limits(value: Any) -> Any:
    """A bare number is the worst that its metric may be."""
    if not isinstance(value, dict):
        return value
    limits = {}
    for key, bounds in value.items():
        name = _metric(str(key)[:200])
        if name in limits:
            raise InputError(f"{name} is given twice")
        worst = {"lower": "max", "higher": "min"}.get(METRICS[name].better or "")
        limits[name] = {worst: bounds} if worst and isinstance(bounds, int | float) else bounds
    return limits


class Budget(Request):
    """The search ends with the first of these that it reaches."""

    syntheses: Annotated[int, Field(ge=1, le=MAX_SEARCH_POINTS), NotBoolean] | None = None
    points: Annotated[int, Field(ge=1, le=MAX_SEARCH_POINTS), NotBoolean] | None = None
    minutes: Annotated[float, Field(gt=0, le=1e6), NotBoolean] | None = None

    @model_validator(mode="after")
    def _has_an_end(self) -> "Budget":
        if not (self.syntheses or self.points or self.minutes):
            raise InputError("a budget needs syntheses, points or minutes")
        return self


DesignNumbers = Annotated[
    tuple[Annotated[int, Field(ge=0, le=MAX_COMBINATIONS), NotBoolean], ...],
    Field(max_length=MAX_START, fail_fast=True),
    BeforeValidator(listed),
]


class Start(Request):
    """What a search had for free, by the designs' numbers. With the seed, it decides the whole course."""

    space: Name = ""
    """A hash of the sweeps that number the designs."""
    designs: DesignNumbers = ()
    """Those whose results were cached."""
    netlists: DesignNumbers = ()
    """A design on each further netlist that was cached."""


class Search(Request):
    other_spellings: ClassVar[dict[str, str]] = {"objective": "objectives", "limit": "limits"}

    objectives: Annotated[
        Many[Annotated[Name, AfterValidator(_objective)]],
        Field(max_length=MAX_OBJECTIVES),
        BeforeValidator(comma_separated),
        AfterValidator(_each_once),
    ]
    limits: Annotated[dict[str, Bounds], BeforeValidator(_limits)] = {}
    budget: Budget = Budget(syntheses=30)
    seed: Count = 0
    across: Annotated[
        tuple[Name, ...], Field(max_length=20), BeforeValidator(listed), BeforeValidator(comma_separated)
    ] = Field(default=(), description="Conditions that compete, such as clock_gating")
    at_once: Annotated[int, Field(ge=1, le=256), NotBoolean] = Field(
        default=4, description="Netlists in progress at a time"
    )
    sweeps: Annotated[int, Field(ge=1), NotBoolean] | None = Field(
        default=None, description="Only this many sweeps span the space, and later ones are measured whole"
    )
    start: Start | None = Field(default=None, description="Left out, it is what the cache has")

    @property
    def metrics(self) -> tuple[str, ...]:
        return _each_once((*self.objectives, *self.limits))
