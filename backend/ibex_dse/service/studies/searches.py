"""A study's search as its users meet it: beginning, reading, stopping, and giving it more budget."""

from collections.abc import Collection

from sqlalchemy.orm import Session

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.resolving import holdings_named
from ibex_dse.db.engine import Database, now
from ibex_dse.db.studies import SearchRecord, StudyRecord
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.holding import Holding
from ibex_dse.domain.search import Budget, Search
from ibex_dse.domain.search_report import SearchReport
from ibex_dse.domain.study import Study
from ibex_dse.search.report import report_on
from ibex_dse.search.space import Space
from ibex_dse.search.trials import Record
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.errors import ConflictError, NotFoundError
from ibex_dse.service.holdings import uses
from ibex_dse.service.service import Service
from ibex_dse.service.studies import changes, comparing, records


def new_record(catalog: Catalog, study: Study) -> SearchRecord:
    """Refuses a search that cannot be run. A worker takes the first turn."""
    return SearchRecord(
        record=Record(space=Space(catalog, study).extent).model_dump_json(),
        holdings=[version_of(each) for each in catalog.shelf.holdings],
    )


def version_of(holding: Holding) -> str:
    """It stays the same when the holding is renamed."""
    return f"{holding.owner}@{holding.version}"


def named_in(catalog: Catalog, study: Study) -> set[uses.Id]:
    """The uploads and libraries that its points may come to use."""
    sweeps = study.on_technology(catalog.default_technology).with_calls
    return {(held.kind, held.id) for sweep in sweeps for held in holdings_named(catalog, sweep).values()}


def report(database: Database, caller: Caller, study_id: str) -> SearchReport:
    with database.read() as session:
        study = records.visible(session, caller, study_id)
        stored, search = _stored(session, study), search_of(study)
        record, minutes = Record.model_validate_json(stored.record), minutes_of(session, stored)
        is_searching = stored.since is not None
    found = report_on(search, record, comparing.subjects_by_position(database, study_id), minutes)
    if is_searching and found.ending:  # a worker has yet to take note of its last points
        return found.model_copy(update={"ending": None, "stopping": True})
    return found


def stop(database: Database, caller: Caller, study_id: str) -> None:
    """It chooses nothing more. The points in progress are finished."""
    with database.write() as session:
        study = records.changeable(session, caller, study_id)
        halt(session, study, _stored(session, study))


def halt(session: Session, study: StudyRecord, stored: SearchRecord) -> None:
    record = Record.model_validate_json(stored.record)
    if stored.since is not None:
        record.ending, record.notice = record.ending or "stopped", None
        save(session, study, stored, record, searching=False)


def set_budget(service: Service, caller: Caller, study_id: str, budget: Budget) -> None:
    """What it has spent counts against the new budget. A search that had ended goes on."""
    with service.database.write() as session:
        study = records.changeable(session, caller, study_id)
        stored = _stored(session, study)
        record = Record.model_validate_json(stored.record)
        if record.ending == "exhausted" and not study.cancelled:
            raise ConflictError("The search has measured every design of its space.")
        spent = {
            "syntheses": record.syntheses,
            "points": record.points,
            "minutes": minutes_of(session, stored),
        }
        for name, amount in budget.model_dump(exclude_none=True).items():
            if amount < spent[name] or (amount == spent[name] and not study.cancelled):
                raise InputError(
                    f"the search has spent {spent[name]:,.4g} already: give more than that", name
                )
        restate(study, budget=budget.model_dump(exclude_none=True))
        record.ending = record.notice = None
        save(session, study, stored, record, searching=True)
        if study.cancelled:
            changes.record(session, study, [changes.RETRY, changes.DROP_UNMET])
    changes.finish(service.database, study_id)
    service.wake()


def positions(session: Session, study: StudyRecord) -> Collection[int]:
    """Of the points that its search chose, if it has one."""
    stored = session.get(SearchRecord, study.id)
    trials = Record.model_validate_json(stored.record).trials if stored else []
    return {trial.point for trial in trials if trial.point is not None}


def search_of(study: StudyRecord) -> Search:
    return Search.model_validate(study.definition["search"])


def restate(study: StudyRecord, **changed: object) -> None:
    study.definition = study.definition | {"search": study.definition["search"] | changed}


def minutes_of(session: Session, stored: SearchRecord) -> float:
    return (stored.seconds + (0 if stored.since is None else now(session) - stored.since)) / 60


def save(
    session: Session, study: StudyRecord, stored: SearchRecord, record: Record, *, searching: bool
) -> None:
    at = now(session)
    stored.seconds, stored.since = 60 * minutes_of(session, stored), at if searching else None
    stored.record, stored.waits_for, stored.due_at = record.model_dump_json(), [], 0.0
    stored.version += 1
    study.updated_at = at


def _stored(session: Session, study: StudyRecord) -> SearchRecord:
    if (stored := session.get(SearchRecord, study.id)) is None:
        raise NotFoundError("This study has no search.", "study_id")
    return stored
