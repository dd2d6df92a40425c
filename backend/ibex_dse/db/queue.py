"""Tables of steps, of who waits for them, and of workers. Times are seconds since the epoch."""

from typing import Any

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from ibex_dse.db.columns import Base, PackedText


class WorkerRecord(Base):
    __tablename__ = "workers"

    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    host: Mapped[str]
    version: Mapped[str]
    slots: Mapped[int]
    memory_bytes: Mapped[int]
    # For each kind of step that it can run, the versions of that kind's tools.
    tools: Mapped[dict[str, Any]]
    # Why it cannot confine the tools that read uploads.
    sandbox_problem: Mapped[str | None]
    draining: Mapped[bool] = mapped_column(default=False)
    stopped: Mapped[bool] = mapped_column(default=False)
    started_at: Mapped[float]
    heartbeat_at: Mapped[float]


class StepRecord(Base):
    """One tool run, shared by every study that needs it. It keeps the result, whatever the cache loses."""

    __tablename__ = "steps"
    __table_args__ = (Index(None, "kind", "ended_at"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(unique=True)
    kind: Mapped[str]
    title: Mapped[str]
    # Kind and tool versions in canonical form; only a worker that offers the same may claim it.
    tools: Mapped[str]
    definition: Mapped[str] = mapped_column(PackedText, deferred=True)
    # idle, running or done. Why an idle step is not run is each study's affair: see DemandRecord.
    status: Mapped[str] = mapped_column(index=True)
    attempts: Mapped[int] = mapped_column(default=0)
    claim: Mapped[str | None]
    worker: Mapped[str | None]
    heartbeat_at: Mapped[float | None]
    started_at: Mapped[float | None]
    ended_at: Mapped[float | None]
    # How long its cache entry took to build.
    seconds: Mapped[float | None]
    disk_bytes: Mapped[int] = mapped_column(default=0)
    result: Mapped[str | None] = mapped_column(PackedText, deferred=True)
    log: Mapped[str | None] = mapped_column(PackedText, deferred=True)


class NeedRecord(Base):
    """A step reads another's output."""

    __tablename__ = "needs"

    step_id: Mapped[int] = mapped_column(ForeignKey("steps.id", ondelete="CASCADE"), primary_key=True)
    need_id: Mapped[int] = mapped_column(ForeignKey("steps.id"), primary_key=True, index=True)


class DemandRecord(Base):
    """A study needs a step. Cancelling or retrying a study changes only its own demands."""

    __tablename__ = "demands"
    __table_args__ = (Index(None, "status", "study_id", "kind", "step_id"),)

    study_id: Mapped[str] = mapped_column(ForeignKey("studies.id", ondelete="CASCADE"), primary_key=True)
    step_id: Mapped[int] = mapped_column(ForeignKey("steps.id"), primary_key=True, index=True)
    kind: Mapped[str]
    status: Mapped[str]
    # Done without running a tool for this study.
    cached: Mapped[bool] = mapped_column(default=False)
    error: Mapped[str | None]


class PointStepRecord(Base):
    """A step's part in a point's plan."""

    __tablename__ = "point_steps"

    point_id: Mapped[int] = mapped_column(ForeignKey("points.id", ondelete="CASCADE"), primary_key=True)
    role: Mapped[str] = mapped_column(primary_key=True)
    step_id: Mapped[int] = mapped_column(ForeignKey("steps.id"), index=True)
