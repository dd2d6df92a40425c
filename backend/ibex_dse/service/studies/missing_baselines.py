"""Measuring the baselines that a study lacks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from ibex_dse.db.studies import PointRecord
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.point import Point
from ibex_dse.domain.requests import MAX_POINTS
from ibex_dse.domain.study import Study
from ibex_dse.planning.point_list import PointList
from ibex_dse.reporting.baselines import DEFAULT
from ibex_dse.reporting.missing import baseline_sweeps
from ibex_dse.service import visibility
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.errors import ConflictError
from ibex_dse.service.service import Service
from ibex_dse.service.studies import comparing, given, points, records, views
from ibex_dse.service.studies.reports import is_of_an_earlier_method
from ibex_dse.service.studies.sweeps import add_sweeps
from ibex_dse.service.view import Form, Id, View


class BaselinesRequest(Form):
    point_ids: Annotated[list[Id], Field(max_length=MAX_POINTS, fail_fast=True)] | None = None
    """The points whose baselines are wanted; by default, all."""


class BaselinesAdded(View):
    added: int
    impossible: list[str]
    """Why some cannot be measured, as when no firmware runs without the extension."""


@dataclass(frozen=True)
class _ById(Mapping[int, Point]):
    points: PointList
    places: dict[int, int]

    def __getitem__(self, point_id: int) -> Point:
        return self.points[self.places[point_id]]

    def __iter__(self) -> Iterator[int]:
        return iter(self.places)

    def __len__(self) -> int:
        return len(self.places)


def measure(service: Service, caller: Caller, study_id: str, wanted: BaselinesRequest) -> BaselinesAdded:
    with service.database.read() as session:
        records.changeable(session, caller, study_id)
    baselines = comparing.baselines_of(service.database, caller, [study_id], DEFAULT)
    known = baselines.of.keys() | baselines.wanted.keys()
    chosen = sorted(known if wanted.point_ids is None else set(wanted.point_ids))
    if foreign := set(chosen) - known:
        raise InputError(f"point {min(foreign)} is not in this study", "point_ids")
    needed = sorted({*chosen, *(baselines.of[point] for point in chosen if point in baselines.of)})
    columns = (PointRecord.id, PointRecord.definition, PointRecord.report)
    defined, places, outdated = PointList(), {}, set()
    for row in points.rows_by_id(service.database, needed, columns):
        places[row.id] = len(defined)
        defined.append(Point.model_validate_json(row.definition))
        if row.id in baselines.wanted and is_of_an_earlier_method(row.report):
            outdated.add(row.id)

    current = [point for point in chosen if point not in outdated]
    scenario = views.get(service.database, caller, study_id).definition.scenario
    catalog = visibility.catalog_for(service, caller, study_id)
    with service.database.read() as session:
        sweeps, impossible = baseline_sweeps(
            catalog, _ById(defined, places), baselines, current, scenario, given.restorer(session)
        )
    if len(current) < len(chosen):
        impossible.append("the point is of an earlier method version, so measure the whole study again")
    if impossible and not sweeps:
        raise ConflictError(f"The baseline cannot be measured: {impossible[0]}.")
    added = add_sweeps(service, caller, study_id, Study(sweep=tuple(sweeps))) if sweeps else 0
    return BaselinesAdded(added=added, impossible=impossible)
