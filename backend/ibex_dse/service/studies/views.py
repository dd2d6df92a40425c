"""Studies as the API shows them."""

from datetime import datetime
from typing import Literal

from pydantic import Field
from sqlalchemy import ColumnElement, func, select

from ibex_dse.db.accounts import UserRecord
from ibex_dse.db.engine import Database
from ibex_dse.db.studies import ArchiveRecord, StudyRecord, SuggestionRecord
from ibex_dse.domain.study import Study
from ibex_dse.planning.expand import LeftOut
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.holdings import spelling
from ibex_dse.service.studies import records
from ibex_dse.service.view import Page, Paging, View, moment

StudyStatus = Literal["queued", "running", "searching", "done"]


class Counts(View):
    total: int
    queued: int
    running: int
    done: int
    failed: int
    cancelled: int


class StudySummary(View):
    id: str = Field(examples=["3f9a1c07b2e4"])
    name: str
    notes: str
    owner: str | None
    shared: bool
    can_edit: bool
    can_withdraw: bool
    """Whether you may make it private. An owner who has been made a viewer still may."""
    status: StudyStatus
    """`done` once every point has ended, whether done, failed or cancelled, and nothing searches for more."""
    counts: Counts
    """Points by status."""
    revision: int
    """Rises whenever a point changes."""
    created_at: datetime
    updated_at: datetime


class StudyDetail(StudySummary):
    definition: Study
    """With the names that mean its uploads and libraries to you."""
    left_out: list[LeftOut]
    imported: bool
    """It came from an archive, so it has `/differences`."""
    suggests: bool
    """It measures suggested instructions, so it has `/suggestions`."""


class StudyFilter(Paging):
    q: str = Field(default="", max_length=200)
    """Words that the name or notes must all contain, in any case."""
    status: StudyStatus | None = None
    owner: str | None = Field(default=None, max_length=64)


def get(database: Database, caller: Caller, study_id: str) -> StudyDetail:
    with database.read() as session:
        study = records.visible(session, caller, study_id)
        return StudyDetail.model_validate(
            dict(_summary(study, caller))
            | {
                "definition": spelling.for_reader(session, caller, study.id, stored_definition(study)),
                "left_out": study.left_out,
                "imported": session.get(ArchiveRecord, study_id) is not None,
                "suggests": session.get(SuggestionRecord, study_id) is not None,
            }
        )


def listing(database: Database, caller: Caller, wanted: StudyFilter) -> Page[StudySummary]:
    """Newest first."""
    conditions = [records.seen_by(caller)]
    conditions += [
        StudyRecord.search_text.contains(word, autoescape=True) for word in wanted.q.casefold().split()
    ]
    if wanted.status:
        conditions.append(_has_status(wanted.status))
    if wanted.owner:
        conditions.append(StudyRecord.owner.has(UserRecord.name == wanted.owner.lower()))
    with database.read() as session:
        found = select(StudyRecord).where(*conditions).order_by(StudyRecord.created_at.desc(), StudyRecord.id)
        return Page(
            items=[
                _summary(s, caller) for s in session.scalars(found.limit(wanted.limit).offset(wanted.offset))
            ],
            total=session.execute(select(func.count(StudyRecord.id)).where(*conditions)).scalar_one(),
            limit=wanted.limit,
            offset=wanted.offset,
        )


def stored_definition(study: StudyRecord) -> Study:
    stored = study.definition | {"name": study.name, "notes": study.notes}
    return Study.model_validate(stored).as_it_was_stored()


def _summary(study: StudyRecord, caller: Caller) -> StudySummary:
    total = records.size(study)
    return StudySummary(
        id=study.id,
        name=study.name,
        notes=study.notes,
        owner=study.owner.name if study.owner else None,
        shared=study.shared,
        can_edit=caller.changes(study),
        can_withdraw=caller.is_admin or caller.owns(study),
        status=_status(study),
        counts=Counts(
            total=total,
            queued=study.queued,
            running=study.running,
            done=study.done,
            failed=study.failed,
            cancelled=study.cancelled,
        ),
        revision=study.revision,
        created_at=moment(study.created_at),
        updated_at=moment(study.updated_at),
    )


def _status(study: StudyRecord) -> StudyStatus:
    if study.searching:
        return "searching"
    if study.queued + study.running == 0:
        return "running" if study.changing else "done"
    return "queued" if study.queued == records.size(study) else "running"


def _has_status(status: StudyStatus) -> ColumnElement[bool]:
    ended = (StudyRecord.queued + StudyRecord.running == 0) & ~StudyRecord.changing
    begun = StudyRecord.running + StudyRecord.done + StudyRecord.failed + StudyRecord.cancelled > 0
    if status == "searching":
        return StudyRecord.searching.expression
    return (
        ~StudyRecord.searching & {"done": ended, "running": begun & ~ended, "queued": ~begun & ~ended}[status]
    )
