"""Per-user limits on queued points and disk."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ibex_dse.db.accounts import TechnologyRecord, UploadRecord, UserRecord
from ibex_dse.db.queue import DemandRecord, StepRecord
from ibex_dse.db.studies import ArchiveRecord, StudyRecord
from ibex_dse.service.errors import OverLimitError


def queued_points(session: Session, user_id: int) -> int:
    unfinished = func.sum(StudyRecord.queued + StudyRecord.running)
    return int(session.scalar(select(unfinished).where(StudyRecord.owner_id == user_id)) or 0)


def disk_bytes(session: Session, user_id: int) -> int:
    """A step that several users need counts for each, so that the figure tells nothing about the others."""
    needed = select(DemandRecord.step_id).join(StudyRecord).where(StudyRecord.owner_id == user_id)
    steps = select(func.sum(StepRecord.disk_bytes)).where(StepRecord.id.in_(needed))
    libraries = select(func.sum(TechnologyRecord.disk_bytes)).where(TechnologyRecord.owner_id == user_id)
    uploads = select(func.sum(UploadRecord.disk_bytes)).where(UploadRecord.owner_id == user_id)
    archives = (
        select(func.sum(func.length(ArchiveRecord.content)))
        .join(StudyRecord)
        .where(StudyRecord.owner_id == user_id)
    )
    return sum(int(session.scalar(part) or 0) for part in (steps, libraries, uploads, archives))


def require_room(session: Session, user_id: int | None, *, points: int = 0, size: int = 0) -> None:
    """Refuses to queue `points` more, or to store `size` more bytes, beyond the user's limits."""
    user = session.get(UserRecord, user_id) if user_id is not None else None
    if user is None:
        return
    if points and user.max_queued_points is not None:
        queued = queued_points(session, user.id)
        if queued + points > user.max_queued_points:
            raise OverLimitError(
                f"{user.name}'s limit on queued points is {user.max_queued_points:,}; this would add "
                f"{points:,} to {queued:,}. Wait, cancel a study, or ask an admin for more.",
                "sweep",
            )
    if user.max_disk_bytes is not None:
        used = disk_bytes(session, user.id)
        if used + size >= user.max_disk_bytes:
            raise OverLimitError(
                f"{user.name} may use {user.max_disk_bytes / 2**20:,.1f} MiB of disk and uses "
                f"{used / 2**20:,.1f}. Delete a study or a technology, or ask an admin for more."
            )
