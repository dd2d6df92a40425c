"""Tables of studies and their points. Times are seconds since the epoch."""

from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint, exists
from sqlalchemy.orm import Mapped, column_property, mapped_column, relationship

from ibex_dse.db.accounts import UserRecord
from ibex_dse.db.columns import Base, PackedText


class ChangeRecord(Base):
    """A part of a change to a study's points that is yet to be carried out; see `service.studies.changes`."""

    __tablename__ = "changes"

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[str] = mapped_column(ForeignKey("studies.id", ondelete="CASCADE"), index=True)
    kind: Mapped[str]
    # When the batch before it ended.
    paused_at: Mapped[float] = mapped_column(default=0.0)
    content: Mapped[bytes] = mapped_column(deferred=True)


class SearchRecord(Base):
    """How far a study's search has come; see `service.studies.search_turns`."""

    __tablename__ = "searches"

    study_id: Mapped[str] = mapped_column(ForeignKey("studies.id", ondelete="CASCADE"), primary_key=True)
    # Its trials and their results, as JSON.
    record: Mapped[str] = mapped_column(PackedText, deferred=True)
    # The versions of uploads and libraries that there were when it began. Later ones do not join it.
    holdings: Mapped[list[Any]] = mapped_column(deferred=True)
    # Raised by each change, so that a turn taken on an older state is not stored.
    version: Mapped[int] = mapped_column(default=0)
    # The time that it had taken by `since`, which is null unless it is searching.
    seconds: Mapped[float] = mapped_column(default=0.0)
    since: Mapped[float | None]
    # It has nothing to do until a point at one of these positions ends, nor before `due_at`.
    waits_for: Mapped[list[Any]] = mapped_column(default=list)
    due_at: Mapped[float] = mapped_column(default=0.0)


class SuggestionRecord(Base):
    """What a study of suggested instructions has found; see `service.studies.suggestion_turns`."""

    __tablename__ = "suggestions"

    study_id: Mapped[str] = mapped_column(ForeignKey("studies.id", ondelete="CASCADE"), primary_key=True)
    instructions: Mapped[int]
    # finding, found, failed or cancelled.
    state: Mapped[str] = mapped_column(default="finding")
    error: Mapped[str | None]
    # Once found: the step's result as JSON, the id of each proposal's extension, and how many points
    # the study then had. The unchanged firmware is the first.
    result: Mapped[str | None] = mapped_column(PackedText, deferred=True)
    uploads: Mapped[list[Any]] = mapped_column(default=list)
    points: Mapped[int] = mapped_column(default=0)


class StudyRecord(Base):
    __tablename__ = "studies"

    id: Mapped[str] = mapped_column(primary_key=True)
    # Null for a study made where no login is needed.
    owner_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"), index=True)
    name: Mapped[str]
    notes: Mapped[str]
    # Name and notes, case-folded here because the two databases fold differently beyond ASCII.
    search_text: Mapped[str]
    shared: Mapped[bool] = mapped_column(default=False)
    definition: Mapped[dict[str, Any]] = mapped_column(deferred=True)
    left_out: Mapped[list[Any]] = mapped_column(deferred=True)
    idempotency_key: Mapped[str | None] = mapped_column(index=True)
    request_digest: Mapped[str | None]
    # The highest revision among its points.
    revision: Mapped[int] = mapped_column(default=0)
    # Points by status, kept here so that a list of studies costs the same however large they are.
    queued: Mapped[int] = mapped_column(default=0)
    running: Mapped[int] = mapped_column(default=0)
    done: Mapped[int] = mapped_column(default=0)
    failed: Mapped[int] = mapped_column(default=0)
    cancelled: Mapped[int] = mapped_column(default=0)
    created_at: Mapped[float] = mapped_column(index=True)
    updated_at: Mapped[float]
    # When a worker last took a step for it.
    served_at: Mapped[float] = mapped_column(default=0.0)

    owner: Mapped[UserRecord | None] = relationship(lazy="joined")
    changing: Mapped[bool] = column_property(exists().where(ChangeRecord.study_id == id))
    searching: Mapped[bool] = column_property(
        exists().where(SearchRecord.study_id == id, SearchRecord.since.is_not(None))
        | exists().where(SuggestionRecord.study_id == id, SuggestionRecord.state == "finding")
    )
    # Its rows are still being removed.
    deleted: Mapped[bool] = column_property(
        exists().where(ChangeRecord.study_id == id, ChangeRecord.kind == "delete")
    )


class PointRecord(Base):
    __tablename__ = "points"
    __table_args__ = (
        UniqueConstraint("study_id", "position"),
        Index(None, "study_id", "revision"),
        Index(None, "study_id", "status", "position"),
        Index(None, "work", "study_id", "position"),
        {"sqlite_autoincrement": True},  # an id in someone's bookmark never comes to mean another point
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[str] = mapped_column(ForeignKey("studies.id", ondelete="CASCADE"))
    position: Mapped[int]
    # The point as JSON, with long given bytes abridged.
    definition: Mapped[str]
    # Copies of the inputs that points are searched by.
    core: Mapped[str]
    extensions: Mapped[str]
    algorithm: Mapped[str]
    implementation: Mapped[str]
    operation: Mapped[str]
    technology: Mapped[str]
    status: Mapped[str]
    # What the service owes it: "plan" its steps, "report" on them anew, or nothing.
    work: Mapped[str | None]
    # Counts the calls for work, so that work done on an older state is not stored.
    calls: Mapped[int] = mapped_column(default=0)
    # Unique in its study and raised by each change, so that a client can ask for only what changed.
    revision: Mapped[int]
    # The result as JSON, and its compact form for tables; `status` overrides theirs.
    # Null until the point is first reported.
    report: Mapped[str | None] = mapped_column(PackedText)
    summary: Mapped[str | None]


class GivenBytesRecord(Base):
    """A long input that a study gives, such as a message, for all the points and steps that name it."""

    __tablename__ = "given_bytes"

    study_id: Mapped[str] = mapped_column(ForeignKey("studies.id", ondelete="CASCADE"), primary_key=True)
    abridgement: Mapped[str] = mapped_column(primary_key=True, index=True)
    content: Mapped[bytes] = mapped_column(deferred=True)


class ArchiveRecord(Base):
    """The archive that a study was imported from, kept to compare our results with."""

    __tablename__ = "archives"

    study_id: Mapped[str] = mapped_column(ForeignKey("studies.id", ondelete="CASCADE"), primary_key=True)
    content: Mapped[bytes] = mapped_column(deferred=True)
