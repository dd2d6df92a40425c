"""Points, and the logs and files of their steps."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Response
from fastapi.responses import FileResponse

from ibex_dse.api.context import TheCaller, TheService
from ibex_dse.api.listings import listing
from ibex_dse.service.studies import comparing, detail, points, steps
from ibex_dse.service.studies.comparing import ComparedFilter, StudyPoint
from ibex_dse.service.studies.detail import PointDetail, TraceRequest
from ibex_dse.service.studies.points import PointSearch, StoredPoint, Table
from ibex_dse.service.view import MAX_INTEGER, Page

router = APIRouter(tags=["points"])

PointId = Annotated[int, Path(ge=0, le=MAX_INTEGER)]
Position = Annotated[int, Query(ge=0, le=MAX_INTEGER)]

_BYTES = "application/octet-stream"


@router.get("/studies/{study_id}/points", response_model=Page[StudyPoint])
def list_points(
    study_id: str, wanted: Annotated[ComparedFilter, Query()], service: TheService, caller: TheCaller
) -> Response:
    """In the order of the study's sweeps, each with its ratios. A filter moves no baseline."""
    page, found = comparing.page(service.database, caller, study_id, wanted)
    return listing(page, "items", found)


@router.get("/studies/{study_id}/table", response_model=Table)
def get_table(
    study_id: str,
    service: TheService,
    caller: TheCaller,
    since: Position = 0,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 2500,
) -> Response:
    """The points that changed after revision `since`, compactly. Merge and order them by `id`."""
    return Response(
        points.table_json(service.database, caller, study_id, since, limit), media_type="application/json"
    )


@router.get("/points", response_model=Page[StoredPoint])
def search_points(
    wanted: Annotated[PointSearch, Query()], service: TheService, caller: TheCaller
) -> Response:
    """Across every study that you can see, oldest first."""
    page = points.search(service.database, caller, wanted)
    return listing(page, "items", points.stream_chosen(service.database, page.items))


@router.get("/points/{point_id}")
def get_point(point_id: PointId, service: TheService, caller: TheCaller) -> PointDetail:
    return detail.get(service, caller, point_id)


@router.post("/points/{point_id}/trace", status_code=202)
def request_trace(
    point_id: PointId, service: TheService, caller: TheCaller, wanted: TraceRequest | None = None
) -> PointDetail:
    """Queues a waveform and an instruction trace. They appear as files of the step whose role is `trace`."""
    detail.request_trace(service, caller, point_id, wanted or TraceRequest())
    return detail.get(service, caller, point_id)


@router.post("/points/{point_id}/rebuild", status_code=202)
def rebuild_files(point_id: PointId, service: TheService, caller: TheCaller) -> PointDetail:
    """Queues again the steps whose files the cache has pruned. The point's result does not change."""
    detail.rebuild(service, caller, point_id)
    return detail.get(service, caller, point_id)


@router.get("/steps/{key}/log")
def get_log(key: str, service: TheService, caller: TheCaller, offset: Position = 0) -> steps.LogPart:
    """The next part of a step's log, also while it runs."""
    return steps.log(service, caller, key, offset)


@router.get(
    "/steps/{key}/artifacts/{name:path}",
    response_class=FileResponse,
    responses={200: {"content": {_BYTES: {"schema": {"type": "string", "format": "binary"}}}}},
)
def get_artifact(key: str, name: str, service: TheService, caller: TheCaller) -> FileResponse:
    path = steps.artifact_path(service, caller, key, name)
    return FileResponse(path, media_type=_BYTES, filename=path.name)
