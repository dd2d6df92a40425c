"""The best point, fronts, and the points that a comparison lacks."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from ibex_dse.api.context import TheCaller, TheService
from ibex_dse.api.listings import listing
from ibex_dse.domain.compared import Question
from ibex_dse.reporting.question import read_question
from ibex_dse.service.studies import comparing, missing_baselines, variants
from ibex_dse.service.studies.comparing import Best, BestRequest, FrontRequest, Fronts
from ibex_dse.service.studies.missing_baselines import BaselinesAdded, BaselinesRequest
from ibex_dse.service.studies.variants import Added, Chosen

router = APIRouter(tags=["comparing"])


@router.get("/studies/{study_id}/best", response_model=Best)
def get_best(
    study_id: str, wanted: Annotated[BestRequest, Query()], service: TheService, caller: TheCaller
) -> Response:
    """Answers a question for each workload and set of conditions, and says how it was understood."""
    reply, found = comparing.best(service.database, caller, study_id, wanted)
    return listing(reply, "points", found)


@router.get("/studies/{study_id}/front", response_model=Fronts)
def get_front(
    study_id: str, wanted: Annotated[FrontRequest, Query()], service: TheService, caller: TheCaller
) -> Response:
    """The Pareto front over two or more metrics, for each workload and set of conditions."""
    reply, found = comparing.fronts(service.database, caller, study_id, wanted)
    return listing(reply, "points", found)


@router.post("/studies/{study_id}/baselines", status_code=202)
def measure_baselines(
    study_id: str, service: TheService, caller: TheCaller, wanted: BaselinesRequest | None = None
) -> BaselinesAdded:
    """Adds the default baselines that the study lacks, or has with too few measurements."""
    return missing_baselines.measure(service, caller, study_id, wanted or BaselinesRequest())


@router.post("/speed-mappings", status_code=202)
def map_for_speed(wanted: Chosen, service: TheService, caller: TheCaller) -> Added:
    """Adds to each point's study the same point mapped for speed, which `speed_up_at_fmax` needs."""
    return variants.map_for_speed(service, caller, wanted)


@router.post("/best-builds", status_code=202)
def build_best(wanted: Chosen, service: TheService, caller: TheCaller) -> Added:
    """Adds to each point's study the same point with `optimisation = "best"`."""
    return variants.build_best(service, caller, wanted)


@router.get("/questions")
def get_question(text: str, _caller: TheCaller) -> Question:
    """How a question is understood."""
    return read_question(text, "text")
