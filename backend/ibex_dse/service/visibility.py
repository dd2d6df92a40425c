"""Each person's catalog, which has nothing that is private to others: not even a suggestion names it."""

from typing import cast

from sqlalchemy import select
from sqlalchemy.orm import Session

from ibex_dse.catalog.catalog import Catalog, catalog_with, machine_holdings
from ibex_dse.catalog.shelf import Key, Shelf
from ibex_dse.db.holdings import HabitRecord, HoldingRecord, UseRecord
from ibex_dse.db.studies import StudyRecord
from ibex_dse.domain.holding import Holding, HoldingKind
from ibex_dse.service.accounts.access import Caller, owner_of
from ibex_dse.service.holdings.records import as_holding, owner_name
from ibex_dse.service.service import Service


def catalog_for(service: Service, caller: Caller, study_id: str | None = None) -> Catalog:
    """With a study, also what it uses under the names of that day, as far as the caller still sees it."""
    with service.database.read() as session:
        shelf = shelf_for(service, session, caller, study_id)
    return catalog_with(service.settings, shelf)


def catalog_of_study(service: Service, study_id: str) -> Catalog:
    """For planning its points: only what it uses, and its owner still sees."""
    with service.database.read() as session:
        study = session.get(StudyRecord, study_id)
        used = _used(session, owner_of(study), study_id) if study else []
    return catalog_with(service.settings, Shelf(of_study=used))


def shelf_for(service: Service, session: Session, caller: Caller, study_id: str | None = None) -> Shelf:
    records = session.scalars(
        select(HoldingRecord).where(~HoldingRecord.deleted, caller.visible(HoldingRecord))
    )
    holdings, of_machine = [], {}
    for record in records:
        if record.owner_id is None:
            of_machine[record.kind, record.name, record.version] = record
        else:
            holdings.append(as_holding(record))
    for each in machine_holdings(service.settings):
        if known := of_machine.get((each.kind, each.name, each.version)):
            holdings.append(each.model_copy(update={"shared": known.shared, "record_id": known.id}))
        elif caller.is_admin:
            holdings.append(each)
    return Shelf(
        viewer=caller.holder,
        is_admin=caller.is_admin,
        holdings=sorted(holdings, key=lambda each: each.added),
        habits=habits_of(session, caller),
        of_study=_used(session, caller, study_id) if study_id else (),
    )


def habits_of(session: Session, caller: Caller) -> dict[Key, str]:
    habits = session.scalars(select(HabitRecord).where(HabitRecord.user_id == caller.user_id))
    return {(cast(HoldingKind, each.kind), each.folded_name): owner_name(each.owner) for each in habits}


def _used(session: Session, caller: Caller, study_id: str) -> list[Holding]:
    return [
        as_holding(use.holding).model_copy(update={"name": use.name})
        for use in session.scalars(select(UseRecord).where(UseRecord.study_id == study_id))
        if caller.sees(use.holding) and not use.holding.deleted
    ]
