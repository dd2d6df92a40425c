"""Which holdings a study uses, and what follows from that for sharing it and for reading its files."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, false, or_, select
from sqlalchemy.orm import Session

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.resolving import holdings_named
from ibex_dse.db.holdings import UseRecord
from ibex_dse.db.queue import PointStepRecord
from ibex_dse.db.studies import PointRecord, StudyRecord
from ibex_dse.domain.holding import Holding, HoldingKind, split_name
from ibex_dse.domain.point import Point
from ibex_dse.domain.study import Study
from ibex_dse.service import confinement
from ibex_dse.service.accounts.access import Caller, owner_of
from ibex_dse.service.errors import ConflictError
from ibex_dse.service.holdings import records
from ibex_dse.service.service import Service

WITHHELD = "It was built from an upload or a library that is no longer shared with you."


Id = tuple[HoldingKind, str]
"""`name@version`, or the name alone of a technology for which a point states no version."""


@dataclass(frozen=True)
class Held:
    holdings: Sequence[Holding]
    by_bare_name: Sequence[Holding]


def ids_in(point: Point) -> Iterator[Id]:
    yield from (("upload", each) for each in point.uploads)
    yield "technology", "@".join(filter(None, (point.technology, point.library_version)))


def held_for(catalog: Catalog, study: Study, ids: Collection[Id]) -> Held:
    """Where two people hold the same version, it is the one whom the sweep named."""
    named = [
        (text, holding)
        for sweep in study.on_technology(catalog.default_technology).with_calls
        for (_, text), holding in holdings_named(catalog, sweep).items()
        if (holding.kind, holding.id) in ids
    ]
    unnamed = {each for each in ids if "@" in each[1]} - {(holding.kind, holding.id) for _, holding in named}
    holdings = [
        *(holding for _, holding in named),
        *(catalog.shelf.holder_of(*each) for each in sorted(unnamed)),
    ]
    bare = (holding for text, holding in named if split_name(text)[1] == text.strip())
    return Held(list(dict.fromkeys(holdings)), list(dict.fromkeys(bare)))


def note(service: Service, session: Session, caller: Caller, study: StudyRecord, held: Held) -> None:
    """In the transaction that adds the points, so that a withdrawal comes either before it or after."""
    owner = owner_of(study)
    if any(holding.kind == "upload" for holding in held.holdings):
        confinement.require_on(service, session, caller)
    for holding in held.holdings:
        record = records.record_of(session, holding)
        if record.deleted or not owner.sees(record):
            raise ConflictError(f"{holding.full_name} is not shared with {owner.name}, whose study this is.")
        session.merge(UseRecord(study_id=study.id, holding_id=record.id, name=holding.name))
    for holding in held.by_bare_name:
        records.form_habit(session, caller.user_id, holding)
    if study.shared:
        require_shareable(session, study)


def keep_only(session: Session, study_id: str, ids: Collection[Id]) -> None:
    """For a study that has lost its other points. Those of the first release state no library's version."""
    for use in of_study(session, study_id):
        if not any((use.holding.kind, each) in ids for each in (_id_in_points(use), use.name)):
            session.delete(use)


def require_shareable(session: Session, study: StudyRecord) -> None:
    """A study's results, logs, programs and netlists give away what it used."""
    owner = owner_of(study)
    for use in of_study(session, study.id):
        held = use.holding
        if held.shared or (held.deleted and owner.owns(held)):
            continue
        if owner.owns(held):
            cause = f"{held.name}@{held.version}, which is private. Share it first"
        else:
            cause = f"{records.owner_name(held.owner)}/{_id_in_points(use)}, which its owner does not share"
        raise ConflictError(f"A shared study cannot use {cause}.", "shared")


def opens_step(session: Session, caller: Caller, study_id: str, step_id: int) -> bool:
    """Whether the study gives the caller this step's log and files."""
    withheld = _withheld(session, caller, study_id)
    if not withheld:
        return True
    others = select(PointRecord.id).join(PointStepRecord).where(PointStepRecord.step_id == step_id)
    return bool(session.scalar(others.where(PointRecord.study_id == study_id, ~using(withheld)).limit(1)))


def opens_point(session: Session, caller: Caller, study_id: str, point_id: int) -> bool:
    withheld = using(_withheld(session, caller, study_id))
    return not session.scalar(select(PointRecord.id).where(PointRecord.id == point_id, withheld))


def opens_study(session: Session, caller: Caller, study_id: str, but_for: Collection[str]) -> bool:
    """Whether the caller sees all that it uses, apart from the uploads with these ids."""
    return all(_id_in_points(use) in but_for for use in _withheld(session, caller, study_id))


def using(uses: Iterable[UseRecord]) -> ColumnElement[bool]:
    """Of the points of these uses' study, those that have any of them."""
    return or_(false(), *map(_having, uses))


def of_study(session: Session, study_id: str) -> Sequence[UseRecord]:
    return session.scalars(select(UseRecord).where(UseRecord.study_id == study_id)).all()


def names_of(session: Session, holding_id: int) -> set[str]:
    """What studies call it."""
    return set(session.scalars(select(UseRecord.name).where(UseRecord.holding_id == holding_id)))


def _having(use: UseRecord) -> ColumnElement[bool]:
    if use.holding.kind == "upload":
        return PointRecord.definition.contains(f'"{_id_in_points(use)}"', autoescape=True)
    is_versioned = PointRecord.definition.contains('"library_version":"', autoescape=True)
    is_this_one = PointRecord.definition.contains(
        f'"library_version":"{use.holding.version}"', autoescape=True
    )
    return (PointRecord.technology == use.name) & (is_this_one | ~is_versioned)


def _withheld(session: Session, caller: Caller, study_id: str) -> list[UseRecord]:
    return [use for use in of_study(session, study_id) if not caller.sees(use.holding)]


def _id_in_points(use: UseRecord) -> str:
    return f"{use.name}@{use.holding.version}"
