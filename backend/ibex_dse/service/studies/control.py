"""Renaming, sharing, cancelling, retrying and deleting a study."""

from typing import Annotated

from pydantic import Field, StringConstraints

from ibex_dse.db.engine import Database, now
from ibex_dse.db.studies import SearchRecord
from ibex_dse.domain.lenient import Storable
from ibex_dse.service.accounts import quotas
from ibex_dse.service.accounts.access import Caller, owner_of
from ibex_dse.service.errors import ConflictError
from ibex_dse.service.holdings import uploads, uses
from ibex_dse.service.service import Service
from ibex_dse.service.studies import changes, records, reports, searches, submit, suggestion_turns
from ibex_dse.service.view import Form


class StudyChange(Form):
    """What is left out stays as it is."""

    name: (
        Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200), Storable]
        | None
    ) = Field(default=None, examples=["Ascon for chapter 5"])
    notes: Annotated[str, StringConstraints(max_length=20_000), Storable] | None = None
    shared: bool | None = None
    """Whether everyone in the lab may read it."""


def change(database: Database, caller: Caller, study_id: str, wanted: StudyChange) -> None:
    with database.write() as session:
        study = records.visible(session, caller, study_id)
        if not (caller.owns(study) and wanted == StudyChange(shared=False)):
            caller.require_change(study)
        records.describe(
            study, wanted.name or study.name, study.notes if wanted.notes is None else wanted.notes
        )
        if wanted.shared:
            if suggestion_turns.is_finding(session, study_id):
                raise ConflictError("Its proposals will be private. Share it once they are there.", "shared")
            uses.require_shareable(session, study)
        if wanted.shared is not None:
            study.shared = wanted.shared
        study.updated_at = now(session)


def cancel(database: Database, caller: Caller, study_id: str) -> None:
    """What has been measured stays. A step that another study needs runs on."""
    with database.write() as session:
        study = records.changeable(session, caller, study_id)
        if search := session.get(SearchRecord, study_id):
            searches.halt(session, study, search)
        suggestion_turns.cancel(session, study_id)
        changes.record(session, study, [changes.CANCEL])
    changes.finish(database, study_id)
    reports.refresh_study(database, study_id)


def retry(service: Service, caller: Caller, study_id: str) -> None:
    """Queues the failed and the cancelled points again, and a suggestion that did not end well."""
    with service.database.write() as session:
        study = records.changeable(session, caller, study_id)
        suggestion_turns.retry(session, study_id)
        if points := study.failed + study.cancelled:
            quotas.require_room(session, study.owner_id, points=points)
            changes.record(session, study, [changes.RETRY, changes.DROP_UNMET])
    submit.begin(service, study_id)


def remove(service: Service, caller: Caller, study_id: str) -> None:
    """Its steps stay in the cache until pruning needs the room. Proposals that only it used go with it."""
    with service.database.write() as session:
        study = records.changeable(session, caller, study_id)
        owner, used = owner_of(study), [use.holding_id for use in uses.of_study(session, study_id)]
        changes.record(session, study, [changes.DELETE])
    changes.finish(service.database, study_id)
    uploads.drop_unused_proposals(service, owner, used)
