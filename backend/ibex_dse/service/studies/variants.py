"""Adding variants of chosen points to their studies. The chosen points keep their results."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Annotated, Any

from pydantic import Field
from sqlalchemy import select

from ibex_dse.db.studies import PointRecord
from ibex_dse.domain.axes import LAYOUT_AXES
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.lenient import Request
from ibex_dse.domain.point import Point
from ibex_dse.domain.study_file import validate_study
from ibex_dse.planning.expand import expand
from ibex_dse.planning.restate import as_sweep, with_given_bytes
from ibex_dse.service import visibility
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.service import Service
from ibex_dse.service.studies import given, points, records, reports, views
from ibex_dse.service.studies.sweeps import add_sweeps
from ibex_dse.service.view import MAX_INTEGER, View

MAX_CHOSEN = 200

Sweep = dict[str, Any]


class Chosen(Request):
    point_ids: list[Annotated[int, Field(ge=0, le=MAX_INTEGER)]] = Field(min_length=1, max_length=MAX_CHOSEN)


class Added(View):
    added: dict[str, int]
    """The new points, by study. One that a study has already is not added again."""


def map_for_speed(service: Service, caller: Caller, wanted: Chosen) -> Added:
    """With their area at least, and without a layout, which is slow and is asked for by itself."""

    def for_speed(sweep: Sweep) -> Sweep:
        measure = ["area", "energy"] if "energy" in sweep["measure"] else ["area"]
        kept = {name: value for name, value in sweep.items() if name not in LAYOUT_AXES}
        return kept | {"strategy": "speed", "measure": measure}

    return add_variants(service, caller, wanted.point_ids, for_speed)


def build_best(service: Service, caller: Caller, wanted: Chosen) -> Added:
    """With today's compiler defaults, since the aim is a fair figure."""

    def best(sweep: Sweep) -> Sweep:
        return sweep | {"optimisation": "best", "compiler_defaults": "ibex"}

    return add_variants(service, caller, wanted.point_ids, best)


def add_variants(
    service: Service, caller: Caller, point_ids: Sequence[int], vary: Callable[[Sweep], Sweep]
) -> Added:
    names = points.study_names(service.database, caller, point_ids)
    catalogs = {study_id: visibility.catalog_for(service, caller, study_id) for study_id in names}
    sweeps: dict[str, list[Sweep]] = defaultdict(list)
    with service.database.read() as session:
        chosen = select(PointRecord.study_id, PointRecord.definition, PointRecord.report)
        for row in session.execute(
            chosen.where(PointRecord.id.in_(point_ids)).order_by(PointRecord.id)
        ).all():
            records.changeable(session, caller, row.study_id)
            sweep = as_sweep(catalogs[row.study_id], Point.model_validate_json(row.definition))
            if reports.is_of_an_earlier_method(row.report):
                sweep.pop("delays", None)  # nobody chose them to be zero
            sweeps[row.study_id].append(vary(sweep))
        restore = given.restorer(session)
        sweeps = {study_id: with_given_bytes(each, restore) for study_id, each in sweeps.items()}
    try:
        studies = {study_id: validate_study({"sweep": each}) for study_id, each in sweeps.items()}
        for study_id, study in studies.items():
            expand(
                catalogs[study_id],
                views.get(service.database, caller, study_id).definition.of_only(study.sweep),
            )
        return Added(added={key: add_sweeps(service, caller, key, more) for key, more in studies.items()})
    except InputError as error:
        raise InputError(error.message, "point_ids") from None
