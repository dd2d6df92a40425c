"""Place and route for points that a study has already."""

from fastapi import APIRouter

from ibex_dse.api.context import TheCaller, TheService
from ibex_dse.service.studies import routing
from ibex_dse.service.studies.routing import LayoutSupport, RouteRequest
from ibex_dse.service.studies.variants import Added

router = APIRouter(prefix="/layouts", tags=["points"])


@router.get("/support")
def get_layout_support(service: TheService, _caller: TheCaller) -> LayoutSupport:
    """Whether any worker has OpenROAD."""
    return routing.support(service)


@router.post("", status_code=202)
def route_points(wanted: RouteRequest, service: TheService, caller: TheCaller) -> Added:
    """Adds to each point's study the same point with a layout, for every combination of the axes."""
    return routing.route(service, caller, wanted)
