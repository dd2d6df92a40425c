"""Stored points beside their baselines, the best of them, and their fronts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice
from typing import Annotated, Any

from pydantic import BeforeValidator, Field
from pydantic_core import from_json
from sqlalchemy import Row, case

from ibex_dse.db.engine import Database
from ibex_dse.db.studies import PointRecord
from ibex_dse.domain.compared import AgainstBaseline, Answer, Front, Question
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.flags import Flag
from ibex_dse.domain.lenient import Name, listed
from ibex_dse.domain.parts import DeviceReport
from ibex_dse.reporting.baselines import Baselines, Choice, choose_again, choose_baselines
from ibex_dse.reporting.best import find_best
from ibex_dse.reporting.fronts import find_fronts, read_objectives
from ibex_dse.reporting.question import read_question
from ibex_dse.reporting.rates import DevicePoint, RateGroup, by_rate
from ibex_dse.reporting.ratios import compare
from ibex_dse.reporting.subjects import Subject, subject_of, subject_of_row
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.studies import points, records, reports
from ibex_dse.service.studies.points import PointFilter, StoredPoint
from ibex_dse.service.view import Form, Id, Page, View

# Each is a whole report, with its profile and power trace.
_POINTS_AT_ONCE = 50

MAX_COMPARED = 300_000


def _split(value: Any) -> Any:
    """A name may be repeated, or have commas between its values."""
    parts = (each.split(",") if isinstance(each, str) else [each] for each in listed(value))
    return [part for each in parts for part in each if part != ""]


Names = Annotated[list[Name], Field(max_length=100), BeforeValidator(_split)]


class BaselineRequest(Form):
    baseline: Id | None = None
    """The id of a point to compare with, in place of the default baselines."""
    pinned: list[Id] = Field(default=[], max_length=10_000, fail_fast=True)
    """Points that are each the baseline of their own group."""
    within: Names = []
    """Inputs that a point must also share with its baseline, such as `algorithm` or `optimisation`."""
    everywhere: bool = False
    """Compare with that very point, even where its design has a point on a nearer workload or condition."""

    @property
    def choice(self) -> Choice:
        return Choice(self.baseline, frozenset(self.pinned), tuple(self.within), self.everywhere)


class ComparedFilter(BaselineRequest, PointFilter):
    pass


class ContestRequest(BaselineRequest):
    across: Names = []
    """Workloads or conditions that may compete after all, such as `clock_mhz`."""


class BestRequest(ContestRequest):
    question: str = Field(examples=["least energy under 35 kGE and 2 KB"])


class FrontRequest(ContestRequest):
    metrics: Names = Field(examples=[["area_kge", "energy_nj"]])


class RatesRequest(Form):
    across: Names = []
    """Conditions that may compete after all, such as `clock_mhz`."""


class StudyPoint(AgainstBaseline, StoredPoint):
    pass


class Best(View):
    question: Question
    answers: list[Answer]
    """One for each workload and set of conditions."""
    points: list[StudyPoint]
    """Those that the answers name as best."""


class Fronts(View):
    fronts: list[Front]
    points: list[StudyPoint]
    """Those on the fronts."""


def page(
    database: Database, caller: Caller, study_id: str, wanted: ComparedFilter
) -> tuple[Page[int], Iterator[StudyPoint]]:
    """Here and below, the points come beside the rest of the reply, and are read only when needed."""
    found = points.of_study(database, caller, study_id, wanted)
    baselines = baselines_of(database, caller, [study_id], wanted.choice, found.items)
    return found, beside(database, baselines, points.stream_chosen(database, found.items))


def best(
    database: Database, caller: Caller, study_id: str, wanted: BestRequest
) -> tuple[Best, Iterator[StudyPoint]]:
    question = read_question(wanted.question, "question")
    subjects = _visible_subjects(database, caller, study_id)
    answers = find_best(subjects, question, wanted.across, wanted.choice)
    winners = [answer.best for answer in answers if answer.best is not None]
    return Best(question=question, answers=answers, points=[]), _whole(
        database, subjects, winners, wanted.choice
    )


def fronts(
    database: Database, caller: Caller, study_id: str, wanted: FrontRequest
) -> tuple[Fronts, Iterator[StudyPoint]]:
    objectives = read_objectives(",".join(wanted.metrics), "metrics")
    subjects = _visible_subjects(database, caller, study_id)
    found = find_fronts(subjects, objectives, wanted.across, wanted.choice)
    on_fronts = [point for front in found for point in front.points]
    return Fronts(fronts=found, points=[]), _whole(database, subjects, on_fronts, wanted.choice)


def rates(database: Database, caller: Caller, study_id: str, wanted: RatesRequest) -> list[RateGroup]:
    with database.read() as session:
        records.visible(session, caller, study_id)
    devices = []
    for row in points.rows_of_study(database, study_id, _COLUMNS):
        if row.summary and "device" in (summary := from_json(row.summary)):
            subject, flags = (
                subject_of_row(row.id, row.status, summary),
                map(Flag.model_validate, summary["flags"]),
            )
            devices.append(DevicePoint.of(subject, DeviceReport.model_validate(summary["device"]), flags))
    return by_rate(devices, wanted.across)


def subjects_by_position(database: Database, study_id: str) -> dict[int, Subject]:
    return {row.position: _subject(row) for row in points.rows_of_study(database, study_id, _COLUMNS)}


def baselines_of(
    database: Database,
    caller: Caller,
    study_ids: Iterable[str],
    choice: Choice,
    point_ids: Sequence[int] | None = None,
) -> Baselines:
    """For these points, or else for all, and among all the points of these studies."""
    with database.read() as session:
        studies = [records.visible(session, caller, each) for each in study_ids]
        if (total := sum(map(records.size, studies))) > MAX_COMPARED:
            limit = f"baselines are chosen among at most {MAX_COMPARED:,} points"
            raise InputError(f"{limit}, and these studies have {total:,}: name some in `among`", "point_ids")
        outlines = tuple((study.id, records.outline(session, study)) for study in studies)
        revisions = tuple(study.revision for study in studies)
    kept = _kept_baselines(database, outlines, choice)
    if kept.may_regroup:
        kept = _kept_baselines(database, outlines, choice, revisions)
    return choose_again(kept, kept.of if point_ids is None else point_ids, partial(_subjects_by_id, database))


def baselines_among(database: Database, point_ids: Sequence[int], choice: Choice) -> Baselines:
    return choose_baselines(_subjects_by_id(database, point_ids), choice)


def beside(database: Database, baselines: Baselines, found: Iterable[StoredPoint]) -> Iterator[StudyPoint]:
    """Leaves out a point that was added after the baselines were chosen, or whose baseline is gone."""
    remaining = iter(found)
    while batch := list(islice(remaining, _POINTS_AT_ONCE)):
        subjects = {point.id: subject_of(point.id, point) for point in batch}
        others = {baselines.of[point] for point in subjects if point in baselines.of} - subjects.keys()
        subjects |= {subject.id: subject for subject in _subjects_by_id(database, sorted(others))}
        for point in batch:
            base = subjects.get(baselines.of.get(point.id, -1))
            if base or point.id in baselines.wanted:
                against = compare(subjects[point.id], base, baselines)
                yield StudyPoint.model_construct(**dict(point), **dict(against))


@lru_cache(maxsize=8)
def _kept_baselines(
    database: Database,
    outlines: tuple[tuple[str, object], ...],
    choice: Choice,
    revisions: tuple[int, ...] = (),
) -> Baselines:
    """A study is read whole only when its outline has changed, or when `revisions` are given and rise."""
    return choose_baselines(
        (each for study_id, _ in outlines for each in _subjects(database, study_id)), choice
    )


def _whole(
    database: Database, subjects: Sequence[Subject], point_ids: Sequence[int], choice: Choice
) -> Iterator[StudyPoint]:
    return beside(database, choose_baselines(subjects, choice), points.stream_chosen(database, point_ids))


def _visible_subjects(database: Database, caller: Caller, study_id: str) -> list[Subject]:
    with database.read() as session:
        records.visible(session, caller, study_id)
    # The reasons for missing metrics are much of a subject's size, and most points have the same.
    reasons: dict[tuple[tuple[str, str], ...], Mapping[str, str]] = {}
    return [
        replace(each, missing=reasons.setdefault(tuple(each.missing.items()), each.missing))
        for each in _subjects(database, study_id)
    ]


_COLUMNS = (
    PointRecord.id,
    PointRecord.position,
    PointRecord.status,
    PointRecord.summary,
    case((PointRecord.summary.is_(None), PointRecord.definition)).label("definition"),
)


def _subjects(database: Database, study_id: str) -> Iterator[Subject]:
    return map(_subject, points.rows_of_study(database, study_id, _COLUMNS))


def _subjects_by_id(database: Database, point_ids: Sequence[int]) -> Iterator[Subject]:
    return map(_subject, points.rows_by_id(database, point_ids, _COLUMNS))


def _subject(row: Row[*tuple[Any, ...]]) -> Subject:
    if row.summary is None:
        return subject_of(row.id, reports.blank(row.definition, row.status))
    return subject_of_row(row.id, row.status, from_json(row.summary))
