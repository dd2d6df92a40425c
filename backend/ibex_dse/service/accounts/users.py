"""Adding, listing and changing accounts."""

from datetime import datetime
from typing import Annotated

from argon2 import PasswordHasher
from pydantic import Field, StringConstraints
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from ibex_dse.db.accounts import CredentialRecord, LoginAttemptRecord, UserRecord
from ibex_dse.db.engine import Database, now
from ibex_dse.domain.values import matching
from ibex_dse.service.accounts import quotas
from ibex_dse.service.accounts.access import Caller, Role
from ibex_dse.service.errors import ConflictError, NotFoundError
from ibex_dse.service.view import MAX_INTEGER, Form, View, moment

PASSWORDS = PasswordHasher()

_NAME = r"^[A-Za-z0-9][A-Za-z0-9._@-]{0,63}$"
UserName = Annotated[
    str,
    matching(
        _NAME, "write up to 64 of A to Z, digits and . _ @ -, with no space, and start with a letter or digit"
    ),
    Field(json_schema_extra={"pattern": _NAME}),
]
Password = Annotated[str, StringConstraints(min_length=10, max_length=1024)]
Limit = Annotated[int, Field(ge=0, le=MAX_INTEGER)]


class NewUser(Form):
    name: UserName = Field(examples=["ada"])
    """Letters, digits and `._@-`; case does not matter."""
    password: Password = Field(examples=["correct horse battery"])
    role: Role = "member"
    max_queued_points: Limit | None = None
    max_disk_bytes: Limit | None = None


class UserChange(Form):
    """What is left out stays as it is; a null limit is no limit."""

    role: Role | None = None
    disabled: bool | None = None
    """Disabling ends the account's sessions and tokens for good."""
    password: Password | None = None
    """Resets the account: its sessions and tokens end."""
    max_queued_points: Limit | None = Field(default=None, examples=[5000])
    max_disk_bytes: Limit | None = None


class User(View):
    name: str
    role: Role
    disabled: bool
    max_queued_points: int | None
    max_disk_bytes: int | None
    queued_points: int
    disk_bytes: int
    """Cached files of the user's studies, and the technologies, uploads and archives that they added."""
    created_at: datetime


def add(database: Database, caller: Caller, new: NewUser) -> User:
    caller.require_admin()
    password_hash = PASSWORDS.hash(new.password)
    with database.write() as session:
        if find(session, new.name):
            raise ConflictError(f"There is already a user named {new.name.lower()}.", "name")
        user = UserRecord(
            name=new.name.lower(),
            password_hash=password_hash,
            role=new.role,
            max_queued_points=new.max_queued_points,
            max_disk_bytes=new.max_disk_bytes,
            created_at=now(session),
        )
        session.add(user)
        session.flush()
        return view(session, user)


def change(database: Database, caller: Caller, name: str, wanted: UserChange) -> User:
    caller.require_admin()
    password_hash = PASSWORDS.hash(wanted.password) if wanted.password else None
    with database.write() as session:
        user = _get(session, name)
        was_admin = user.role == "admin" and not user.disabled
        if wanted.role is not None:
            user.role = wanted.role
        if wanted.disabled not in (None, user.disabled):
            user.disabled = not user.disabled
            # Also on enabling, for what an earlier release, or a login that was under way, has left.
            session.execute(delete(CredentialRecord).where(CredentialRecord.user_id == user.id))
        for limit in wanted.model_fields_set & {"max_queued_points", "max_disk_bytes"}:
            setattr(user, limit, getattr(wanted, limit))
        if password_hash:
            user.password_hash = password_hash
            session.execute(delete(CredentialRecord).where(CredentialRecord.user_id == user.id))
            session.execute(delete(LoginAttemptRecord).where(LoginAttemptRecord.name == user.name))
        admins = select(func.count()).where(UserRecord.role == "admin", ~UserRecord.disabled)
        if was_admin and not session.scalar(admins):
            raise ConflictError(f"{user.name} is the last admin. Make another admin first.")
        return view(session, user)


def listing(database: Database, caller: Caller) -> list[User]:
    caller.require_admin()
    with database.read() as session:
        return [view(session, user) for user in session.scalars(select(UserRecord).order_by(UserRecord.name))]


def describe(database: Database, name: str) -> User:
    with database.read() as session:
        return view(session, _get(session, name))


def any_exist(database: Database) -> bool:
    with database.read() as session:
        return session.scalar(select(UserRecord.id).limit(1)) is not None


def find(session: Session, name: str) -> UserRecord | None:
    return session.scalar(select(UserRecord).where(UserRecord.name == name.strip().lower()))


def caller_named(database: Database, name: str) -> Caller:
    with database.read() as session:
        user = _get(session, name)
        return Caller(user.id, user.name, user.role)


def view(session: Session, user: UserRecord) -> User:
    return User.model_validate(
        {
            "name": user.name,
            "role": user.role,
            "disabled": user.disabled,
            "max_queued_points": user.max_queued_points,
            "max_disk_bytes": user.max_disk_bytes,
            "queued_points": quotas.queued_points(session, user.id),
            "disk_bytes": quotas.disk_bytes(session, user.id),
            "created_at": moment(user.created_at),
        }
    )


def _get(session: Session, name: str) -> UserRecord:
    user = find(session, name)
    if user is None:
        raise NotFoundError(f"There is no user named {name!r}.", "name")
    return user
