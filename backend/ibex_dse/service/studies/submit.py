"""Storing a new study."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.orm import Session

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.published import load_papers
from ibex_dse.db.engine import now
from ibex_dse.db.studies import ArchiveRecord, StudyRecord, SuggestionRecord
from ibex_dse.domain.given import abridgements
from ibex_dse.domain.names import find
from ibex_dse.domain.point import Point
from ibex_dse.domain.study import Study
from ibex_dse.domain.study_file import validate_study
from ibex_dse.domain.values import digest
from ibex_dse.planning.expand import expand
from ibex_dse.service import visibility
from ibex_dse.service.accounts import quotas
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.errors import ConflictError
from ibex_dse.service.holdings import spelling, uses
from ibex_dse.service.queue import workers
from ibex_dse.service.service import Service
from ibex_dse.service.studies import changes, given, planning, records, reports, searches, views


@dataclass
class Used:
    """What some points use. Finding it takes seconds for a large study, so it is done outside the lock."""

    versions: set[uses.Id] = field(default_factory=set)
    abridgements: set[str] = field(default_factory=set)


def used_by(points: Iterable[Point]) -> Used:
    used = Used()
    for point in points:
        used.versions.update(uses.ids_in(point))
        used.abridgements.update(abridgements(point))
    return used


def create(
    service: Service,
    caller: Caller,
    study: Study,
    idempotency_key: str | None = None,
    archive: bytes = b"",
    catalog: Catalog | None = None,
    suggestion: SuggestionRecord | None = None,
) -> str:
    """Returns the study's id; for a key that the caller has sent before, the id that it got then."""
    caller.require_member()
    request_digest = digest(study)
    with service.database.read() as session:
        if earlier := _submitted_before(session, caller, idempotency_key, request_digest):
            return earlier
        workers.require_openroad(session, study)
    catalog = catalog or visibility.catalog_for(service, caller)
    expansion = expand(catalog, study)
    points = expansion.abridged
    used, additions = used_by(points), changes.additions(points)
    search = searches.new_record(catalog, study) if study.search else None
    named = searches.named_in(catalog, study) if study.search else set()
    held, spelled = uses.held_for(catalog, study, used.versions | named), spelling.to_store(catalog, study)
    definition = {
        "paper": study.paper and find(study.paper, load_papers()),
        **spelled.tables_to_store(),
        "sweep": spelled.sweeps_to_store(),
    }
    with service.database.write() as session:
        if earlier := _submitted_before(session, caller, idempotency_key, request_digest):
            return earlier
        quotas.require_room(session, caller.user_id, points=len(points), size=len(archive))
        at = now(session)
        record = StudyRecord(
            id=secrets.token_hex(6),
            owner_id=caller.user_id,
            definition=definition,
            left_out=[each.model_dump() for each in expansion.left_out],
            idempotency_key=idempotency_key,
            request_digest=request_digest,
            queued=len(points),
            created_at=at,
            updated_at=at,
        )
        records.describe(record, study.name, study.notes)
        session.add(record)
        session.flush()
        uses.note(service, session, caller, record, held)
        given.keep(session, record.id, expansion.given)
        changes.record(session, record, additions)
        if search:
            search.study_id, search.since = record.id, at
            session.add(search)
        if suggestion:
            suggestion.study_id = record.id
            session.add(suggestion)
        if archive:
            session.add(ArchiveRecord(study_id=record.id, content=archive))
    begin(service, record.id)
    return record.id


def duplicate(service: Service, caller: Caller, study_id: str) -> str:
    """The copy is the caller's, and runs with today's sources and tools."""
    study = views.get(service.database, caller, study_id).definition
    return create(service, caller, study.model_copy(update={"name": f"{study.name[:193]} (copy)"}))


def measure_again(service: Service, caller: Caller, study_id: str) -> str:
    """A copy in which every axis that the study did not state has today's default."""
    with service.database.read() as session:
        record = records.visible(session, caller, study_id)
        name = f"{record.name[:183]} (measured again)"
        stored = validate_study(record.definition | {"name": name, "notes": record.notes})
        if stored.search:
            stored = stored.model_copy(update={"search": stored.search.model_copy(update={"start": None})})
        study = spelling.for_reader(session, caller, study_id, stored)
    return create(service, caller, study)


def begin(service: Service, study_id: str) -> None:
    """Carries out the recorded changes, and plans the first batch, so that a small cached study is done in
    the reply. Workers do the rest."""
    changes.finish(service.database, study_id)
    planning.plan_some(service, study_id)
    reports.refresh_study(service.database, study_id)
    service.wake()


def _submitted_before(session: Session, caller: Caller, key: str | None, request_digest: str) -> str | None:
    if key is None:
        return None
    earlier = session.scalar(
        select(StudyRecord).where(StudyRecord.idempotency_key == key, StudyRecord.owner_id == caller.user_id)
    )
    if earlier and earlier.request_digest != request_digest:
        raise ConflictError(f"This key was used for a different study, {earlier.id}.", "Idempotency-Key")
    return earlier.id if earlier else None
