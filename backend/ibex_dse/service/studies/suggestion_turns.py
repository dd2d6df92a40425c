"""Taking a suggestion further: its `suggest` step is queued, and then its proposals become sweeps.

Each part may be done twice, so a worker may stop between any two.
"""

import logging

from sqlalchemy import delete, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from ibex_dse.catalog.uploads import proposals
from ibex_dse.db.engine import now
from ibex_dse.db.queue import DemandRecord, PointStepRecord, StepRecord
from ibex_dse.db.studies import PointRecord, StudyRecord, SuggestionRecord
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.given import point_with
from ibex_dse.domain.point import Point
from ibex_dse.domain.steps.suggest import SuggestResult
from ibex_dse.domain.study_file import validate_study
from ibex_dse.planning import suggestions
from ibex_dse.planning.restate import as_sweep
from ibex_dse.service import visibility
from ibex_dse.service.accounts.access import owner_of
from ibex_dse.service.errors import ServiceError, UnavailableError
from ibex_dse.service.holdings import uploads
from ibex_dse.service.queue import workers
from ibex_dse.service.queue.demands import OPEN, UNSYNCED
from ibex_dse.service.service import Service
from ibex_dse.service.studies import given, planning, records, sweeps
from ibex_dse.service.studies.reports import SUGGEST

_log = logging.getLogger(__name__)


def advance_all(service: Service) -> bool:
    """False if every suggestion must wait."""
    with service.database.read() as session:
        finding = select(StudyRecord.id).join(SuggestionRecord).where(SuggestionRecord.state == "finding")
        due = session.scalars(finding.where(~StudyRecord.changing)).all() if workers.working(session) else []
    return any([_advance(service, study_id) for study_id in due])  # noqa: C419 - each must have its turn


def is_finding(session: Session, study_id: str) -> bool:
    return _finding(session, study_id) is not None


def cancel(session: Session, study_id: str) -> None:
    if record := _finding(session, study_id):
        record.state = "cancelled"


def retry(session: Session, study_id: str) -> None:
    record = session.get(SuggestionRecord, study_id)
    if record and record.state in ("failed", "cancelled"):
        record.state, record.error = "finding", None
        own = PointStepRecord.point_id.in_(select(PointRecord.id).where(PointRecord.study_id == study_id))
        links = delete(PointStepRecord).where(own, PointStepRecord.role.startswith(SUGGEST))
        session.execute(links, execution_options=UNSYNCED)


def _advance(service: Service, study_id: str) -> bool:
    try:
        return _take_turn(service, study_id)
    except UnavailableError:  # a full disk
        return False
    except (InputError, ServiceError) as error:
        cause = error.message
    except DBAPIError:
        raise
    except Exception as error:  # one suggestion must not hold up every study behind it
        _log.exception("could not take a suggestion further")
        cause = f"The suggestion broke with {type(error).__name__}: {error}"
    with service.database.write() as session:
        if record := _finding(session, study_id):
            record.state, record.error = "failed", cause
    return True


def _take_turn(service: Service, study_id: str) -> bool:
    with service.database.read() as session:
        base = session.scalar(select(PointRecord).filter_by(study_id=study_id, position=0))
        if base is None:
            raise InputError("the unchanged firmware has been removed from the study")
        point_id, point = base.id, Point.model_validate_json(base.definition)
        steps = session.execute(
            select(PointStepRecord.role, DemandRecord.status, DemandRecord.error, StepRecord.result)
            .join(StepRecord, StepRecord.id == PointStepRecord.step_id)
            .join(DemandRecord, DemandRecord.step_id == StepRecord.id)
            .where(PointStepRecord.point_id == point_id, DemandRecord.study_id == study_id)
            .where(PointStepRecord.role.startswith(SUGGEST))
        ).all()
    last = next((each for each in steps if each.role == SUGGEST), None)
    if last is None:
        _queue(service, study_id, point_id, point)
    elif last.status == "done":
        _add_proposals(service, study_id, point, SuggestResult.model_validate_json(last.result))
    elif last.status not in OPEN:
        raise InputError(next((each.error for each in steps if each.error), "its step was cancelled"))
    return last is None or last.status == "done"


def _queue(service: Service, study_id: str, point_id: int, point: Point) -> None:
    catalog = visibility.catalog_of_study(service, study_id)
    with service.database.write() as session:
        if record := _finding(session, study_id):
            toolchain = workers.toolchain(workers.working(session))
            steps = suggestions.plan_finding(catalog, point, record.instructions, toolchain)
            roles = {role if role == SUGGEST else f"{SUGGEST}:{role}": step for role, step in steps.items()}
            earlier = (PointStepRecord.point_id == point_id) & PointStepRecord.role.startswith(SUGGEST)
            session.execute(delete(PointStepRecord).where(earlier), execution_options=UNSYNCED)
            planning.attach(session, study_id, {point_id: roles})
    service.wake()


def _add_proposals(service: Service, study_id: str, point: Point, found: SuggestResult) -> None:
    with service.database.read() as session:
        if _finding(session, study_id) is None:
            return
        owner = owner_of(session.get_one(StudyRecord, study_id))
        point = point_with(point, given.restorer(session))
    catalog, ids = visibility.catalog_for(service, owner, study_id), []
    for upload, files in map(proposals.extension_of, found.proposals):
        if not catalog.shelf.holds(upload.id):
            uploads.keep(service, owner, upload, files, pinned_only=True)
        ids.append(upload.id)
    more = [suggestions.with_extensions(as_sweep(catalog, point), [each]) for each in ids]
    more += suggestions.rivals(catalog, point, found.standard)
    if more:
        sweeps.add_sweeps(service, owner, study_id, validate_study({"sweep": more}))
    with service.database.write() as session:
        if record := _finding(session, study_id):
            study = session.get_one(StudyRecord, study_id)
            record.state, record.result, record.uploads = "found", found.model_dump_json(), ids
            record.points, study.updated_at = records.next_position(session, study), now(session)


def _finding(session: Session, study_id: str) -> SuggestionRecord | None:
    record = session.get(SuggestionRecord, study_id)
    return record if record and record.state == "finding" else None
