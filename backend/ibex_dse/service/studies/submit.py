"""Storing a new study."""

import secrets
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from ibex_dse.catalog.published import load_papers
from ibex_dse.db.engine import now
from ibex_dse.db.studies import ArchiveRecord, PointRecord, StudyRecord, StudyUploadRecord
from ibex_dse.domain.names import find
from ibex_dse.domain.point import Point
from ibex_dse.domain.study import Study
from ibex_dse.domain.study_file import validate_study
from ibex_dse.domain.values import digest
from ibex_dse.planning.expand import expand
from ibex_dse.service import uploads, visibility
from ibex_dse.service.accounts import quotas
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.errors import ConflictError
from ibex_dse.service.queue import workers
from ibex_dse.service.service import Service
from ibex_dse.service.studies import planning, records, reports, views

_ROWS_AT_ONCE = 2000


def create(
    service: Service, caller: Caller, study: Study, idempotency_key: str | None = None, archive: bytes = b""
) -> str:
    """Returns the study's id; for a key that the caller has sent before, the id that it got then."""
    caller.require_member()
    request_digest = digest(study)
    with service.database.read() as session:
        if earlier := _submitted_before(session, caller, idempotency_key, request_digest):
            return earlier
        workers.require_openroad(session, study)
    expansion = expand(visibility.catalog_for(service, caller), study)
    rows = point_rows(expansion.points)
    with service.database.write() as session:
        if earlier := _submitted_before(session, caller, idempotency_key, request_digest):
            return earlier
        quotas.require_room(session, caller.user_id, points=len(rows), size=len(archive))
        at = now(session)
        record = StudyRecord(
            id=secrets.token_hex(6),
            owner_id=caller.user_id,
            definition={
                "paper": study.paper and find(study.paper, load_papers()),
                "sweep": stored_sweeps(service, study),
            },
            left_out=[each.model_dump() for each in expansion.left_out],
            idempotency_key=idempotency_key,
            request_digest=request_digest,
            created_at=at,
            updated_at=at,
        )
        records.describe(record, study.name, study.notes)
        session.add(record)
        session.flush()
        insert_points(session, record, rows)
        note_uploads(service, session, caller, record.id, expansion.points)
        if archive:
            session.add(ArchiveRecord(study_id=record.id, content=archive))
    begin(service, record.id)
    return record.id


def duplicate(service: Service, caller: Caller, study_id: str) -> str:
    """The copy is the caller's, and runs with today's sources and tools."""
    with service.database.read() as session:
        study = views.definition(records.visible(session, caller, study_id))
    return create(service, caller, study.model_copy(update={"name": f"{study.name[:193]} (copy)"}))


def measure_again(service: Service, caller: Caller, study_id: str) -> str:
    """A copy in which every axis that the study did not state has today's default."""
    with service.database.read() as session:
        record = records.visible(session, caller, study_id)
        name = f"{record.name[:183]} (measured again)"
        study = validate_study(record.definition | {"name": name, "notes": record.notes})
    return create(service, caller, study)


def begin(service: Service, study_id: str) -> None:
    """Does the first batch, so that a small cached study is done in the reply. Workers do the rest."""
    planning.plan_some(service, study_id)
    reports.refresh_study(service.database, study_id)
    service.wake()


def stored_sweeps(service: Service, study: Study) -> list[dict[str, Any]]:
    """With the technology spelled out, since the server's default may change."""
    return study.on_technology(service.settings.default_technology).sweeps_to_store()


def _submitted_before(session: Session, caller: Caller, key: str | None, request_digest: str) -> str | None:
    if key is None:
        return None
    earlier = session.scalar(
        select(StudyRecord).where(StudyRecord.idempotency_key == key, StudyRecord.owner_id == caller.user_id)
    )
    if earlier and earlier.request_digest != request_digest:
        raise ConflictError(f"This key was used for a different study, {earlier.id}.", "Idempotency-Key")
    return earlier.id if earlier else None


def note_uploads(
    service: Service, session: Session, caller: Caller, study_id: str, points: Iterable[Point]
) -> None:
    for upload in {upload for point in points for upload in point.uploads}:
        uploads.require_on(service, session, caller)
        name, _, version = upload.partition("@")
        session.merge(StudyUploadRecord(study_id=study_id, name=name, version=version))


def point_rows(points: Iterable[Point]) -> list[dict[str, Any]]:
    return [
        {
            "definition": point.model_dump_json(),
            "core": point.core,
            "extensions": "+".join(sorted(point.extensions)),
            "algorithm": point.algorithm,
            "implementation": point.implementation,
            "operation": point.operation,
            "technology": point.technology,
        }
        for point in points
    ]


def insert_points(session: Session, study: StudyRecord, rows: Sequence[dict[str, Any]]) -> None:
    first = records.next_position(session, study)
    common = {"study_id": study.id, "status": "queued", "work": "plan", "calls": 0}
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        session.connection().execute(
            insert(PointRecord),
            [
                row | common | {"position": first + index, "revision": study.revision + index + 1}
                for index, row in enumerate(rows[start : start + _ROWS_AT_ONCE], start)
            ],
        )
    study.queued += len(rows)
    study.revision += len(rows)
