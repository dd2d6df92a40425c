"""Downloads of a study, or of chosen points, streamed."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import ConfigDict, Field

from ibex_dse.api.context import TheCaller, TheService
from ibex_dse.api.downloads import download
from ibex_dse.domain.requests import MAX_POINTS
from ibex_dse.domain.study_file import dump_study
from ibex_dse.reporting.exports.latex import latex_table
from ibex_dse.reporting.exports.methods import methods_text
from ibex_dse.reporting.exports.table import Flavour, breakdown_lines, csv_lines, json_lines
from ibex_dse.service.studies import comparing, points, views
from ibex_dse.service.studies.comparing import BaselineRequest, Names, StudyPoint
from ibex_dse.service.view import Id

router = APIRouter(tags=["exports"], default_response_class=Response)

Format = Literal["csv", "spreadsheet", "json", "methods", "latex", "breakdowns"]

_CSV, _JSON, _TEXT, _TOML = "text/csv", "application/json", "text/plain", "application/toml"
_ENDINGS: dict[Flavour, str] = {"rfc4180": ".csv", "spreadsheet": "-spreadsheet.csv"}


class DownloadQuery(BaselineRequest):
    # A link may carry more than we know.
    model_config = ConfigDict(extra="ignore")


class CsvQuery(DownloadQuery):
    flavour: Flavour = "rfc4180"
    """`spreadsheet` has semicolons and decimal commas."""


class LatexQuery(DownloadQuery):
    columns: Names = []
    """Inputs, metrics and ratios. By default, the inputs that vary and the headline figures."""


class ExportRequest(BaselineRequest):
    point_ids: list[Id] = Field(min_length=1, max_length=MAX_POINTS, fail_fast=True, examples=[[1, 2, 3]])
    """From any studies, in the order wanted."""
    format: Format = "csv"
    among: Annotated[list[Id], Field(max_length=MAX_POINTS, fail_fast=True)] | None = None
    """Further points that may be baselines. By default, all those of the studies concerned."""
    columns: Names = []
    """Of a LaTeX table."""
    title: str = Field(default="", max_length=1000)
    """Of a LaTeX table."""


def _gives(*media_types: str) -> dict[int | str, dict[str, Any]]:
    listed = {"type": "array", "items": {"type": "object"}}
    return {
        200: {"content": {t: {"schema": listed if t == _JSON else {"type": "string"}} for t in media_types}}
    }


@router.get("/studies/{study_id}/export.csv", responses=_gives(_CSV))
def export_csv(
    study_id: str, wanted: Annotated[CsvQuery, Query()], service: TheService, caller: TheCaller
) -> Response:
    """Every input, metric, ratio and tool version."""
    name, rows = _study_rows(service, caller, study_id, wanted)
    return download(csv_lines(rows, wanted.flavour), _CSV, name, _ENDINGS[wanted.flavour])


@router.get("/studies/{study_id}/breakdowns.csv", responses=_gives(_CSV))
def export_breakdowns(
    study_id: str, service: TheService, caller: TheCaller, flavour: Flavour = "rfc4180"
) -> Response:
    """A line for each part of each breakdown, such as the area of one block."""
    name, rows = _study_rows(service, caller, study_id, BaselineRequest())
    return download(breakdown_lines(rows, flavour), _CSV, name, f"-breakdowns{_ENDINGS[flavour]}")


@router.get("/studies/{study_id}/export.json", responses=_gives(_JSON))
def export_json(
    study_id: str, wanted: Annotated[DownloadQuery, Query()], service: TheService, caller: TheCaller
) -> Response:
    """Every point, with METRICS2.1 names where they exist."""
    name, rows = _study_rows(service, caller, study_id, wanted)
    return download(json_lines(rows), _JSON, name, ".json")


@router.get("/studies/{study_id}/table.tex", responses=_gives(_TEXT))
def export_latex(
    study_id: str, wanted: Annotated[LatexQuery, Query()], service: TheService, caller: TheCaller
) -> Response:
    """A booktabs table."""
    name, rows = _study_rows(service, caller, study_id, wanted)
    return download([latex_table(name, _for_a_table(rows), wanted.columns)], _TEXT, name, "-table.tex")


@router.get("/studies/{study_id}/methods.txt", responses=_gives(_TEXT))
def export_methods(study_id: str, service: TheService, caller: TheCaller) -> Response:
    """A paragraph that states the tools, libraries, clocks and limits behind the numbers."""
    study = views.get(service.database, caller, study_id)
    found = points.stream_study(service.database, study.id)
    return download([methods_text(found)], _TEXT, study.name, "-methods.txt")


@router.get("/studies/{study_id}/study.toml", responses=_gives(_TOML))
def export_study_file(study_id: str, service: TheService, caller: TheCaller) -> Response:
    study = views.get(service.database, caller, study_id)
    return download([dump_study(study.definition)], _TOML, study.name, ".toml")


@router.post("/exports", responses=_gives(_CSV, _JSON, _TEXT))
def export_points(wanted: ExportRequest, service: TheService, caller: TheCaller) -> Response:
    database = service.database
    studies = points.study_names(database, caller, wanted.point_ids)
    name = next(iter(studies.values())) if len(studies) == 1 else "points"
    found = points.stream_chosen(database, wanted.point_ids)
    if wanted.format == "methods":
        return download([methods_text(found)], _TEXT, name, "-methods.txt")
    if wanted.among is None:
        baselines = comparing.baselines_of(database, caller, studies, wanted.choice, wanted.point_ids)
    else:
        points.study_names(database, caller, wanted.among)
        among = list(dict.fromkeys([*wanted.among, *wanted.point_ids]))
        baselines = comparing.baselines_among(database, among, wanted.choice)
    rows = _named(comparing.beside(database, baselines, found), studies)
    match wanted.format:
        case "json":
            return download(json_lines(rows), _JSON, name, ".json")
        case "latex":
            table = latex_table(wanted.title or name, _for_a_table(rows), wanted.columns, baselines.splits)
            return download([table], _TEXT, name, "-table.tex")
        case "breakdowns":
            return download(breakdown_lines(rows), _CSV, name, "-breakdowns.csv")
        case "spreadsheet":
            return download(csv_lines(rows, "spreadsheet"), _CSV, name, _ENDINGS["spreadsheet"])
        case "csv":
            return download(csv_lines(rows), _CSV, name, ".csv")


def _study_rows(
    service: TheService, caller: TheCaller, study_id: str, wanted: BaselineRequest
) -> tuple[str, Iterable[tuple[str, StudyPoint]]]:
    study = views.get(service.database, caller, study_id)
    baselines = comparing.baselines_of(service.database, caller, [study.id], wanted.choice)
    found = comparing.beside(service.database, baselines, points.stream_study(service.database, study.id))
    return study.name, _named(found, {study.id: study.name})


def _for_a_table(rows: Iterable[tuple[str, StudyPoint]]) -> Iterable[tuple[str, StudyPoint]]:
    """A table holds all its rows at once, so they go without the large parts that it never shows."""
    unshown: dict[str, Any] = {"output_hex": None, "breakdowns": {}, "critical_path": (), "call_tree": ()}
    return ((study, point.model_copy(update=unshown)) for study, point in rows)


def _named(found: Iterable[StudyPoint], studies: Mapping[str, str]) -> Iterable[tuple[str, StudyPoint]]:
    return ((studies[point.study_id], point) for point in found)
