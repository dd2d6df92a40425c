"""Adding layouts of chosen points to their studies."""

from typing import Any

from ibex_dse.domain.axes import LAYOUT_AXES
from ibex_dse.domain.study import request_with
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.queue import workers
from ibex_dse.service.service import Service
from ibex_dse.service.studies.variants import Added, Chosen, add_variants
from ibex_dse.service.view import View


class LayoutSupport(View):
    openroad: str | None
    """The version that a worker has."""
    problem: str | None
    """Why no layout can be made, if none can."""


class RouteRequest(Chosen, request_with(LAYOUT_AXES.values())):  # type: ignore[misc]
    pass


def support(service: Service) -> LayoutSupport:
    with service.database.read() as session:
        version = workers.openroad_version(session)
    return LayoutSupport(openroad=version, problem=None if version else workers.NO_OPENROAD)


def route(service: Service, caller: Caller, wanted: RouteRequest) -> Added:
    axes = wanted.model_dump(mode="json", exclude={"point_ids"}, exclude_defaults=True)

    def routed(sweep: dict[str, Any]) -> dict[str, Any]:
        kept = {name: value for name, value in sweep.items() if name not in LAYOUT_AXES}
        return kept | axes | {"measure": ["cycles", "area", "energy", "layout"]}

    return add_variants(service, caller, wanted.point_ids, routed)
