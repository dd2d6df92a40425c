"""Between holdings and their rows."""

from typing import cast

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from ibex_dse.db.accounts import UserRecord
from ibex_dse.db.holdings import HabitRecord, HoldingRecord
from ibex_dse.domain.holding import MACHINE, Holding, HoldingKind
from ibex_dse.domain.names import fold


def owner_name(owner: UserRecord | None) -> str:
    return owner.name if owner else MACHINE


def owner_id(session: Session, name: str) -> int | None:
    return session.scalar(select(UserRecord.id).where(UserRecord.name == name))


def as_holding(record: HoldingRecord) -> Holding:
    return Holding(
        kind=cast(HoldingKind, record.kind),
        owner=owner_name(record.owner),
        name=record.name,
        version=record.version,
        added=record.added_at,
        shared=record.shared,
        pinned_only=record.pinned_only,
        record_id=record.id,
    )


def named_like(session: Session, holding: Holding) -> ColumnElement[bool]:
    """The rows of all its versions, deleted ones too."""
    return (
        (HoldingRecord.owner_id == owner_id(session, holding.owner))
        & (HoldingRecord.kind == holding.kind)
        & (HoldingRecord.name == holding.name)
    )


def is_held(session: Session, holding: Holding) -> bool:
    record = _find(session, holding)
    return record is not None and not record.deleted


def record_of(session: Session, holding: Holding) -> HoldingRecord:
    """A holding that has no row gets a private one, or the one that it had before it was deleted."""
    if holding.record_id is not None:
        return session.get_one(HoldingRecord, holding.record_id)
    record = _find(session, holding)
    if record is None:
        record = HoldingRecord(
            kind=holding.kind,
            owner_id=owner_id(session, holding.owner),
            name=holding.name,
            version=holding.version,
            added_at=holding.added,
            disk_bytes=0,
        )
        session.add(record)
    record.deleted = False
    session.flush()
    return record


def form_habit(session: Session, user_id: int | None, holding: Holding) -> None:
    if user_id is not None:
        meant = owner_id(session, holding.owner)
        session.merge(
            HabitRecord(user_id=user_id, kind=holding.kind, folded_name=fold(holding.name), owner_id=meant)
        )


def drop_habit(session: Session, user_id: int | None, holding: Holding) -> None:
    """For someone who gives up the name by their own act."""
    session.execute(
        delete(HabitRecord).where(
            HabitRecord.user_id == user_id,
            HabitRecord.kind == holding.kind,
            HabitRecord.folded_name == fold(holding.name),
            HabitRecord.owner_id == owner_id(session, holding.owner),
        )
    )


def _find(session: Session, holding: Holding) -> HoldingRecord | None:
    same = select(HoldingRecord).where(named_like(session, holding), HoldingRecord.version == holding.version)
    return session.scalar(same.order_by(HoldingRecord.deleted).limit(1))
