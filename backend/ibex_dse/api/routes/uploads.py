"""Users' own firmware and extensions."""

from typing import Annotated

from fastapi import APIRouter, Depends, Response, UploadFile
from pydantic import Field

from ibex_dse.api.context import TheCaller, TheService
from ibex_dse.api.downloads import ZIP, zip_download
from ibex_dse.api.forms import form_body, form_of
from ibex_dse.catalog.uploads.templates import from_template
from ibex_dse.domain.interfaces import Interface
from ibex_dse.domain.upload import Kind
from ibex_dse.service.holdings import changes, uploads
from ibex_dse.service.holdings.uploads import LabUpload, UploadPreview, Uploads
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
    """What is left out stays as it is."""

    shared: bool | None = None
    """Whether everyone in the lab may read and use it."""
    name: str | None = Field(default=None, min_length=1, max_length=200, examples=["my-ascon"])


Sent = Annotated[NewUpload, Depends(form_of(NewUpload))]


@router.get("/uploads")
def list_uploads(service: TheService, caller: TheCaller) -> Uploads:
    """Yours and the shared ones, the latest first."""
    return uploads.listing(service, caller)


@router.post("/uploads", status_code=201, openapi_extra=form_body(NewUpload))
def add_upload(new: Sent, service: TheService, caller: TheCaller) -> LabUpload:
    """Under a name that you have, other content is a new version. Each is private until you share it."""
    return uploads.add(service, caller, _given(new), new.name, new.algorithm)


@router.post("/uploads/preview", openapi_extra=form_body(NewUpload))
def preview_upload(new: Sent, service: TheService, caller: TheCaller) -> UploadPreview:
    """What these files would become. Nothing is stored."""
    return uploads.preview(service, caller, _given(new), new.name, new.algorithm)


@router.patch("/uploads/{name:path}")
def update_upload(name: str, wanted: UploadChange, service: TheService, caller: TheCaller) -> LabUpload:
    """`[owner/]name[@version]`. Without a version, sharing takes the latest, and making private takes all.

    Making it private also makes private every study that used it.
    """
    if wanted.name:
        name = uploads.rename(service, caller, name, wanted.name)
    if wanted.shared is not None:
        name = changes.share(service, caller, "upload", name, wanted.shared).full_name
    return uploads.get(service, caller, name)


@router.delete("/uploads/{name:path}", status_code=204)
def delete_upload(name: str, service: TheService, caller: TheCaller) -> None:
    """`name@version` removes one version, a bare name all. Results that used them stay."""
    changes.remove(service, caller, "upload", name)


@router.get("/uploads/{name:path}/files.zip", response_class=Response, responses=ZIP)
def download_upload(name: str, service: TheService, caller: TheCaller) -> Response:
    """The latest version, or `name@version`."""
    return zip_download(uploads.zipped(service, caller, name), name.rpartition("/")[2])


@router.get("/templates/{kind}.zip", response_class=Response, responses=ZIP)
def download_template(kind: Kind, _caller: TheCaller, interface: Interface = "native") -> Response:
    """Files that work as they are, to start an upload from. `interface` chooses an extension's ports."""
    name = f"my-{kind}"
    return zip_download(uploads.zip_of(name, from_template(kind, name, interface)), name)


def _given(new: NewUpload) -> uploads.Given:
    return [(file.filename or "", file.file.read()) for file in new.files]
