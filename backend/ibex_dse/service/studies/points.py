"""Reading points: a page of reports, the compact table, and streams for export."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import ConfigDict, Field
from sqlalchemy import ColumnElement, Row, case, func, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from ibex_dse.db.columns import AnyText
from ibex_dse.db.engine import Database
from ibex_dse.db.studies import PointRecord, StudyRecord
from ibex_dse.domain.flags import Flag
from ibex_dse.domain.parts import DeviceReport, OverSeeds
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.step import Status
from ibex_dse.domain.steps.simulate import Verification
from ibex_dse.domain.values import Cell, Scalar
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.errors import NotFoundError
from ibex_dse.service.queue.demands import unindexed
from ibex_dse.service.studies import changes, records, reports
from ibex_dse.service.view import Id, Page, Paging, View

_ROWS_AT_ONCE = 500
# With its output, a report may take a megabyte.
_REPORTS_AT_ONCE = 50


class StoredPoint(PointReport):
    id: int
    study_id: str


class PointRow(View):
    """A point for tables and charts: without its profile, output and tool versions."""

    # Rows are served as they were stored, and most lack the fields that have a default.
    model_config = ConfigDict(json_schema_serialization_defaults_required=False)

    id: int
    study_id: str
    status: Status
    error: str | None
    inputs: dict[str, Cell]
    """Named as the CSV's input columns. An axis that is not among them has its `absent` value."""
    extensions: list[str]
    parameters: dict[str, Scalar]
    options: dict[str, Scalar]
    method: str | None
    verification: Verification | None
    metrics: dict[str, float]
    """Those that have a value; `missing` has the reason for each of the others."""
    missing: dict[str, str]
    flags: list[Flag]
    spread: dict[str, tuple[float, float]]
    """A metric's lowest and highest value over repeated syntheses, or over seeds."""
    noise: dict[str, float] = {}
    """In place of a metric's usual `noise`, where this core has more."""
    breakdowns: dict[str, dict[str, float]]
    """Those of area, energy and power, and cycles by cause and by phase."""
    over_seeds: OverSeeds | None = None
    device: DeviceReport | None = None


class Table(View):
    revision: int
    """Pass it as `since` to get only what changes afterwards."""
    more: bool
    """Ask again at once."""
    total: int
    """The study's points. If you hold more, some were removed: start again from 0."""
    rows: list[PointRow]


class PointFilter(Paging):
    status: Status | None = None
    core: str | None = None
    extensions: str | None = Field(default=None, examples=["zbkb,xascon"])
    """Exactly these, in any order; `none` for a core without any."""
    algorithm: str | None = None
    implementation: str | None = None
    operation: str | None = None
    technology: str | None = None


class PointSearch(PointFilter):
    study: list[str] = Field(default=[], max_length=100)
    id: list[Id] = Field(default=[], max_length=1000)


def of_study(database: Database, caller: Caller, study_id: str, wanted: PointFilter) -> Page[int]:
    """The ids, for `stream_chosen`."""
    with database.read() as session:
        changing = records.visible(session, caller, study_id).changing
    if changing:
        changes.finish(database, study_id)
    with database.read() as session:
        study = records.visible(session, caller, study_id)
        conditions = _conditions(wanted)
        return _page(
            session,
            [PointRecord.study_id == study_id, *conditions],
            PointRecord.position,
            wanted,
            None if conditions else records.size(study),
        )


def search(database: Database, caller: Caller, wanted: PointSearch) -> Page[int]:
    """The ids, for `stream_chosen`."""
    studies = [records.seen_by(caller), *([StudyRecord.id.in_(wanted.study)] if wanted.study else [])]
    conditions = _conditions(wanted) + ([PointRecord.id.in_(wanted.id)] if wanted.id else [])
    with database.read() as session:
        seen = session.scalars(select(StudyRecord).where(*studies)).all()
        total = None if conditions else sum(map(records.size, seen))
        within = PointRecord.study_id if wanted.study else unindexed(PointRecord.study_id)
        return _page(
            session,
            [within.in_(select(StudyRecord.id).where(*studies)), *conditions],
            PointRecord.id,
            wanted,
            total,
        )


def table_json(database: Database, caller: Caller, study_id: str, since: int, limit: int) -> str:
    """A `Table`, put together from stored text, since parsing ten thousand rows would take the most time."""
    with database.read() as session:
        study = records.visible(session, caller, study_id)
        definition = case((PointRecord.summary.is_(None), PointRecord.definition))
        found = session.execute(
            select(PointRecord.id, PointRecord.status, PointRecord.revision, PointRecord.summary, definition)
            .where(PointRecord.study_id == study_id, PointRecord.revision > since)
            .order_by(PointRecord.revision)
            .limit(limit + 1)
        ).all()
    more = len(found) > limit
    rows = ",".join(
        f'{{"id":{point_id},"study_id":"{study.id}","status":"{status}",'
        + (summary or reports.summary(reports.blank(point, status)))[1:]
        for point_id, status, _, summary, point in found[:limit]
    )
    revision = found[limit - 1].revision if more else study.revision
    return (
        f'{{"revision":{revision},"more":{json.dumps(more)},"total":{records.size(study)},"rows":[{rows}]}}'
    )


