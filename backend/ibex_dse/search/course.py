"""The course of a search, which is the same whenever its results arrive, and however often it is interrupted.

It goes in turns. A turn looks only at the results of the turns that are at least `at_once` before it, so that
many are in progress at a time. The budget changes no choice: it only says how far along the course to go.
"""

from collections.abc import Callable

import optuna

from ibex_dse.domain.errors import InputError
from ibex_dse.domain.point import Point
from ibex_dse.domain.search import MAX_SEARCH_POINTS, Budget, Start
from ibex_dse.search import sampler
from ibex_dse.search.designs import Design
from ibex_dse.search.space import Space
from ibex_dse.search.strategy import Pick
from ibex_dse.search.trials import START, Record, Trial

POINTS_PER_SYNTHESIS = 20
"""Bounds a budget that names only syntheses, in a space where firmware alone offers endless points."""

_FAILURES_TO_GIVE_UP = 12


class Course:
    """It changes the record as it goes. Whoever measures the trials puts in their results."""

    def __init__(self, space: Space, start: Start, record: Record) -> None:
        self._space, self._search, self.record = space, space.search, record
        free_netlists = space.designs(start.netlists)
        self._guide = sampler.Guide(space, free_netlists)
        self._study = sampler.new_study(self._search, self._guide)
        self._untold: list[tuple[Trial, optuna.Trial]] = []
        self._netlists = {design.netlist: number for number, design in enumerate(free_netlists)}
        self._measured: set[str] = set()
        for trial in record.trials:
            self._guide.picks.append(Pick(self.design_of(trial), trial.scout))
            self._ask(trial.turn, trial)
        if not record.trials:
            self._guide.plan_start(space.designs(start.designs))
            self._ask_all(START)

    def design_of(self, trial: Trial) -> Design:
        design = self._space.design(trial.design)
        if design is None:
            raise InputError("A design that it has chosen can no longer be made.")
        return design

    def point_of(self, trial: Trial) -> Point:
        design = self.design_of(trial)
        return self._space.scouting(design) if trial.scout else design.point

    def advance(self, budget: Budget, minutes: float, begin: Callable[[Trial, Point], int]) -> None:
        """Begins every trial that can begin now. `begin` returns the position of its point."""
        record = self.record
        while record.ending is None:
            for trial in record.trials:
                if trial.point is not None or (trial.scout and not self._is_of_use(trial, budget)):
                    continue
                if not trial.is_free and not self._affords(trial, budget, minutes):
                    record.ending = "budget"
                    return
                trial.point = begin(trial, self.point_of(trial))
            if self._space.is_counted and len(self._measured) == len(self._space.sample):
                record.ending = "exhausted"
            elif self._is_spent(budget, minutes):
                record.ending = "budget"
            elif not self._take_turn():
                return

    @property
    def _visible(self) -> int:
        """The last turn whose results the next one looks at."""
        return max(START, self.record.turns - self._search.at_once)

    def _take_turn(self) -> bool:
        """False if it must wait for a result."""
        record, visible = self.record, self._visible
        due = [pair for pair in self._untold if pair[0].turn <= visible]
        if any(trial.result is None for trial, _ in due):
            return False
        for trial, asked in due:
            assert trial.result
            sampler.tell(self._study, self._search, asked, trial.result)
        self._untold = self._untold[len(due) :]

        results = [t.result for t in record.trials if t.turn <= visible and t.result and not t.scout]
        if len(results) >= _FAILURES_TO_GIVE_UP and all(each.lack for each in results):
            record.ending, record.notice = "stuck", f"No design has a value for {results[0].lack}."
            return True
        self._guide.plan_turn(self._study, record.turns)
        if not self._guide.picks:
            record.ending, record.notice = "stuck", "It can find no further design that is possible."
        self._ask_all(record.turns)
        record.turns += 1
        return True

    def _ask_all(self, turn: int) -> None:
        while self._guide.picks:
            self.record.trials.append(self._ask(turn))

    def _ask(self, turn: int, recorded: Trial | None = None) -> Trial:
        asked = self._study.ask()
        number, pick = sampler.suggest(self._space, asked), self._guide.picks.popleft()
        asked.set_user_attr("pick", pick)
        design = pick.design
        trial = Trial(turn=turn, design=number, scout=pick.scout)
        if not pick.scout:
            self._measured.add(design.identity)
        if not pick.scout and design.netlist:
            if design.netlist not in self._netlists and turn != START:
                trial.syntheses = design.point.repeats
            trial.netlist = self._netlists.setdefault(design.netlist, len(self._netlists))
        self._untold.append((recorded or trial, asked))
        return trial

    def _affords(self, trial: Trial, budget: Budget, minutes: float) -> bool:
        if budget.minutes and minutes >= budget.minutes:
            return False
        if (
            trial.syntheses
            and budget.syntheses
            and self.record.syntheses + trial.syntheses > budget.syntheses
        ):
            return False
        return self.record.points < _most_points(budget)

    def _is_spent(self, budget: Budget, minutes: float) -> bool:
        """With every netlist of the space in hand, no budget of syntheses can run out."""
        if (budget.minutes and minutes >= budget.minutes) or self.record.points >= _most_points(budget):
            return True
        has_all = len(self._netlists) == self.record.space.netlists
        return bool(budget.syntheses and self.record.syntheses >= budget.syntheses and not has_all)

    def _is_of_use(self, scout: Trial, budget: Budget) -> bool:
        """Not if the budget may end before any turn would look at its result."""
        if budget.syntheses is None or scout.turn <= self._visible:
            return True
        up_to_it = sum(trial.syntheses for trial in self.record.trials if trial.turn <= scout.turn)
        return up_to_it + self._search.at_once <= budget.syntheses


def _most_points(budget: Budget) -> int:
    if budget.points or not budget.syntheses:
        return budget.points or MAX_SEARCH_POINTS
    return min(MAX_SEARCH_POINTS, POINTS_PER_SYNTHESIS * budget.syntheses)
