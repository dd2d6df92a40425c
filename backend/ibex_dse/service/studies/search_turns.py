"""Taking searches further. The points of a turn and the record of it are stored together, or not at all."""

import logging
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

from sqlalchemy import exists, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from ibex_dse.catalog.catalog import catalog_with
from ibex_dse.db.engine import Database, now
from ibex_dse.db.studies import PointRecord, SearchRecord, StudyRecord
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.point import Point
from ibex_dse.domain.search import Search, Start
from ibex_dse.domain.study import Study
from ibex_dse.planning.point_set import PointSet
from ibex_dse.search.space import Space
from ibex_dse.search.start import start_of
from ibex_dse.search.trials import Record, Trial, result_of
from ibex_dse.service import visibility
from ibex_dse.service.accounts import quotas
from ibex_dse.service.accounts.access import Caller, owner_of
from ibex_dse.service.errors import OverLimitError, ServiceError, UnavailableError
from ibex_dse.service.holdings import spelling, uses
from ibex_dse.service.queue import workers
from ibex_dse.service.service import Service
from ibex_dse.service.studies import changes, comparing, points, preview, records, searches, submit, views

_RETRY_SECONDS = 5
_ENDED = ("done", "failed")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Read:
    """A search as it was when its turn began."""

    study_id: str
    study: Study
    search: Search
    owner: Caller
    record: Record
    holdings: frozenset[str]
    minutes: float
    next_position: int
    version: tuple[object, ...]


def advance_all(service: Service) -> bool:
    """False if every search must wait."""
    with service.database.read() as session:
        if not workers.working(session):
            return False
        searching = select(SearchRecord).join(StudyRecord).where(SearchRecord.since.is_not(None))
        found = session.scalars(searching.where(~StudyRecord.changing, SearchRecord.due_at <= now(session)))
        due = [each.study_id for each in found.all() if _has_news(session, each)]
    return any([_advance(service, study_id) for study_id in due])  # noqa: C419 - each must have its turn


def _has_news(session: Session, stored: SearchRecord) -> bool:
    """A cancelled point is no news, until it is queued again and ends."""
    ended = exists().where(
        PointRecord.study_id == stored.study_id,
        PointRecord.position.in_(stored.waits_for),
        PointRecord.status.in_(_ENDED),
    )
    return not stored.waits_for or bool(session.scalar(select(ended)))


def _advance(service: Service, study_id: str) -> bool:
    read = _read(service, study_id)
    if read is None:
        return False
    try:
        return _take_turns(service, read)
    except (OverLimitError, UnavailableError) as error:
        _note(service, read, f"It waits for room. {error.message}", ends=False)
    except (InputError, ServiceError) as error:
        _note(service, read, error.message, ends=True)
    except DBAPIError:
        raise
    except Exception as error:  # one search must not hold up every study behind it
        _log.exception("could not take a search further")
        _note(service, read, f"The search broke with {type(error).__name__}: {error}", ends=True)
    return False


def _read(service: Service, study_id: str) -> _Read | None:
    with service.database.read() as session:
        study, stored = session.get(StudyRecord, study_id), session.get(SearchRecord, study_id)
        if study is None or stored is None or stored.since is None or study.changing:
            return None
        return _Read(
            study_id=study_id,
            study=views.stored_definition(study),
            search=searches.search_of(study),
            owner=owner_of(study),
            record=Record.model_validate_json(stored.record),
            holdings=frozenset(stored.holdings),
            minutes=searches.minutes_of(session, stored),
            next_position=records.next_position(session, study),
            version=_version(session, study, stored),
        )


def _version(session: Session, study: StudyRecord, stored: SearchRecord) -> tuple[object, ...]:
    return stored.version, records.outline(session, study)