def one(session: Session, caller: Caller, point_id: int) -> StoredPoint:
    row = session.execute(
        select(*_COLUMNS).join(StudyRecord).where(PointRecord.id == point_id, records.seen_by(caller))
    ).first()
    if row is None:
        raise NotFoundError(f"There is no point {point_id}, or it is not shared with you.", "point_id")
    return _stored(row)


def study_names(database: Database, caller: Caller, point_ids: Sequence[int]) -> dict[str, str]:
    """The studies of these points by id, once it is certain that the caller may see every point."""
    names: dict[str, str] = {}
    with database.read() as session:
        for start in range(0, len(point_ids), _ROWS_AT_ONCE):
            batch = set(point_ids[start : start + _ROWS_AT_ONCE])
            rows = session.execute(
                select(PointRecord.id, PointRecord.study_id, StudyRecord.name)
                .join(StudyRecord)
                .where(PointRecord.id.in_(batch), records.seen_by(caller))
            ).all()
            if absent := batch - {row.id for row in rows}:
                raise NotFoundError(
                    f"There is no point {min(absent)}, or it is not shared with you.", "point_ids"
                )
            names |= {row.study_id: row.name for row in rows}
    return names


def stream_study(database: Database, study_id: str) -> Iterator[StoredPoint]:
    return map(_stored, rows_of_study(database, study_id, _COLUMNS))


def stream_chosen(database: Database, point_ids: Sequence[int]) -> Iterator[StoredPoint]:
    return map(_stored, rows_by_id(database, point_ids, _COLUMNS))


def rows_of_study(
    database: Database, study_id: str, columns: Sequence[Any]
) -> Iterator[Row[*tuple[Any, ...]]]:
    """`columns` include the position. No transaction stays open while a slow client reads."""
    changes.finish(database, study_id)
    after = -1
    while True:
        with database.read() as session:
            rows = session.execute(
                select(*columns)
                .where(PointRecord.study_id == study_id, PointRecord.position > after)
                .order_by(PointRecord.position)
                .limit(_at_once(columns))
            ).all()
        if not rows:
            return
        yield from rows
        after = rows[-1].position


def rows_by_id(
    database: Database, point_ids: Sequence[int], columns: Sequence[Any]
) -> Iterator[Row[*tuple[Any, ...]]]:
    """`columns` include the id."""
    at_once = _at_once(columns)
    for start in range(0, len(point_ids), at_once):
        batch = point_ids[start : start + at_once]
        with database.read() as session:
            rows = {row.id: row for row in session.execute(select(*columns).where(PointRecord.id.in_(batch)))}
        yield from (rows[point_id] for point_id in batch if point_id in rows)


def _at_once(columns: Sequence[Any]) -> int:
    return _REPORTS_AT_ONCE if any(column is PointRecord.report for column in columns) else _ROWS_AT_ONCE


_COLUMNS = (
    PointRecord.id,
    PointRecord.study_id,
    PointRecord.position,
    PointRecord.status,
    PointRecord.report,
    case((PointRecord.report.is_(None), PointRecord.definition)).label("definition"),
)


def _stored(row: Row[*tuple[Any, ...]]) -> StoredPoint:
    data = json.loads(row.report) if row.report else dict(reports.blank(row.definition, row.status))
    return StoredPoint.model_validate(data | {"id": row.id, "study_id": row.study_id, "status": row.status})


def _conditions(wanted: PointFilter) -> list[ColumnElement[bool]]:
    conditions = [PointRecord.status == wanted.status] if wanted.status else []
    for name in ("core", "algorithm", "implementation", "operation", "technology"):
        if value := getattr(wanted, name):
            column = func.replace(func.lower(getattr(PointRecord, name)), "_", "-", type_=AnyText)
            conditions.append(column == value.strip().lower().replace("_", "-"))
    if wanted.extensions is not None:
        names = set(re.findall(r"[^+,\s]+", wanted.extensions.lower().replace("_", "-"))) - {"none"}
        conditions.append(PointRecord.extensions == "+".join(sorted(names)))
    return conditions


def _page(
    session: Session,
    conditions: Sequence[ColumnElement[bool]],
    order: InstrumentedAttribute[int],
    paging: Paging,
    total: int | None,
) -> Page[int]:
    found = (
        select(PointRecord.id).where(*conditions).order_by(order).limit(paging.limit).offset(paging.offset)
    )
    if total is None:
        total = session.execute(select(func.count(PointRecord.id)).where(*conditions)).scalar_one()
    items = list(session.scalars(found))
    return Page(items=items, total=total, limit=paging.limit, offset=paging.offset)
