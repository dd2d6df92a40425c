"""A stored sweep says whose upload or library each name means. A reader gets the names that mean the same."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.resolving import holding_named, respelled_study
from ibex_dse.db.holdings import HoldingRecord
from ibex_dse.domain.holding import MACHINE, HoldingKind, split_name
from ibex_dse.domain.names import fold
from ibex_dse.domain.study import Study
from ibex_dse.service import visibility
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.holdings import uses
from ibex_dse.service.holdings.records import owner_name


def to_store(catalog: Catalog, study: Study) -> Study:
    """Also spells out the technology, since the server's default may change."""

    def in_full(kind: HoldingKind, text: str, key: str) -> str:
        if (held := holding_named(catalog, kind, text, key)) is None:
            return text
        return held.id if split_name(text)[2] else held.full_name

    return respelled_study(study.on_technology(catalog.default_technology), in_full)


def for_reader(session: Session, caller: Caller, study_id: str, stored: Study) -> Study:
    """Follows what has been renamed, and leaves out the owner where the bare name is sure to mean theirs."""
    used = uses.of_study(session, study_id)
    if not used:
        return stored
    habits = visibility.habits_of(session, caller)
    held_now = select(HoldingRecord.kind, HoldingRecord.name).where(
        HoldingRecord.owner_id == caller.user_id, ~HoldingRecord.deleted, ~HoldingRecord.pinned_only
    )
    own = {(kind, fold(name)) for kind, name in session.execute(held_now)}

    def as_read(kind: HoldingKind, text: str, _key: str) -> str:
        owner, name, version = split_name(text)
        for use in used:
            held = use.holding
            is_named = (held.kind, fold(use.name)) == (kind, fold(name))
            if is_named and owner in ("", owner_name(held.owner)) and held.version.startswith(version):
                break
        else:
            return text
        # A new name is as private as what it names.
        name = held.name if caller.sees(held) else use.name
        if version:
            return f"{name}@{version}"
        meant = caller.holder if (kind, fold(name)) in own else habits.get((kind, fold(name)))
        is_bare = meant == owner_name(held.owner) or caller.holder == owner_name(held.owner) == MACHINE
        return name if is_bare else f"{owner_name(held.owner)}/{name}"

    return respelled_study(stored, as_read)
