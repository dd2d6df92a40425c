"""Composing, submitting, watching and managing studies."""

from typing import Annotated

from fastapi import APIRouter, Header, Query, Response

from ibex_dse.api.context import PREFIX, TheCaller, TheService
from ibex_dse.api.routes.files import StudyText
from ibex_dse.api.study_body import STUDY_BODY, TheStudy
from ibex_dse.domain.study_file import dump_study
from ibex_dse.service.studies import control, preview, progress, steps, submit, sweeps, views
from ibex_dse.service.studies.control import StudyChange
from ibex_dse.service.studies.steps import StepFilter, StepView
from ibex_dse.service.studies.views import StudyDetail, StudyFilter, StudySummary
from ibex_dse.service.view import Page

router = APIRouter(prefix="/studies", tags=["studies"])


@router.post("", status_code=201, openapi_extra=STUDY_BODY)
def create_study(
    study: TheStudy,
    response: Response,
    service: TheService,
    caller: TheCaller,
    idempotency_key: Annotated[
        str | None, Header(max_length=200, description="Sent again, it returns the study that it first made.")
    ] = None,
) -> StudyDetail:
    """Queues every point. Steps that any study has run before are not run again."""
    study_id = submit.create(service, caller, study, idempotency_key or None)
    response.headers["Location"] = f"{PREFIX}/studies/{study_id}"
    return views.get(service.database, caller, study_id)


@router.get("")
def list_studies(
    wanted: Annotated[StudyFilter, Query()], service: TheService, caller: TheCaller
) -> Page[StudySummary]:
    """Yours and the shared ones, newest first."""
    return views.listing(service.database, caller, wanted)


@router.post("/preview", openapi_extra=STUDY_BODY)
def preview_study(study: TheStudy, service: TheService, caller: TheCaller) -> preview.Preview:
    """What submitting it would run. Nothing is stored."""
    return preview.preview(service, caller, study)


@router.post("/format", openapi_extra=STUDY_BODY)
def format_study(study: TheStudy) -> StudyText:
    """A study as TOML."""
    return StudyText(text=dump_study(study))


@router.get("/{study_id}")
def get_study(study_id: str, service: TheService, caller: TheCaller) -> StudyDetail:
    return views.get(service.database, caller, study_id)


@router.patch("/{study_id}")
def update_study(study_id: str, wanted: StudyChange, service: TheService, caller: TheCaller) -> StudyDetail:
    """Rename, annotate or share."""
    control.change(service.database, caller, study_id, wanted)
    return views.get(service.database, caller, study_id)


@router.delete("/{study_id}", status_code=204)
def delete_study(study_id: str, service: TheService, caller: TheCaller) -> None:
    """Also stops the steps that only it needs."""
    control.remove(service, caller, study_id)


@router.post("/{study_id}/duplicate", status_code=201)
def duplicate_study(study_id: str, service: TheService, caller: TheCaller) -> StudyDetail:
    """Submits its sweeps as a new study of yours, with today's sources and tools."""
    return views.get(service.database, caller, submit.duplicate(service, caller, study_id))


@router.post("/{study_id}/measure-again", status_code=201)
def measure_study_again(study_id: str, service: TheService, caller: TheCaller) -> StudyDetail:
    """Like `duplicate`, but what the study did not state takes today's default. The study itself stays."""
    return views.get(service.database, caller, submit.measure_again(service, caller, study_id))


@router.post("/{study_id}/sweeps", openapi_extra=STUDY_BODY)
def add_sweeps(study_id: str, more: TheStudy, service: TheService, caller: TheCaller) -> StudyDetail:
    """Adds the points that the study lacks. One that it has gains the measurements that it lacks."""
    sweeps.add_sweeps(service, caller, study_id, more)
    return views.get(service.database, caller, study_id)


@router.post("/{study_id}/sweeps/preview", openapi_extra=STUDY_BODY)
def preview_sweeps(
    study_id: str, more: TheStudy, service: TheService, caller: TheCaller
) -> preview.AdditionPreview:
    """What adding them would run. Nothing is stored."""
    return preview.preview_addition(service, caller, study_id, more)


@router.get("/{study_id}/sweeps/{index}/removal")
def preview_removal(study_id: str, index: int, service: TheService, caller: TheCaller) -> sweeps.Removal:
    """What removing the sweep would delete. The first sweep is 0."""
    return sweeps.removal(service, caller, study_id, index)


@router.delete("/{study_id}/sweeps/{index}")
def remove_sweep(
    study_id: str,
    index: int,
    service: TheService,
    caller: TheCaller,
    of: Annotated[int | None, Query(description="Refuse unless the study has this many sweeps.")] = None,
) -> StudyDetail:
    """With the points that no other sweep has."""
    sweeps.remove_sweep(service, caller, study_id, index, of)
    return views.get(service.database, caller, study_id)


@router.post("/{study_id}/cancel")
def cancel_study(study_id: str, service: TheService, caller: TheCaller) -> StudyDetail:
    """What has been measured stays, and a step that another study needs runs on."""
    control.cancel(service.database, caller, study_id)
    return views.get(service.database, caller, study_id)


@router.post("/{study_id}/retry")
def retry_study(study_id: str, service: TheService, caller: TheCaller) -> StudyDetail:
    """Queues the failed and the cancelled points again."""
    control.retry(service, caller, study_id)
    return views.get(service.database, caller, study_id)


@router.get("/{study_id}/progress")
def get_progress(study_id: str, service: TheService, caller: TheCaller) -> progress.Progress:
    return progress.of_study(service.database, caller, study_id)


@router.get("/{study_id}/steps")
def list_steps(
    study_id: str, wanted: Annotated[StepFilter, Query()], service: TheService, caller: TheCaller
) -> Page[StepView]:
    return steps.listing(service.database, caller, study_id, wanted)
