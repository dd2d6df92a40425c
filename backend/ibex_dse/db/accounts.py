"""Tables of people and their credentials. Times are seconds since the epoch."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ibex_dse.db.columns import Base


class UserRecord(Base):
    __tablename__ = "users"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str]
    role: Mapped[str]
    disabled: Mapped[bool] = mapped_column(default=False)
    max_queued_points: Mapped[int | None]
    max_disk_bytes: Mapped[int | None]
    created_at: Mapped[float]


class CredentialRecord(Base):
    """A browser session or an API token. Only the digest of its secret is kept."""

    __tablename__ = "credentials"

    id: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    kind: Mapped[str]
    name: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    csrf_token: Mapped[str | None]
    created_at: Mapped[float]
    expires_at: Mapped[float | None]

    user: Mapped[UserRecord] = relationship(lazy="joined")


class LoginAttemptRecord(Base):
    """A recent login that has not succeeded."""

    __tablename__ = "login_attempts"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    address: Mapped[str]
    at: Mapped[float] = mapped_column(index=True)
