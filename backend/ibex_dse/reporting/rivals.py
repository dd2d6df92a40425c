"""Which points compete, on a front or for the answer to a question."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ibex_dse.domain.errors import InputError
from ibex_dse.domain.metrics import RATIOS
from ibex_dse.reporting import inputs
from ibex_dse.reporting.baselines import DEFAULT, Choice
from ibex_dse.reporting.places import Place, place_of, settle
from ibex_dse.reporting.ratios import compare_all
from ibex_dse.reporting.subjects import Subject


@dataclass(frozen=True)
class Rivals:
    label: str
    figures: Mapping[int, Mapping[str, float]]
    """By point, for those that compete and have every figure that is needed."""
    passed_over: int
    unjudged: int


def rivals(
    subjects: Sequence[Subject], needed: Sequence[str], across: Iterable[str] = (), choice: Choice = DEFAULT
) -> list[Rivals]:
    figures = _figures(subjects, needed, choice)
    found = []
    for label, members in groups_of(subjects, across):
        competing = [subject.id for subject in members if subject.competes]
        judged = {point: figures[point] for point in competing if point in figures}
        found.append(Rivals(label, judged, len(members) - len(competing), len(competing) - len(judged)))
    return found


def groups_of(subjects: Sequence[Subject], across: Iterable[str] = ()) -> list[tuple[str, list[Subject]]]:
    """With its label, a group for each problem under each set of conditions, but for those in `across`."""
    names = _splitting(across)
    groups: dict[Place, list[Subject]] = defaultdict(list)
    places = settle([place_of(subject.values, names) for subject in subjects], names)
    for subject, place in zip(subjects, places, strict=True):
        groups[place].append(subject)
    varied = inputs.varying(dict(zip(names, place, strict=True)) for place in groups)
    return [
        (inputs.label_of(dict(zip(names, place, strict=True)), varied), members)
        for place, members in groups.items()
    ]


def check_across(across: Iterable[str], field: str = "across") -> set[str]:
    crossed = {inputs.named(name, field) for name in across}
    for name in inputs.NEVER_CROSSED:
        if name in crossed:
            raise InputError(f"points compete only within one {inputs.describe(name).title.lower()}", field)
    return crossed


def _splitting(across: Iterable[str]) -> list[str]:
    crossed = check_across(across)
    return [
        name
        for name in inputs.with_role("problem", "condition")
        if crossed.isdisjoint([name, *inputs.describe(name).detail_of])
    ]


def _figures(
    subjects: Sequence[Subject], needed: Sequence[str], choice: Choice
) -> dict[int, dict[str, float]]:
    """Of the points that have them all."""
    ratios = {each.point: each for each in compare_all(subjects, choice)} if RATIOS.keys() & needed else {}
    found = {}
    for subject in subjects:
        values = {
            name: getattr(ratios[subject.id], name) if name in RATIOS else subject.metrics.get(name)
            for name in needed
        }
        known = {name: value for name, value in values.items() if value is not None}
        if len(known) == len(values):
            found[subject.id] = known
    return found
