"""Points as replies give them: beside their baselines, as the answer to a question, or on a front."""

from typing import Any, Literal

from pydantic import Field, create_model

from ibex_dse.domain.metrics import RATIOS
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.values import Frozen


def _with_ratios() -> Any:
    """A base class with a field for each ratio that a metric declares."""
    fields: dict[str, Any] = {
        name: (float | None, Field(default=None, description=ratio.help))
        for name, (_, ratio) in RATIOS.items()
    }
    return create_model("Ratios", __base__=Frozen, **fields)


class AgainstBaseline(_with_ratios()):  # type: ignore[misc]
    """Overheads and savings are fractions."""

    point: int = Field(description="On a server its id; otherwise its number in the study, from 1")
    baseline: int | None = Field(description="The `point` that the ratios are against, which may be itself")
    baseline_differs: dict[str, str] = Field(description="The baseline's value of each input that differs")
    ratio_spread: dict[str, tuple[float, float]] = Field(
        default={}, description="A ratio's extremes over every pairing of repeated syntheses, or seeds"
    )
    missing_ratios: dict[str, str] = Field(description="The reason for each ratio that is null")


class ComparedPoint(AgainstBaseline, PointReport):
    pass


class Limit(Frozen):
    key: str = Field(description="A metric or a ratio")
    relation: Literal["<=", ">="]
    bound: float


class Question(Frozen):
    goal: str
    limits: tuple[Limit, ...]
    understood: str = Field(description="The question in full, as it was read")


class Contest(Frozen):
    """Among the points that do one job under the same conditions."""

    group: str = Field(description="What sets these points apart from those of the other groups")
    passed_over: int = Field(description="Points that are not done, or miss their clock")
    unjudged: int = Field(description="Points that lack one of the values")


class Answer(Contest):
    best: int | None
    feasible: int = Field(description="Points within the limits")
    nearest: int | None = Field(description="When no point is within the limits, the one that comes closest")


class Front(Contest):
    points: tuple[int, ...] = Field(description="From the best on the first objective")
