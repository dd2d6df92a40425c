"""Adding layouts of chosen points to their studies."""

from collections import defaultdict
from typing import Annotated, Any

from pydantic import Field
from sqlalchemy import select

from ibex_dse.db.studies import PointRecord
from ibex_dse.domain.axes import LAYOUT_AXES
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.point import Point
from ibex_dse.domain.study import request_with
from ibex_dse.domain.study_file import validate_study
from ibex_dse.planning.expand import expand
from ibex_dse.planning.restate import as_sweep
from ibex_dse.service import visibility
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.queue import workers
from ibex_dse.service.service import Service
from ibex_dse.service.studies import points, records, submit
from ibex_dse.service.view import MAX_INTEGER, View

MAX_CHOSEN = 200


class LayoutSupport(View):
    openroad: str | None
    """The version that a worker has."""
    problem: str | None
    """Why no layout can be made, if none can."""


class RouteRequest(request_with(LAYOUT_AXES.values())):  # type: ignore[misc]
    point_ids: list[Annotated[int, Field(ge=0, le=MAX_INTEGER)]] = Field(min_length=1, max_length=MAX_CHOSEN)


class Routed(View):
    added: dict[str, int]
    """The new points, by study. A layout that a study has already is not added again."""


def support(service: Service) -> LayoutSupport:
    with service.database.read() as session:
        version = workers.openroad_version(session)
    return LayoutSupport(openroad=version, problem=None if version else workers.NO_OPENROAD)


def route(service: Service, caller: Caller, wanted: RouteRequest) -> Routed:
    """Each layout is a new point beside the chosen one, whose results stay as they are."""
    points.study_names(service.database, caller, wanted.point_ids)
    catalog = visibility.catalog_for(service, caller)
    axes = wanted.model_dump(mode="json", exclude={"point_ids"}, exclude_defaults=True)
    sweeps: dict[str, list[dict[str, Any]]] = defaultdict(list)
    with service.database.read() as session:
        chosen = select(PointRecord.study_id, PointRecord.definition).where(
            PointRecord.id.in_(wanted.point_ids)
        )
        for study_id, definition in session.execute(chosen.order_by(PointRecord.id)).all():
            records.changeable(session, caller, study_id)
            sweep = as_sweep(catalog, Point.model_validate_json(definition))
            sweep = {name: value for name, value in sweep.items() if name not in LAYOUT_AXES}
            sweeps[study_id].append(sweep | axes | {"measure": ["cycles", "area", "energy", "layout"]})
    try:
        studies = {study_id: validate_study({"sweep": each}) for study_id, each in sweeps.items()}
        for study in studies.values():
            expand(catalog, study)
        return Routed(
            added={key: submit.add_sweeps(service, caller, key, more) for key, more in studies.items()}
        )
    except InputError as error:
        raise InputError(error.message, "point_ids") from None
