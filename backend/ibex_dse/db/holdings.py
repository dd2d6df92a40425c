"""Tables of who holds which uploads and libraries, whose files are in the store."""

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ibex_dse.db.accounts import UserRecord
from ibex_dse.db.columns import Base


class HoldingRecord(Base):
    """One owner's version of an upload or a library. It outlives the files, to keep its studies private."""

    __tablename__ = "holdings"
    __table_args__ = (Index(None, "owner_id", "kind", "name"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str]
    # Null for the machine's, of which the store says whether they exist.
    owner_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    name: Mapped[str]
    version: Mapped[str]
    added_at: Mapped[float]
    shared: Mapped[bool] = mapped_column(default=False)
    pinned_only: Mapped[bool] = mapped_column(default=False)
    deleted: Mapped[bool] = mapped_column(default=False)
    disk_bytes: Mapped[int]

    owner: Mapped[UserRecord | None] = relationship(lazy="joined")


class UseRecord(Base):
    """A study has points that use a holding."""

    __tablename__ = "uses"

    study_id: Mapped[str] = mapped_column(ForeignKey("studies.id", ondelete="CASCADE"), primary_key=True)
    holding_id: Mapped[int] = mapped_column(ForeignKey("holdings.id"), primary_key=True, index=True)
    # What the points call it. The holding may have been renamed since.
    name: Mapped[str] = mapped_column(primary_key=True)

    holding: Mapped[HoldingRecord] = relationship(lazy="joined")


class HabitRecord(Base):
    """Whose upload or library a bare name has meant to a user."""

    __tablename__ = "habits"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), primary_key=True)
    kind: Mapped[str] = mapped_column(primary_key=True)
    folded_name: Mapped[str] = mapped_column(primary_key=True)
    # Null for the machine.
    owner_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))

    owner: Mapped[UserRecord | None] = relationship(lazy="joined", foreign_keys=[owner_id])
