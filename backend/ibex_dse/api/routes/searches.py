"""A study's search, and its scenario at other rates."""

from typing import Annotated

from fastapi import APIRouter, Query

from ibex_dse.api.context import TheCaller, TheService
from ibex_dse.domain.search import Budget
from ibex_dse.domain.search_report import SearchReport
from ibex_dse.reporting.rates import RateGroup
from ibex_dse.service.studies import comparing, searches
from ibex_dse.service.studies.comparing import RatesRequest

router = APIRouter(prefix="/studies/{study_id}", tags=["exploring"])


@router.get("/search")
def get_search(study_id: str, service: TheService, caller: TheCaller) -> SearchReport:
    """The best points so far, what has been spent and seen, and each choice's measured effect."""
    return searches.report(service.database, caller, study_id)


@router.post("/search/stop")
def stop_search(study_id: str, service: TheService, caller: TheCaller) -> SearchReport:
    """The points in progress are finished. Cancelling the study drops those too."""
    searches.stop(service.database, caller, study_id)
    return searches.report(service.database, caller, study_id)


@router.put("/search/budget")
def set_budget(study_id: str, budget: Budget, service: TheService, caller: TheCaller) -> SearchReport:
    """What has been spent counts against it. A search that had ended goes on along the same course."""
    searches.set_budget(service, caller, study_id, budget)
    return searches.report(service.database, caller, study_id)


@router.get("/rates")
def get_rates(
    study_id: str, wanted: Annotated[RatesRequest, Query()], service: TheService, caller: TheCaller
) -> list[RateGroup]:
    """Each design's power against the rate of the scenario's calls, and which leads at each rate."""
    return comparing.rates(service.database, caller, study_id, wanted)
