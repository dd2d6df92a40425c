"""Searches on real spaces with made-up results, for the rules of their course. No tool runs."""

import random
import zlib

from ibex_dse.domain.search import Start
from ibex_dse.domain.study_file import validate_study
from ibex_dse.planning.point_set import PointSet
from ibex_dse.reporting.subjects import subject_of
from ibex_dse.search.course import Course
from ibex_dse.search.report import report_on
from ibex_dse.search.space import Space
from ibex_dse.search.trials import Record, result_of
from tests.support.reports import made_up

SWEEP = {
    "algorithm": "ascon-128",
    "workload": "zigbee",
    "extensions": [[], ["zbkb"], ["xascon"], ["zbkb", "xascon"]],
    "set": {"RV32M": ["none", "fast"], "RegFile": ["ff", "latch"], "WritebackStage": [False, True]},
}
SEARCH = {"objectives": ["area_kge", "energy_nj"], "budget": {"syntheses": 8}}

_AREAS = {"zbkb": 1.0, "xascon": 0.7, "RV32M=none": -5, "RegFile=latch": -7, "WritebackStage=true": 0.6}
_CYCLES = {"zbkb": 0.7, "xascon": 0.45, "size": 1.2, "portable": 2, "WritebackStage=true": 0.85}


def figures(point):
    area = 33 + sum(part for name, part in _AREAS.items() if name in point.ibex.label)
    area += 0.3 * point.parameters.get("MHPMCounterNum", 0)
    cycles = 100 * point.data.message_bytes
    for name, factor in _CYCLES.items():
        cycles *= factor if name in f"{point.implementation} {point.ibex.label.partition(' ')[2]}" else 1
    noise = 1 + zlib.crc32(point.ibex.label.encode()) % 100 / 10_000
    return {"cycles": round(cycles), "area_kge": area * noise, "energy_nj": cycles * area / 30 * noise}


def space_of(catalog, sweep=SWEEP, **search):
    return Space(catalog, validate_study({"search": SEARCH | search, "sweep": sweep}))


class Played:
    def __init__(self, space, start=None, model=figures):
        self.space, self.start, self.model = space, start or Start(), model
        self.record, self.points = Record(space=space.extent), PointSet()
        self.most_at_once = 0

    def play(self, budget=None, *, order=None, forgetting=False, minutes=0):
        """With an `order`, results come one at a time. With `forgetting`, only the stored record lasts."""
        course, chance = None, random.Random(order)
        self.record.ending = None
        while True:
            if course is None or forgetting:
                self.record = Record.model_validate_json(self.record.model_dump_json())
                course = Course(self.space, self.start, self.record)
            course.advance(
                budget or self.space.search.budget, minutes, lambda _, point: self.points.add(point)
            )
            if not (running := self.record.running):
                return self
            self.most_at_once = max(self.most_at_once, sum(trial.syntheses for trial in running))
            for trial in running if order is None else [chance.choice(running)]:
                trial.result = result_of(
                    self.subject(trial.point), self.space.search.metrics, scout=trial.scout
                )

    def subject(self, place):
        point = self.points.points[place]
        metrics = self.model(point)
        if metrics and "area" not in point.measure:
            metrics = {"cycles": metrics["cycles"]}
        return subject_of(place, made_up(point, "done" if metrics else "failed", **metrics or {}))

    @property
    def in_full(self):
        return [point for point in self.points.points if "area" in point.measure]

    @property
    def report(self):
        subjects = {place: self.subject(place) for place in range(len(self.points.points))}
        return report_on(self.space.search, self.record, subjects, 0)

    def best(self, group=0):
        return [self.points.points[place] for place in self.report.found[group].points]
