"""Published figures beside ours, and archives for reviewers."""

from typing import Annotated

from fastapi import APIRouter, Depends, Response, UploadFile

from ibex_dse.api.context import TheCaller, TheService
from ibex_dse.api.downloads import ZIP, zip_file_download
from ibex_dse.api.forms import form_body, form_of
from ibex_dse.reporting.archive.differences import Differences
from ibex_dse.reporting.papers.comparison import Comparison
from ibex_dse.service.studies import reproduction, views
from ibex_dse.service.view import Form

router = APIRouter(prefix="/studies", tags=["reproduction"])


class ArchiveUpload(Form):
    file: UploadFile


@router.get("/{study_id}/comparison")
def get_comparison(study_id: str, service: TheService, caller: TheCaller) -> Comparison:
    """The tables of the study's `paper`, with our figure beside each published one."""
    return reproduction.comparison(service, caller, study_id)


@router.get("/{study_id}/archive.zip", response_class=Response, responses=ZIP)
def export_archive(study_id: str, service: TheService, caller: TheCaller) -> Response:
    """The study, its uploads, results and tool versions, for another installation to run again."""
    name = views.get(service.database, caller, study_id).name
    return zip_file_download(reproduction.archive(service, caller, study_id), name)


@router.post("/import", status_code=201, openapi_extra=form_body(ArchiveUpload))
def import_archive(
    upload: Annotated[ArchiveUpload, Depends(form_of(ArchiveUpload))], service: TheService, caller: TheCaller
) -> views.StudyDetail:
    """Queues an archive's study as a new one of yours."""
    study_id = reproduction.import_archive(service, caller, upload.file.file.read())
    return views.get(service.database, caller, study_id)


@router.get("/{study_id}/differences")
def get_differences(study_id: str, service: TheService, caller: TheCaller) -> Differences:
    """What differs between an imported study's archive and our results."""
    return reproduction.from_archive(service.database, caller, study_id)
