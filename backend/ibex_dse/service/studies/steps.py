"""Reading a study's steps, with their logs and files."""

import codecs
import os
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

from sqlalchemy import ColumnElement, Row, Select, func, select
from sqlalchemy.orm import Session

from ibex_dse.db.engine import Database
from ibex_dse.db.queue import DemandRecord, StepRecord
from ibex_dse.db.studies import StudyRecord
from ibex_dse.domain.cache_entry import whole_manifest
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.errors import ForbiddenError, NotFoundError
from ibex_dse.service.holdings import uses
from ibex_dse.service.queue.demands import OPEN, StepStatus
from ibex_dse.service.service import Service
from ibex_dse.service.studies import records
from ibex_dse.service.view import Page, Paging, View, moment

_LOG_BYTES_AT_ONCE = 256 * 1024


class StepView(View):
    key: str
    kind: str
    title: str
    status: StepStatus
    """`waiting` for another step; `skipped` because one that it needs failed."""
    cached: bool
    """Done without running a tool for this study."""
    attempts: int
    worker: str | None
    started_at: datetime | None
    seconds: float | None
    """How long it took to build."""
    error: str | None


class StepFilter(Paging):
    status: StepStatus | None = None
    kind: str | None = None


class Artifact(View):
    name: str
    bytes: int


class LogPart(View):
    text: str
    start: int
    """Where `text` begins. Less than the offset asked for if the log has begun anew."""
    offset: int
    """Ask for this offset next."""
    ended: bool
    """Nothing more will come."""


def with_demands(*more: Any) -> Select[*tuple[Any, ...]]:
    """The columns that `view` reads, for each demand."""
    step, demand = StepRecord, DemandRecord
    columns = (step.key, step.kind, step.title, step.attempts, step.worker, step.started_at, step.seconds)
    return select(*columns, demand.status, demand.cached, demand.error, *more).join_from(demand, step)


def view(row: Row[*tuple[Any, ...]]) -> StepView:
    # When and where a cached step ran belongs to someone else's study.
    ran = row.status in ("running", "done", "failed") and not row.cached and row.started_at is not None
    return StepView(
        key=row.key,
        kind=row.kind,
        title=row.title,
        status=row.status,
        cached=row.cached,
        attempts=0 if row.cached else row.attempts,
        worker=row.worker if ran else None,
        started_at=moment(row.started_at) if ran else None,
        seconds=row.seconds if row.status == "done" else None,
        error=row.error,
    )


def matching(
    session: Session, conditions: Sequence[ColumnElement[bool]], limit: int, offset: int = 0
) -> list[StepView]:
    found = with_demands().where(*conditions).order_by(DemandRecord.step_id).limit(limit).offset(offset)
    return [view(row) for row in session.execute(found)]


def listing(database: Database, caller: Caller, study_id: str, wanted: StepFilter) -> Page[StepView]:
    conditions = [DemandRecord.study_id == study_id]
    conditions += [DemandRecord.status == wanted.status] if wanted.status else []
    conditions += [DemandRecord.kind == wanted.kind] if wanted.kind else []
    with database.read() as session:
        records.visible(session, caller, study_id)
        return Page(
            items=matching(session, conditions, wanted.limit, wanted.offset),
            total=session.execute(select(func.count(DemandRecord.step_id)).where(*conditions)).scalar_one(),
            limit=wanted.limit,
            offset=wanted.offset,
        )


def log(service: Service, caller: Caller, key: str, offset: int) -> LogPart:
    """From the cache's file, which grows while the step runs, or else from the copy in the database."""
    with service.database.read() as session:
        step, statuses = _visible(session, caller, key)
        with _open_log(CacheLayout(service.settings.cache), step) as file:
            size = file.seek(0, os.SEEK_END)
            start = file.seek(offset if offset <= size else 0)
            data = file.read(_LOG_BYTES_AT_ONCE)
    ended = start + len(data) >= size and statuses.isdisjoint(OPEN)
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    text = decoder.decode(data, final=ended)
    return LogPart(text=text, start=start, offset=start + len(data) - len(decoder.getstate()[0]), ended=ended)


def _open_log(layout: CacheLayout, step: StepRecord) -> BinaryIO:
    """The file of a step that has ended is no shorter than the stored copy, unless it was cut short."""
    stored = (step.log or "").encode()
    with suppress(FileNotFoundError):
        if step.status == "running" or layout.log(step.key).stat().st_size >= len(stored):
            return layout.log(step.key).open("rb")
    return BytesIO(stored)


def artifacts(service: Service, key: str) -> list[Artifact] | None:
    """None if the cache does not have the step, or if any of its files is damaged."""
    layout = CacheLayout(service.settings.cache)
    manifest = whole_manifest(layout, key)
    if manifest is None:
        return None
    paths = {name: layout.entry(key) / name for name in sorted(manifest["files"])}
    try:
        return [
            Artifact(name=name, bytes=path.stat().st_size)
            for name, path in paths.items()
            if not path.is_symlink()
        ]
    except FileNotFoundError:
        return None


def artifact_path(service: Service, caller: Caller, key: str, name: str) -> Path:
    with service.database.read() as session:
        _visible(session, caller, key)
    found = artifacts(service, key)
    if found is None:
        raise NotFoundError("This step's files are pruned or damaged. Rebuild them from the point.", "key")
    if name not in (each.name for each in found):
        raise NotFoundError(f"The step has no file {name!r}.", "name")
    return CacheLayout(service.settings.cache).entry(key) / name


def _visible(session: Session, caller: Caller, key: str) -> tuple[StepRecord, set[str]]:
    """A step is seen only through a study that needs it: knowing its key is not enough."""
    step = session.scalar(select(StepRecord).where(StepRecord.key == key))
    found = (
        select(DemandRecord.study_id, DemandRecord.status).join(StudyRecord).where(records.seen_by(caller))
    )
    needing = session.execute(found.where(DemandRecord.step_id == step.id)).all() if step else []
    if step is None or not needing:
        raise NotFoundError("No study that you can see has this step.", "key")
    if not any(uses.opens_step(session, caller, row.study_id, step.id) for row in needing):
        raise ForbiddenError(uses.WITHHELD, "key")
    return step, {row.status for row in needing}
