"""How many syntheses a search needs, beside random search and Optuna's stock samplers.

    python -m benchmarks.search_quality [--seeds N] [SPACE ...]

Each space in `spaces/` is measured whole, once, through the cache. Every search is then replayed on those
results. A sampler pays only for netlists that are new to it, so asking twice costs it nothing.
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil, inf
from pathlib import Path
from statistics import median

import optuna
from optuna.samplers import BaseSampler, NSGAIISampler, RandomSampler, TPESampler

from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.cli.measuring.progress import measure
from ibex_dse.domain.point import Point
from ibex_dse.domain.search import Budget, Search, Start
from ibex_dse.domain.study_file import parse_study
from ibex_dse.reporting.subjects import Subject, subject_of
from ibex_dse.search import sampler
from ibex_dse.search.course import Course
from ibex_dse.search.space import Space
from ibex_dse.search.trials import Record, Result, Trial, result_of
from ibex_dse.settings import Settings

SPACES = Path(__file__).with_name("spaces")
HYPERVOLUME, OPTIMUM, SEEDS_THAT_PASS = 0.98, 1.02, 0.9
MOST_ASKS = 1_500

Figures = tuple[float, float]
"""Area and energy."""

STOCK: dict[str, Callable[[int], BaseSampler]] = {
    "random": lambda seed: RandomSampler(seed=seed),
    "TPE": lambda seed: TPESampler(seed=seed),
    "NSGA-II": lambda seed: NSGAIISampler(seed=seed),
}


@dataclass(frozen=True)
class Goal:
    title: str
    search: dict[str, object]
    is_reached: Callable[[Sequence[Figures]], bool]


class Measured:
    """A space with the result of every design."""

    def __init__(self, name: str) -> None:
        self._catalog = load_catalog(Settings())
        self.study = parse_study((SPACES / f"{name}.toml").read_bytes())
        reports = measure(self.study, None, catalog=self._catalog).reports
        self._subjects = {report.label: subject_of(0, report) for report in reports}
        self.figures = [_figures(each) for each in self._subjects.values() if each.competes]
        self.netlists = len(reports)

    def space(self, goal: Goal, seed: int) -> Space:
        search = Search.model_validate(goal.search | {"seed": seed})
        return Space(self._catalog, self.study.model_copy(update={"search": search}))

    def subject(self, point: Point) -> Subject:
        return self._subjects[point.ibex.label]


def goals(figures: Sequence[Figures]) -> Iterator[Goal]:
    """The front, and the least energy under limits at a quarter, a half and three quarters of its width."""
    worst = max(area for area, _ in figures), max(energy for _, energy in figures)
    whole = hypervolume(figures, worst)
    yield Goal(
        f"{HYPERVOLUME:.0%} of the hypervolume",
        {"objectives": ["area_kge", "energy_nj"]},
        lambda found: hypervolume(found, worst) >= HYPERVOLUME * whole,
    )
    smallest, thriftiest = min(figures)[0], min(figures, key=lambda each: each[1])[0]
    for share in (0.25, 0.5, 0.75):
        yield _least_energy(figures, round(smallest + share * (thriftiest - smallest), 1))


def _least_energy(figures: Sequence[Figures], limit: float) -> Goal:
    def best(found: Sequence[Figures]) -> float:
        return min((energy for area, energy in found if area <= limit), default=inf)

    return Goal(
        f"within {OPTIMUM - 1:.0%} under {limit} kGE",
        {"objectives": ["energy_nj"], "limits": {"area_kge": {"max": limit}}},
        lambda found: best(found) <= OPTIMUM * best(figures),
    )


def hypervolume(figures: Sequence[Figures], reference: Figures) -> float:
    volume, ceiling = 0.0, reference[1]
    for area, energy in sorted(figures):
        if energy < ceiling:
            volume, ceiling = volume + (reference[0] - area) * (ceiling - energy), energy
    return volume


def guided(measured: Measured, goal: Goal, seed: int) -> tuple[int, int]:
    """The syntheses that it takes, and the further designs of which it simulates only the cycles."""
    space = measured.space(goal, seed)
    course = Course(space, Start(), Record(space=space.extent))
    found: list[Figures] = []

    def begin(trial: Trial, point: Point) -> int:
        subject = measured.subject(point)
        trial.result = result_of(subject, space.search.metrics, scout=trial.scout)
        if subject.competes and not trial.scout:
            found.append(_figures(subject))
        return trial.design

    for syntheses in range(1, measured.netlists + 1):
        course.record.ending = None
        course.advance(Budget(syntheses=syntheses), 0, begin)
        if goal.is_reached(found):
            break
    return syntheses, course.record.points - syntheses


def stock(measured: Measured, goal: Goal, seed: int, name: str) -> int:
    """It is told each result at once. If it never gets there, it counts as having needed every netlist."""
    space = measured.space(goal, seed)
    study = sampler.new_study(space.search, STOCK[name](seed))
    found: dict[str | None, Subject] = {}
    for _ in range(MOST_ASKS):
        trial = study.ask()
        design = space.design(sampler.suggest(space, trial))
        assert design
        subject = found[design.netlist] = measured.subject(design.point)
        result = result_of(subject, space.search.metrics, scout=False)
        _constrain(trial, space.search, result)
        sampler.tell(study, space.search, trial, result)
        if goal.is_reached([_figures(each) for each in found.values() if each.competes]):
            return len(found)
    return measured.netlists


def _constrain(trial: optuna.Trial, search: Search, result: Result) -> None:
    for name, bounds in search.limits.items():
        trial.set_constraint(name, result.metrics[name] - (bounds.max or inf))


def _figures(subject: Subject) -> Figures:
    return subject.metrics["area_kge"], subject.metrics["energy_nj"]


def enough_for_most(needs: Sequence[int]) -> int:
    return sorted(needs)[ceil(SEEDS_THAT_PASS * len(needs)) - 1]


def report(name: str, seeds: range) -> None:
    measured = Measured(name)
    quarter = measured.netlists // 4
    print(f"\n{measured.study.name}: syntheses for {SEEDS_THAT_PASS:.0%} of {len(seeds)} seeds (median)")
    print(
        f"{'':28}{'guided':>10}{f'by {quarter}':>8}{'scouts':>8}",
        *(f"{each:>10}" for each in STOCK),
        "  ratio",
    )
    for goal in goals(measured.figures):
        ours, scouts = zip(*(guided(measured, goal, seed) for seed in seeds), strict=True)
        theirs = [[stock(measured, goal, seed, each) for seed in seeds] for each in STOCK]
        first, *others = (f"{enough_for_most(each)} ({median(each):.0f})" for each in (ours, *theirs))
        passed = f"{sum(each <= quarter for each in ours)}/{len(seeds)}"
        ratio = enough_for_most(ours) / min(map(enough_for_most, theirs))
        print(
            f"{goal.title:28}{first:>10}{passed:>8}{median(scouts):8.0f}",
            *(f"{each:>10}" for each in others),
            f"{ratio:7.2f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spaces", nargs="*", default=sorted(path.stem for path in SPACES.glob("*.toml")))
    parser.add_argument("--seeds", type=int, default=10)
    arguments = parser.parse_args()
    for name in arguments.spaces:
        report(name, range(arguments.seeds))


if __name__ == "__main__":
    main()
