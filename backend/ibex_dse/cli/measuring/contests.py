"""`run --best` and `run --front`: which points win, in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ibex_dse.domain.compared import Answer, ComparedPoint, Contest, Question
from ibex_dse.reporting import inputs
from ibex_dse.reporting.baselines import Choice
from ibex_dse.reporting.best import find_best
from ibex_dse.reporting.fronts import find_fronts
from ibex_dse.reporting.quantities import QUANTITIES, Quantity
from ibex_dse.reporting.sheet import value_of
from ibex_dse.reporting.subjects import subject_of


@dataclass(frozen=True)
class Winners:
    points: list[int]
    quantities: list[str]
    """Those that decided it."""
    lines: list[str]


class Contests:
    def __init__(self, points: Sequence[ComparedPoint], across: Sequence[str], choice: Choice) -> None:
        self._points = {point.point: point for point in points}
        self._subjects = [subject_of(point.point, point) for point in points]
        self._across, self._choice = across, choice
        varying = inputs.varying(subject.values for subject in self._subjects)
        naming = [name for name in varying if inputs.describe(name).role == "design" or name in across]
        self._names = {subject.id: inputs.label_of(subject.values, naming) for subject in self._subjects}

    def best(self, question: Question) -> Winners:
        quantities = list(dict.fromkeys([question.goal, *(limit.key for limit in question.limits)]))
        answers = find_best(self._subjects, question, self._across, self._choice)
        lines = [f"Question: {question.understood}"]
        lines += (_line(answer, self._answer(answer, quantities)) for answer in answers)
        return Winners([answer.best for answer in answers if answer.best is not None], quantities, lines)

    def front(self, objectives: Sequence[Quantity]) -> Winners:
        fronts = find_fronts(self._subjects, objectives, self._across, self._choice)
        lines = [f"Front over {' and '.join(each.name for each in objectives)}"]
        lines += (
            _line(each, ", ".join(f"#{point}" for point in each.points) or "no point") for each in fronts
        )
        on_fronts = [point for each in fronts for point in each.points]
        return Winners(on_fronts, [each.name for each in objectives], lines)

    def _answer(self, answer: Answer, quantities: Sequence[str]) -> str:
        if answer.best is not None:
            return f"{self._describe(answer.best, quantities)}; the best of {answer.feasible}"
        if answer.nearest is not None:
            return f"none within the limits; the closest is {self._describe(answer.nearest, quantities)}"
        return "no point"

    def _describe(self, point: int, quantities: Sequence[str]) -> str:
        figures = (
            f"{name} {QUANTITIES[name].text(value_of(self._points[point], name))}" for name in quantities
        )
        name = self._names[point] or self._points[point].label
        return f"#{point} {name} ({', '.join(figures)})"


def _line(contest: Contest, outcome: str) -> str:
    text = "; ".join([outcome, *_left_out(contest)])
    return f"  {contest.group}: {text}" if contest.group else f"  {text}"


def _left_out(contest: Contest) -> Iterator[str]:
    if contest.passed_over:
        yield f"{contest.passed_over} passed over for failing or missing the clock"
    if contest.unjudged:
        yield f"{contest.unjudged} not judged for lack of a value"
