"""Installing the open cell libraries, and adding a lab's own."""

import re
import shutil
import tempfile
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, UploadFile
from pydantic import Field, ValidationError

from ibex_dse.api.context import TheCaller, TheService
from ibex_dse.api.forms import form_body, form_of
from ibex_dse.catalog.technologies.add import Addition
from ibex_dse.domain.complaints import input_error
from ibex_dse.service.holdings import changes, technologies
from ibex_dse.service.holdings.technologies import AddedTechnology, LabTechnology
from ibex_dse.service.view import Form

router = APIRouter(prefix="/technologies", tags=["technologies"])

_FILES = ("liberty", "power_liberty", "lef")


class TechnologyUpload(Form):
    name: str = Field(max_length=64, examples=["foundry-28"])
    liberty: list[UploadFile] = Field(min_length=1)
    """The corner for mapping and timing, plain or gzipped."""
    power_liberty: list[UploadFile] = []
    """Another corner for energy."""
    lef: list[UploadFile] = []
    physical: UploadFile | None = None
    """A TOML file with a `[physical]` table, for layout."""
    extraction: UploadFile | None = None
    """OpenRCX's rules, for detailed routing."""
    title: str | None = None
    node_nm: float | None = None
    clock_mhz: float | None = None
    sram_um2_per_bit: float | None = None
    read_fj_per_bit: float | None = None
    write_fj_per_bit: float | None = None
    dont_use: str = ""
    """Patterns of cells to leave unused, separated by spaces or commas."""


class TechnologyChange(Form):
    """What is left out stays as it is."""

    shared: bool | None = None
    """Whether everyone in the lab may use it."""
    name: str | None = Field(default=None, min_length=1, max_length=64, examples=["foundry-28"])


@router.get("")
def list_technologies(service: TheService, caller: TheCaller) -> list[LabTechnology]:
    return technologies.listing(service, caller)


@router.post("", status_code=201, openapi_extra=form_body(TechnologyUpload))
def add_technology(
    upload: Annotated[TechnologyUpload, Depends(form_of(TechnologyUpload))],
    service: TheService,
    caller: TheCaller,
) -> AddedTechnology:
    """It is private until you share it."""
    values = upload.model_dump(include={"title", "node_nm", "clock_mhz", "sram_um2_per_bit"})
    memory = upload.model_dump(include={"read_fj_per_bit", "write_fj_per_bit"}, exclude_none=True)
    values |= {"memory_energy": memory or None, "dont_use": re.findall(r"[^,\s]+", upload.dont_use)}
    with tempfile.TemporaryDirectory(prefix="ibex-dse-upload-") as folder:
        files = {role: [_save(file, folder) for file in getattr(upload, role)] for role in _FILES}
        optional = {"physical": upload.physical, "extraction": upload.extraction}
        values |= {role: _save(file, folder) for role, file in optional.items() if file}
        try:
            addition = Addition.model_validate(values | files)
        except ValidationError as error:
            raise input_error(error.errors()) from None
        return technologies.add(service, caller, upload.name, addition)


@router.post("/{name:path}/install")
def install_technology(name: str, service: TheService, caller: TheCaller) -> LabTechnology:
    """Downloads an open library's pinned files, and answers when they are in place."""
    return technologies.install(service, caller, name)


@router.patch("/{name:path}")
def update_technology(
    name: str, wanted: TechnologyChange, service: TheService, caller: TheCaller
) -> LabTechnology:
    """Making it private also makes private every study that used it."""
    technologies.require_added(service, caller, name)
    if wanted.name:
        name = technologies.rename(service, caller, name, wanted.name)
    if wanted.shared is not None:
        name = changes.share(service, caller, "technology", name, wanted.shared).full_name
    return technologies.get(service, caller, name)


@router.delete("/{name:path}", status_code=204)
def delete_technology(name: str, service: TheService, caller: TheCaller) -> None:
    """Results that used it stay."""
    technologies.remove(service, caller, name)


def _save(file: UploadFile, folder: str) -> Path:
    """Keeps the name, which errors quote, as far as it is safe to."""
    name = re.sub(r"[^A-Za-z0-9._-]", "_", Path(file.filename or "").name)[-120:].lstrip(".") or "upload"
    path = Path(tempfile.mkdtemp(dir=folder), name)
    with path.open("wb") as copy:
        shutil.copyfileobj(file.file, copy)
    return path
