"""Measures a study on this machine, and shows its progress on standard error."""

import signal
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    SpinnerColumn,
    TextColumn,
    TimeElapsedColumn,
)
from rich.table import Column

from ibex_dse.catalog.catalog import Catalog, load_catalog
from ibex_dse.cli.confinement import require_confinement
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.point import Point
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.step import Outcome, Step
from ibex_dse.domain.study import Study
from ibex_dse.flow.local import Observer
from ibex_dse.planning.expand import expand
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


def measure(
    study: Study, jobs: int | None, *, with_baselines: bool = False, catalog: Catalog | None = None
) -> tuple[Study, list[PointReport]]:
    """The study as it ran, which with baselines may have more sweeps, and its points."""
    catalog = catalog or load_catalog(Settings())
    expansion = expand(catalog, study)
    note_left_out([f"{each.combination} {each.reason}" for each in expansion.left_out])
    reports = _evaluate(catalog, expansion.points, jobs)
    if not with_baselines:
        return study, reports
    numbered = dict(enumerate(expansion.points))
    baselines = choose_baselines(subject_of(number, report) for number, report in enumerate(reports))
    sweeps, impossible = baseline_sweeps(catalog, numbered, baselines, numbered)
    note_impossible_baselines(impossible)
    if not sweeps:
        return study, reports
    whole = study.model_copy(update={"sweep": (*study.sweep, *sweeps)})
    return whole, _evaluate(catalog, expand(catalog, whole).points, jobs)


def _evaluate(catalog: Catalog, points: Sequence[Point], jobs: int | None) -> list[PointReport]:
    if any(point.uploads for point in points):
        require_confinement(Settings())
    settings, evaluation = Settings(), Evaluation(catalog, points)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with _progress(evaluation.steps, CacheLayout(settings.cache)) as observe:
        return [each.report for each in evaluation.run(settings, jobs, observe)]


@contextmanager
def _progress(steps: Sequence[Step], layout: CacheLayout) -> Iterator[Observer]:
    """A bar for each kind of step on a terminal; elsewhere, a line for each step that ran."""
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
        totals = Counter(step.kind for step in steps)
        tasks = {kind: bars.add_task(kind, total=total, now="") for kind, total in totals.items()}

        def observe(step: Step, outcome: Outcome) -> None:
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
