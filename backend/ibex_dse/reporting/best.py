"""The best point within limits."""

from collections.abc import Iterable, Mapping, Sequence

from ibex_dse.domain.compared import Answer, Limit, Question
from ibex_dse.reporting.baselines import DEFAULT, Choice
from ibex_dse.reporting.quantities import QUANTITIES
from ibex_dse.reporting.rivals import Rivals, rivals
from ibex_dse.reporting.subjects import Subject


def find_best(
    subjects: Sequence[Subject], question: Question, across: Iterable[str] = (), choice: Choice = DEFAULT
) -> list[Answer]:
    """One answer for each group of rivals. Among equals, the first point wins."""
    needed = [question.goal, *(limit.key for limit in question.limits)]
    return [_answer(group, question) for group in rivals(subjects, needed, across, choice)]


def _answer(group: Rivals, question: Question) -> Answer:
    goal = QUANTITIES[question.goal]
    shortfalls = {point: shortfall(figures, question.limits) for point, figures in group.figures.items()}
    feasible = [point for point, missed in shortfalls.items() if missed == 0]
    return Answer(
        group=group.label,
        best=min(feasible, key=lambda point: goal.cost(group.figures[point][goal.name]), default=None),
        feasible=len(feasible),
        nearest=None if feasible else min(shortfalls, key=lambda point: shortfalls[point], default=None),
        passed_over=group.passed_over,
        unjudged=group.unjudged,
    )


def shortfall(figures: Mapping[str, float], limits: Iterable[Limit]) -> float:
    """By how much a point misses its worst limit, as a share of that limit."""
    worst = 0.0
    for limit in limits:
        value = figures[limit.key]
        excess = value - limit.bound if limit.relation == "<=" else limit.bound - value
        worst = max(worst, excess / (abs(limit.bound) or 1))
    return worst
