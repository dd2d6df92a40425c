"""Per-user limits on queued points and disk."""

from collections.abc import Mapping

from pydantic import ByteSize
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ibex_dse.db.accounts import UserRecord
from ibex_dse.db.engine import disk_is_full
from ibex_dse.db.holdings import HoldingRecord
from ibex_dse.db.queue import DemandRecord, StepRecord
from ibex_dse.db.studies import ArchiveRecord, StudyRecord
from ibex_dse.domain.names import either
from ibex_dse.service.errors import DISK_FULL, OverLimitError, UnavailableError


def queued_points(session: Session, user_id: int) -> int:
    unfinished = func.sum(StudyRecord.queued + StudyRecord.running)
    return int(session.scalar(select(unfinished).where(StudyRecord.owner_id == user_id)) or 0)


def disk_bytes(session: Session, user_id: int) -> int:
    return sum(_disk_use(session, user_id).values())


def require_room(session: Session, user_id: int | None, *, points: int = 0, size: int = 0) -> None:
    """Refuses to queue `points` more, or to store `size` more bytes, beyond the user's limits."""
    if disk_is_full(session):
        raise UnavailableError(DISK_FULL)
    user = session.get(UserRecord, user_id) if user_id is not None else None
    if user is None:
        return
    if points and user.max_queued_points is not None:
        _require_points(user.name, user.max_queued_points, queued_points(session, user.id), points)
    if user.max_disk_bytes is not None:
        _require_disk(user.name, user.max_disk_bytes, _disk_use(session, user.id), size)


def _require_points(name: str, limit: int, queued: int, more: int) -> None:
    if queued + more <= limit:
        return
    if limit == 0:
        advice = "Ask an admin for more."
    elif more > limit:
        advice = f"Queue at most {limit:,} at a time, or ask an admin for more."
    else:
        advice = "Wait, cancel a study, or ask an admin for more."
    raise OverLimitError(
        f"{name}'s limit on queued points is {limit:,}; this would add {more:,} to {queued:,}. {advice}",
        "sweep",
    )


def _require_disk(name: str, limit: int, use: Mapping[str, int], more: int) -> None:
    if sum(use.values()) + more < limit:
        return
    state = f"{name} may use {_size(limit)} of disk and uses {_size(sum(use.values()))}"
    if more:
        state += f"; this needs {_size(more)}"
    largest_first = sorted((what for what in use if use[what]), key=lambda what: -use[what])
    if more >= limit or not largest_first:
        raise OverLimitError(f"{state}. Ask an admin for more.")
    deletable = either(f"{what} ({_size(use[what])})" for what in largest_first)
    raise OverLimitError(f"{state}. Delete {deletable}, or ask an admin for more.")


def _disk_use(session: Session, user_id: int) -> dict[str, int]:
    """A step that several users need counts for each, so that the figure tells nothing about the others."""
    needed = select(DemandRecord.step_id).join(StudyRecord).where(StudyRecord.owner_id == user_id)
    steps = select(func.sum(StepRecord.disk_bytes)).where(StepRecord.id.in_(needed))
    archives = (
        select(func.sum(func.length(ArchiveRecord.content)))
        .join(StudyRecord)
        .where(StudyRecord.owner_id == user_id)
    )
    held = select(func.sum(HoldingRecord.disk_bytes)).where(
        HoldingRecord.owner_id == user_id, ~HoldingRecord.deleted
    )
    parts = {
        "studies": [steps, archives],
        "uploads": [held.where(HoldingRecord.kind == "upload")],
        "technologies": [held.where(HoldingRecord.kind == "technology")],
    }
    return {what: sum(int(session.scalar(each) or 0) for each in sums) for what, sums in parts.items()}


def _size(count: int) -> str:
    return ByteSize(count).human_readable(separator=" ")
