"""Suggested instructions."""

from typing import Annotated

from fastapi import APIRouter, Path

from ibex_dse.api.context import TheCaller, TheService
from ibex_dse.api.routes.points import PointId
from ibex_dse.domain.steps.suggest import MOST_INSTRUCTIONS
from ibex_dse.domain.suggestion import Suggestion
from ibex_dse.service.holdings.uploads import LabUpload
from ibex_dse.service.studies import suggestions, views
from ibex_dse.service.studies.suggestions import KeepRequest, SuggestionRequest
from ibex_dse.service.studies.views import StudyDetail

router = APIRouter(tags=["exploring"])


@router.post("/points/{point_id}/suggestions", status_code=201)
def suggest_instructions(
    point_id: PointId, service: TheService, caller: TheCaller, wanted: SuggestionRequest | None = None
) -> StudyDetail:
    """Starts a study of yours, which is `searching` until the proposals join the unchanged firmware."""
    study_id = suggestions.start(service, caller, point_id, wanted or SuggestionRequest())
    return views.get(service.database, caller, study_id)


@router.get("/studies/{study_id}/suggestions")
def get_suggestions(study_id: str, service: TheService, caller: TheCaller) -> Suggestion:
    """Each proposal's formulas and source lines, and what has been measured of it so far."""
    return suggestions.report(service, caller, study_id)


@router.post("/studies/{study_id}/suggestions/{number}/keep", status_code=201)
def keep_proposal(
    study_id: str,
    number: Annotated[int, Path(ge=1, le=MOST_INSTRUCTIONS)],
    service: TheService,
    caller: TheCaller,
    wanted: KeepRequest | None = None,
) -> LabUpload:
    """Makes its extension an upload of yours, to edit and to name in any sweep."""
    return suggestions.keep(service, caller, study_id, number, wanted or KeepRequest())
