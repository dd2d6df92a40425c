"""What a search has found, from its record and its measured points. No forecast has a part in it."""

from collections.abc import Mapping, Sequence

from ibex_dse.domain.compared import Limit
from ibex_dse.domain.metrics import METRICS
from ibex_dse.domain.search import Search
from ibex_dse.domain.search_report import Found, SearchReport, Seen, Spent
from ibex_dse.reporting.best import shortfall
from ibex_dse.reporting.fronts import undominated
from ibex_dse.reporting.quantities import QUANTITIES
from ibex_dse.reporting.rivals import Rivals, rivals
from ibex_dse.reporting.subjects import Subject
from ibex_dse.search.effects import effects_of
from ibex_dse.search.trials import Record, result_of

_RUNNERS_UP = 5
_ENDED = ("done", "failed")


def report_on(search: Search, record: Record, points: Mapping[int, Subject], minutes: float) -> SearchReport:
    """`points` is by position in the study."""
    begun = [(t, points[t.point]) for t in record.begun if t.point is not None and t.point in points]
    in_full = {subject.id for trial, subject in begun if not trial.scout}
    ended = [(trial, subject) for trial, subject in begun if not trial.scout and subject.status in _ENDED]
    subjects = [subject for _, subject in ended]
    netlists = {trial.netlist for trial, _ in ended} - {None}
    paid = {trial.netlist for trial in record.trials if trial.syntheses}
    seen = Seen(
        designs=len(ended),
        scouted=sum(each.id not in in_full and each.status in _ENDED for _, each in begun),
        netlists=len(netlists),
        free_netlists=len(netlists - paid),
    )
    is_running = any(each.status in ("queued", "running") for _, each in begun)
    ending = None if is_running else record.ending
    # A design that failed, or lacks a value, might have been the best.
    all_judged = all(
        each.status == "done" and not (each.competes and result_of(each, search.metrics, scout=False).lack)
        for each in subjects
    )
    is_optimal = ending == "exhausted" and all_judged and seen.designs == record.space.designs
    effects, not_isolated = effects_of(subjects, search.metrics)
    return SearchReport(
        ending=ending,
        stopping=is_running and record.ending is not None,
        verdict="optimal" if is_optimal else "best found",
        summary=_summary(record, seen),
        notice=record.notice,
        question=question_of(search),
        budget=search.budget,
        spent=Spent(syntheses=record.syntheses, points=record.points, minutes=round(minutes, 2)),
        space=record.space,
        seen=seen,
        found=tuple(_found(search, group) for group in _rivals(search, subjects)),
        effects=tuple(effects),
        not_isolated=tuple(not_isolated),
    )


def question_of(search: Search) -> str:
    goals = (
        f"{'highest' if METRICS[n].better == 'higher' else 'lowest'} {_named(n)}" for n in search.objectives
    )
    limits = list(map(_in_words, _limits(search)))
    question = " against ".join(goals)
    return f"{question}, with {' and '.join(limits)}" if limits else question


def _named(metric: str) -> str:
    title = METRICS[metric].title
    is_a_name = title == "Fmax" or not title.split()[0].istitle()
    return title if is_a_name else title[0].lower() + title[1:]


def _in_words(limit: Limit) -> str:
    relation = "at most" if limit.relation == "<=" else "at least"
    return f"{_named(limit.key)} {relation} {limit.bound:,.12g} {METRICS[limit.key].unit}".strip()


def _limits(search: Search) -> list[Limit]:
    limits = []
    for name, bounds in search.limits.items():
        if bounds.min is not None:
            limits.append(Limit(key=name, relation=">=", bound=bounds.min))
        if bounds.max is not None:
            limits.append(Limit(key=name, relation="<=", bound=bounds.max))
    return limits


def _rivals(search: Search, subjects: Sequence[Subject]) -> list[Rivals]:
    return rivals(subjects, search.metrics, search.across) if subjects else []


def _found(search: Search, group: Rivals) -> Found:
    limits = _limits(search)
    shortfalls = {point: shortfall(figures, limits) for point, figures in group.figures.items()}
    costs = {
        point: tuple(QUANTITIES[name].cost(figures[name]) for name in search.objectives)
        for point, figures in group.figures.items()
        if shortfalls[point] == 0
    }
    nearest = None if costs else min(shortfalls, key=shortfalls.__getitem__, default=None)
    best = undominated(costs)
    others = sorted(costs.keys() - best, key=lambda point: (costs[point], point))
    runners_up = others[:_RUNNERS_UP] if len(search.objectives) == 1 else []
    return Found(group=group.label, points=tuple(best), runners_up=tuple(runners_up), nearest=nearest)


def _summary(record: Record, seen: Seen) -> str:
    space = record.space
    if space.designs is None:
        text = f"Measured {seen.designs:,} designs, from {space.combinations:,} combinations"
        netlists = f"{seen.netlists:,} netlists"
    else:
        text = f"Measured {seen.designs:,} of {space.designs:,} designs"
        netlists = f"{seen.netlists:,} of {space.netlists or 0:,} netlists"
    if seen.netlists:
        text += f", on {netlists}"
    if seen.free_netlists:
        text += f" ({seen.free_netlists:,} of them free: cached when it first ran)"
    return f"{text}, and only the cycles and memory of {seen.scouted:,} more." if seen.scouted else f"{text}."
