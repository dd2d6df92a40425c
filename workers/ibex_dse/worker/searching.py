"""Runs a search on this machine, along the same course as a server would."""

import time
from collections.abc import Callable, Collection

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.given import point_with
from ibex_dse.domain.point import Point
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.search_report import SearchReport
from ibex_dse.domain.step import Plan, Step
from ibex_dse.domain.study import Study
from ibex_dse.flow.local import Observer, Steps
from ibex_dse.flow.toolchain import detect
from ibex_dse.planning.expand import given_in
from ibex_dse.planning.plan.point import plan, report
from ibex_dse.planning.point_set import PointSet
from ibex_dse.reporting.subjects import subject_of
from ibex_dse.search.course import Course
from ibex_dse.search.report import report_on
from ibex_dse.search.space import Space
from ibex_dse.search.start import start_of
from ibex_dse.search.trials import Record, Trial, result_of
from ibex_dse.settings import Settings


class LocalSearch:
    def __init__(
        self, catalog: Catalog, study: Study, settings: Settings, before_uploads: Callable[[], None]
    ) -> None:
        """`before_uploads` may refuse to run them."""
        self._catalog, self._settings, self._before_uploads = catalog, settings, before_uploads
        self._toolchain, self._given = detect(), given_in(study)
        space, layout = Space(catalog, study), CacheLayout(settings.cache)
        start = start_of(
            space, self._toolchain, lambda keys: [k for k in keys if layout.entry(k).is_dir()], layout
        )
        self._search = space.search.model_copy(update={"start": start})
        self.study = study.model_copy(update={"search": self._search})
        self._course = Course(space, start, Record(space=space.extent))
        self._points = PointSet()
        self._plans: dict[int, Plan] = {}
        self._steps = Steps()
        self._started = time.monotonic()

    @property
    def steps(self) -> Collection[Step]:
        return self._steps.by_key.values()

    @property
    def points(self) -> list[Point]:
        return list(self._points.points)

    def run(self, jobs: int | None, observe: Observer) -> None:
        self._steps.run(self._settings, jobs, observe, self._go_on)

    def reports(self) -> list[PointReport]:
        return list(map(self._report, range(len(self._plans))))

    def report(self) -> SearchReport:
        subjects = {place: subject_of(place + 1, each) for place, each in enumerate(self.reports())}
        return report_on(self._search, self._course.record, subjects, self._minutes)

    @property
    def _minutes(self) -> float:
        return (time.monotonic() - self._started) / 60

    def _go_on(self) -> None:
        """A new point may need no step that has not run already, so it looks again until it must wait."""
        while True:
            self._course.advance(self._search.budget, self._minutes, self._begin)
            ended = [trial for trial in self._course.record.running if self._has_ended(trial)]
            if not ended:
                return
            for trial in ended:
                subject = subject_of(0, self._report(trial.point or 0))
                trial.result = result_of(subject, self._search.metrics, scout=trial.scout)

    def _begin(self, _trial: Trial, abridged: Point) -> int:
        if abridged.uploads:
            self._before_uploads()
        place = self._points.add(point_with(abridged, lambda text: self._given.get(text, text)))
        self._plans[place] = plan(self._catalog, self._points.points[place], self._toolchain)
        self._steps.add(self._plans[place].values())
        return place

    def _has_ended(self, trial: Trial) -> bool:
        return all(self._steps.has_ended(step.key) for step in self._plans[trial.point or 0].values())

    def _report(self, place: int) -> PointReport:
        return report(self._points.points[place], self._plans[place], self._steps.outcomes)