def _take_turns(service: Service, read: _Read) -> bool:
    from ibex_dse.search.course import Course  # Optuna is slow to load, and most workers never need it

    record, space = read.record.model_copy(deep=True), _space(service, read)
    subjects = comparing.subjects_by_position(service.database, read.study_id)
    for trial in record.running:
        if (subject := subjects[trial.point or 0]).status in _ENDED:
            trial.result = result_of(subject, read.search.metrics, scout=trial.scout)
    start = read.search.start or _start(service, read, space)
    held = _Held(service, read)
    Course(space, start, record).advance(read.search.budget, read.minutes, held.add)
    record.notice = record.notice if record.ending else None

    new, fuller = held.points.points[held.count :], held.points.points.at(held.fuller)
    used = uses.held_for(space.catalog, read.study, submit.used_by([*new, *fuller]).versions)
    with service.database.write() as session:
        study, stored = session.get(StudyRecord, read.study_id), session.get(SearchRecord, read.study_id)
        if study is None or stored is None or _version(session, study, stored) != read.version:
            return True  # a user or another worker changed it meanwhile
        if new or fuller:
            quotas.require_room(session, study.owner_id, points=len(new) + len(fuller))
            uses.note(service, session, read.owner, study, used)
            study.queued += len(new)
            again = changes.redefinitions([held.ids[place] for place in held.fuller], fuller)
            changes.record(session, study, [*again, *changes.additions(new)])
        if read.search.start is None:
            searches.restate(study, start=start.model_dump(mode="json", exclude_defaults=True))
        searches.save(session, study, stored, record, searching=not record.ending or bool(record.running))
        stored.waits_for = [trial.point for trial in record.running]
    submit.begin(service, read.study_id)
    return True


class _Held:
    """The study's points. A scout's gains its other measurements in place."""

    def __init__(self, service: Service, read: _Read) -> None:
        columns = (PointRecord.id, PointRecord.position, PointRecord.definition)
        rows = list(points.rows_of_study(service.database, read.study_id, columns))
        self.points = PointSet(Point.model_validate_json(row.definition) for row in rows)
        self.ids, self.count = [row.id for row in rows], len(rows)
        self.fuller: list[int] = []
        self._positions, self._next_position = [row.position for row in rows], read.next_position

    def add(self, _trial: Trial, point: Point) -> int:
        before = self.points.find(point)
        place = self.points.add(point)
        if place >= self.count:
            return self._next_position + place - self.count
        if self.points.points[place] != before and place not in self.fuller:
            self.fuller.append(place)
        return int(self._positions[place])


def _start(service: Service, read: _Read, space: Space) -> Start:
    with service.database.read() as session:
        toolchain = workers.toolchain(workers.working(session) or workers.last_known(session))
        cached = partial(preview.cached_for, service, session, read.owner)
        return start_of(space, toolchain, cached, CacheLayout(service.settings.cache))


def _space(service: Service, read: _Read) -> Space:
    """Its names mean what they did when it was submitted, as far as its owner still sees that."""
    with service.database.read() as session:
        shelf = visibility.shelf_for(service, session, read.owner, read.study_id)
        spelled = spelling.for_reader(session, read.owner, read.study_id, read.study)
    shelf = replace(
        shelf, holdings=[each for each in shelf.holdings if searches.version_of(each) in read.holdings]
    )
    question = read.search.model_copy(update={"start": None, "sweeps": None})
    study = spelled.model_copy(update={"search": question, "sweep": spelled.searched})
    kept = _kept_space(service.database, read.study_id)
    key = (study, [(each.owner, each.id) for each in shelf.holdings])
    if kept.get("key") != key:
        kept |= {"space": Space(catalog_with(service.settings, shelf), study), "key": key}
    space: Space = kept["space"]
    return space


@lru_cache(maxsize=4)
def _kept_space(_database: Database, _study_id: str) -> dict[str, Any]:
    """Making a space's designs takes longer than a turn does."""
    return {}


def _note(service: Service, read: _Read, notice: str, *, ends: bool) -> None:
    record = read.record.model_copy(update={"notice": notice, "ending": "stuck" if ends else None})
    with service.database.write() as session:
        study, stored = session.get(StudyRecord, read.study_id), session.get(SearchRecord, read.study_id)
        if study and stored and _version(session, study, stored) == read.version:
            searches.save(session, study, stored, record, searching=not ends)
            stored.due_at = 0.0 if ends else now(session) + _RETRY_SECONDS
