"""Measures a study on this machine, and shows its progress on standard error."""

import signal
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    SpinnerColumn,
    TaskID,
    TextColumn,
    TimeElapsedColumn,
)
from rich.table import Column

from ibex_dse.catalog.catalog import Catalog, load_catalog
from ibex_dse.cli.confinement import require_confinement
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.point import Point
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.search_report import SearchReport
from ibex_dse.domain.step import Outcome, Plan, Step
from ibex_dse.domain.study import Study
from ibex_dse.flow.local import Observer, run_steps
from ibex_dse.planning.expand import expand
from ibex_dse.planning.point_set import PointSet
from ibex_dse.reporting.baselines import choose_baselines
from ibex_dse.reporting.missing import baseline_sweeps
from ibex_dse.reporting.subjects import subject_of
from ibex_dse.settings import Settings
from ibex_dse.worker.evaluation import Evaluation

_LEFT_OUT_SHOWN = 8


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def note_left_out(combinations: Sequence[str]) -> None:
    for each in combinations[:_LEFT_OUT_SHOWN]:
        note(f"left out: {each}")
    if (more := len(combinations) - _LEFT_OUT_SHOWN) > 0:
        note(f"left out: {more} more combinations")


def note_impossible_baselines(reasons: Sequence[str]) -> None:
    for reason in reasons:
        note(f"a baseline cannot be measured: {reason}")


@dataclass(frozen=True)
class Measured:
    study: Study
    """As it ran: with baselines it may have more sweeps, and a search has what it started from."""
    reports: list[PointReport]
    search: SearchReport | None = None
    """It names points by their numbers, from 1."""


def measure(
    study: Study, jobs: int | None, *, with_baselines: bool = False, catalog: Catalog | None = None
) -> Measured:
    catalog = catalog or load_catalog(Settings())
    expansion = expand(catalog, study)
    note_left_out([f"{each.combination} {each.reason}" for each in expansion.left_out])
    searched, found = _search(catalog, study, jobs) if study.search else ([], Measured(study, []))
    study, search, points = found.study, found.search, _joined(searched, expansion.points)
    reports = _evaluate(catalog, points, jobs) if expansion.points else found.reports
    if not with_baselines:
        return Measured(study, reports, search)
    numbered = dict(enumerate(points))
    baselines = choose_baselines(subject_of(number, report) for number, report in enumerate(reports))
    wanted_for = [point - 1 for each in search.found for point in each.points] if search else numbered
    sweeps, impossible = baseline_sweeps(catalog, numbered, baselines, wanted_for, study.scenario)
    note_impossible_baselines(impossible)
    if not sweeps:
        return Measured(study, reports, search)
    whole = study.with_more(sweeps)
    return Measured(whole, _evaluate(catalog, _joined(searched, expand(catalog, whole).points), jobs), search)


def run_plan(steps: Plan, jobs: int | None) -> dict[str, Outcome]:
    """For steps that belong to no point. The outcomes are by key."""
    settings = Settings()
    with _progress(steps.values, CacheLayout(settings.cache)) as observe:
        return run_steps(list(steps.values()), settings, jobs, observe)


def _joined(searched: Sequence[Point], others: Sequence[Point]) -> Sequence[Point]:
    if not searched:
        return others
    points = PointSet(searched)
    for point in others:
        points.add(point)
    return list(points.points)


def _search(catalog: Catalog, study: Study, jobs: int | None) -> tuple[Sequence[Point], Measured]:
    from ibex_dse.worker.searching import LocalSearch  # Optuna is slow to load

    settings = Settings()
    search = LocalSearch(catalog, study, settings, lambda: require_confinement(settings))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with _progress(lambda: search.steps, CacheLayout(settings.cache)) as observe:
        search.run(jobs, observe)
    return search.points, Measured(search.study, search.reports(), search.report())


def _evaluate(catalog: Catalog, points: Sequence[Point], jobs: int | None) -> list[PointReport]:
    if any(point.uploads for point in points):
        require_confinement(Settings())
    settings, evaluation = Settings(), Evaluation(catalog, points)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with _progress(lambda: evaluation.steps, CacheLayout(settings.cache)) as observe:
        return [each.report for each in evaluation.run(settings, jobs, observe)]


@contextmanager
def _progress(steps: Callable[[], Collection[Step]], layout: CacheLayout) -> Iterator[Observer]:
    """On a terminal, a bar for each kind of the steps so far; elsewhere, a line for each step that ran."""
    console = Console(stderr=True, markup=False, highlight=False)
    title = TextColumn("{task.fields[now]}", markup=False, table_column=Column(no_wrap=True, ratio=1))
    columns = (
        SpinnerColumn(),
        "{task.description}",
        BarColumn(20),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        title,
    )
    tally: Counter[str] = Counter()
    with Progress(
        *columns, console=console, transient=True, expand=True, disable=not console.is_terminal
    ) as bars:
        tasks: dict[str, TaskID] = {}
        counted = 0

        def observe(step: Step, outcome: Outcome) -> None:
            nonlocal counted
            if counted < len(steps()):
                counted = len(steps())
                for kind, total in Counter(each.kind for each in steps()).items():
                    if kind not in tasks:
                        tasks[kind] = bars.add_task(kind, now="")
                    bars.update(tasks[kind], total=total)
            if outcome.status == "running":
                bars.update(tasks[step.kind], now=step.title)
                return
            bars.update(tasks[step.kind], advance=1, now="")
            tally["cached" if outcome.cached else outcome.status] += 1
            if outcome.status == "failed":
                console.print(
                    f"{step.kind} failed: {step.title}\n  log: {layout.log(step.key)}", soft_wrap=True
                )
            elif not (outcome.cached or console.is_terminal):
                note(f"{step.kind}: {step.title} ({outcome.seconds or 0:.1f} s)")

        yield observe
    note(f"steps: {tally['done']} run, {tally['cached']} from the cache, {tally['failed']} failed")
