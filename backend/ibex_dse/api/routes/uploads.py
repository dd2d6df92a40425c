"""Users' own firmware and extensions."""

from typing import Annotated

from fastapi import APIRouter, Depends, Response, UploadFile
from pydantic import Field

from ibex_dse.api.context import TheCaller, TheService
from ibex_dse.api.downloads import ZIP, zip_download
from ibex_dse.api.forms import form_body, form_of
from ibex_dse.catalog.uploads.templates import from_template
from ibex_dse.domain.upload import Kind
from ibex_dse.service import uploads
from ibex_dse.service.uploads import LabUpload, Uploads
from ibex_dse.service.view import Form

router = APIRouter(tags=["uploads"])


class NewUpload(Form):
    files: list[UploadFile] = Field(min_length=1)
    """Each named by its relative path, or one zip. With an `extension.toml` it is an extension."""
    name: str | None = Field(default=None, max_length=200, examples=["my-ascon"])
    """By default the manifest's, or the folder's or first file's."""
    algorithm: str | None = Field(default=None, max_length=200, examples=["ascon-128"])
    """The algorithm that firmware claims to implement."""


class UploadChange(Form):
    shared: bool
    """Whether everyone in the lab may read and use it, in all its versions."""


@router.get("/uploads")
def list_uploads(service: TheService, caller: TheCaller) -> Uploads:
    """Yours and the shared ones, the latest first."""
    return uploads.listing(service, caller)


@router.post("/uploads", status_code=201, openapi_extra=form_body(NewUpload))
def add_upload(
    new: Annotated[NewUpload, Depends(form_of(NewUpload))], service: TheService, caller: TheCaller
) -> LabUpload:
    """Private until you share it. Under a name that you have, other content is a new version."""
    given = [(file.filename or "", file.file.read()) for file in new.files]
    return uploads.add(service, caller, given, new.name, new.algorithm)


@router.patch("/uploads/{name}")
def update_upload(name: str, wanted: UploadChange, service: TheService, caller: TheCaller) -> LabUpload:
    """Making it private also makes private every study that used it."""
    return uploads.share(service, caller, name.partition("@")[0], wanted.shared)


@router.delete("/uploads/{name}", status_code=204)
def delete_upload(name: str, service: TheService, caller: TheCaller) -> None:
    """`name@version` removes one version, a bare name all. Results that used them stay."""
    uploads.remove(service, caller, name)


@router.get("/uploads/{name}/files.zip", response_class=Response, responses=ZIP)
def download_upload(name: str, service: TheService, caller: TheCaller) -> Response:
    """The latest version, or `name@version`."""
    return zip_download(uploads.zipped(service, caller, name), name)


@router.get("/templates/{kind}.zip", response_class=Response, responses=ZIP)
def download_template(kind: Kind, _caller: TheCaller) -> Response:
    """Files that work as they are, to start an upload from."""
    name = f"my-{kind}"
    return zip_download(uploads.zip_of(name, from_template(kind, name)), name)
