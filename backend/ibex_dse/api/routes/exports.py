"""Downloads of a study, or of chosen points, streamed."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from fastapi import APIRouter, Response
from pydantic import Field

from ibex_dse.api.context import TheCaller, TheService
from ibex_dse.api.downloads import download
from ibex_dse.catalog.exports.methods import methods_text
from ibex_dse.catalog.exports.table import Flavour, csv_lines, json_lines
from ibex_dse.domain.study import MAX_POINTS
from ibex_dse.domain.study_file import dump_study
from ibex_dse.jobs.studies import points, views
from ibex_dse.jobs.studies.points import StoredPoint
from ibex_dse.jobs.view import Form, Id

router = APIRouter(tags=["exports"], default_response_class=Response)

Format = Literal["csv", "spreadsheet", "json", "methods"]

_CSV, _JSON, _TEXT, _TOML = "text/csv", "application/json", "text/plain", "application/toml"


class ExportRequest(Form):
    point_ids: list[Id] = Field(min_length=1, max_length=MAX_POINTS, examples=[[1, 2, 3]])
    """From any studies, in the order wanted."""
    format: Format = "csv"


def _gives(*media_types: str) -> dict[int | str, dict[str, Any]]:
    listed = {"type": "array", "items": {"type": "object"}}
    return {
        200: {"content": {t: {"schema": listed if t == _JSON else {"type": "string"}} for t in media_types}}
    }


@router.get("/studies/{study_id}/export.csv", responses=_gives(_CSV))
def export_csv(
    study_id: str, service: TheService, caller: TheCaller, flavour: Flavour = "rfc4180"
) -> Response:
    """Every input, metric and tool version. `spreadsheet` has semicolons and decimal commas."""
    return _export_study(service, caller, study_id, "csv" if flavour == "rfc4180" else "spreadsheet")


@router.get("/studies/{study_id}/export.json", responses=_gives(_JSON))
def export_json(study_id: str, service: TheService, caller: TheCaller) -> Response:
    """Every point, with METRICS2.1 names where they exist."""
    return _export_study(service, caller, study_id, "json")


@router.get("/studies/{study_id}/methods.txt", responses=_gives(_TEXT))
def export_methods(study_id: str, service: TheService, caller: TheCaller) -> Response:
    """A paragraph that states the tools, libraries, clocks and limits behind the numbers."""
    return _export_study(service, caller, study_id, "methods")


@router.get("/studies/{study_id}/study.toml", responses=_gives(_TOML))
def export_study_file(study_id: str, service: TheService, caller: TheCaller) -> Response:
    study = views.get(service.database, caller, study_id)
    return download([dump_study(study.definition)], _TOML, study.name, ".toml")


@router.post("/exports", responses=_gives(_CSV, _JSON, _TEXT))
def export_points(wanted: ExportRequest, service: TheService, caller: TheCaller) -> Response:
    names = points.study_names(service.database, caller, wanted.point_ids)
    return _export(points.stream_chosen(service.database, wanted.point_ids), names, wanted.format)


def _export_study(service: TheService, caller: TheCaller, study_id: str, wanted: Format) -> Response:
    study = views.get(service.database, caller, study_id)
    return _export(points.stream_study(service.database, study.id), {study.id: study.name}, wanted)


def _export(found: Iterable[StoredPoint], studies: Mapping[str, str], wanted: Format) -> Response:
    name = next(iter(studies.values())) if len(studies) == 1 else "points"
    rows = ((studies[point.study_id], point) for point in found)
    if wanted == "methods":
        return download([methods_text(found)], _TEXT, name, "-methods.txt")
    if wanted == "json":
        return download(json_lines(rows), _JSON, name, ".json")
    return download(csv_lines(rows, "rfc4180" if wanted == "csv" else "spreadsheet"), _CSV, name, ".csv")
