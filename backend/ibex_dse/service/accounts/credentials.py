"""Logging in, browser sessions and API tokens."""

import hashlib
import math
import secrets
import threading
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Literal

from argon2.exceptions import VerificationError
from pydantic import Field
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ibex_dse.db.accounts import CredentialRecord, LoginAttemptRecord, UserRecord
from ibex_dse.db.engine import Database, now
from ibex_dse.domain.errors import InputError
from ibex_dse.service.accounts import users
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.errors import ConflictError, NotFoundError, ThrottledError, UnauthenticatedError
from ibex_dse.service.view import Form, View, moment

Kind = Literal["session", "token"]

SESSION_SECONDS = 14 * 24 * 3600
THROTTLE_SECONDS = 15 * 60
# The limit on a name alone is the loosest, so that one stranger cannot lock its owner out.
FAILURES_PER_NAME_AND_ADDRESS = 5
FAILURES_PER_ADDRESS = 50
FAILURES_PER_NAME = 100

# Argon2 takes 64 MiB a check.
_CHECKS_AT_ONCE = threading.BoundedSemaphore(4)


class Login(Form):
    name: str = Field(max_length=64, examples=["ada"])
    password: str = Field(max_length=1024, examples=["correct horse battery"])


class PasswordChange(Form):
    current_password: str = Field(max_length=1024)
    new_password: users.Password


class NewToken(Form):
    name: str = Field(min_length=1, max_length=100, examples=["nightly sweep"])
    expires_in_days: int | None = Field(default=None, ge=1, le=3650)


class Token(View):
    id: str
    name: str
    created_at: datetime
    expires_at: datetime | None


class IssuedToken(Token):
    token: str
    """Send it as `Authorization: Bearer TOKEN`. It is shown only this once."""


@dataclass(frozen=True)
class Identity:
    caller: Caller
    credential_id: str | None = None
    csrf_token: str | None = None


def log_in(database: Database, login: Login, address: str) -> tuple[str, Identity]:
    """Starts a browser session, and returns its secret."""
    user = _check_password(database, login.name, login.password, address)
    if user is None:
        raise UnauthenticatedError("Wrong name or password, or the account is disabled.", "password")
    with database.write() as session:
        session.execute(delete(CredentialRecord).where(CredentialRecord.expires_at < now(session)))
        secret, record = _issue(session, user.id, "session", "", SESSION_SECONDS)
    return secret, Identity(Caller(user.id, user.name, user.role), record.id, record.csrf_token)


def log_out(database: Database, identity: Identity) -> None:
    with database.write() as session:
        session.execute(
            delete(CredentialRecord).where(
                CredentialRecord.id == identity.credential_id, CredentialRecord.kind == "session"
            )
        )


def identify(database: Database, kind: Kind, secret: str) -> Identity | None:
    with database.read() as session:
        record = session.scalar(
            select(CredentialRecord).where(
                CredentialRecord.digest == _digest(secret), CredentialRecord.kind == kind
            )
        )
        if record is None or record.user.disabled or (record.expires_at or math.inf) < now(session):
            return None
        user = record.user
        return Identity(Caller(user.id, user.name, user.role), record.id, record.csrf_token)


def change_password(database: Database, identity: Identity, wanted: PasswordChange, address: str) -> None:
    """Also ends the user's other browser sessions."""
    user_id = _account(identity.caller)
    if _check_password(database, identity.caller.name, wanted.current_password, address) is None:
        raise InputError("That is not your current password.", "current_password")
    password_hash = users.PASSWORDS.hash(wanted.new_password)
    with database.write() as session:
        session.get_one(UserRecord, user_id).password_hash = password_hash
        session.execute(
            delete(CredentialRecord).where(
                CredentialRecord.user_id == user_id,
                CredentialRecord.kind == "session",
                CredentialRecord.id != identity.credential_id,
            )
        )


def issue_token(database: Database, caller: Caller, new: NewToken) -> IssuedToken:
    seconds = new.expires_in_days * 24 * 3600 if new.expires_in_days else None
    with database.write() as session:
        secret, record = _issue(session, _account(caller), "token", new.name, seconds)
    return IssuedToken(**dict(_token(record)), token=secret)


def tokens(database: Database, caller: Caller) -> list[Token]:
    with database.read() as session:
        records = session.scalars(
            select(CredentialRecord)
            .where(CredentialRecord.user_id == caller.user_id, CredentialRecord.kind == "token")
            .order_by(CredentialRecord.created_at)
        )
        return [_token(record) for record in records]


def revoke_token(database: Database, caller: Caller, token_id: str) -> None:
    with database.write() as session:
        record = session.get(CredentialRecord, token_id)
        if record is None or not (record.user_id == caller.user_id or caller.is_admin):
            raise NotFoundError("You have no such token.", "token_id")
        session.delete(record)


def _check_password(database: Database, name: str, password: str, address: str) -> UserRecord | None:
    name = name.strip().lower()
    # The attempt counts before the check, so that parallel guesses gain nothing.
    with database.write() as session:
        _count_attempt(session, name, address)
        user = users.find(session, name)
    try:
        with _CHECKS_AT_ONCE:
            users.PASSWORDS.verify(user.password_hash if user else _decoy_hash(), password)
    except VerificationError:
        return None
    if user is None or user.disabled:
        return None
    with database.write() as session:
        session.execute(
            delete(LoginAttemptRecord).where(
                LoginAttemptRecord.name == name, LoginAttemptRecord.address == address
            )
        )
    return user


def _count_attempt(session: Session, name: str, address: str) -> None:
    at = now(session)
    session.execute(delete(LoginAttemptRecord).where(LoginAttemptRecord.at < at - THROTTLE_SECONDS))
    same_name, same_address = LoginAttemptRecord.name == name, LoginAttemptRecord.address == address
    for condition, allowed in (
        (same_name & same_address, FAILURES_PER_NAME_AND_ADDRESS),
        (same_address, FAILURES_PER_ADDRESS),
        (same_name, FAILURES_PER_NAME),
    ):
        times = sorted(session.scalars(select(LoginAttemptRecord.at).where(condition)))
        if len(times) >= allowed:
            seconds = math.ceil(times[-allowed] + THROTTLE_SECONDS - at)
            raise ThrottledError(
                f"Too many failed logins. Try again in {math.ceil(seconds / 60)} minutes.", seconds
            )
    session.add(LoginAttemptRecord(name=name, address=address, at=at))


@cache
def _decoy_hash() -> str:
    """Checked in place of a missing user's, so that the time taken does not tell which names exist."""
    return users.PASSWORDS.hash(secrets.token_hex())


def _issue(
    session: Session, user_id: int, kind: Kind, name: str, seconds: int | None
) -> tuple[str, CredentialRecord]:
    secret = f"dse_{secrets.token_urlsafe(32)}"
    at = now(session)
    record = CredentialRecord(
        id=secrets.token_hex(8),
        user_id=user_id,
        kind=kind,
        name=name,
        digest=_digest(secret),
        csrf_token=secrets.token_urlsafe(32) if kind == "session" else None,
        created_at=at,
        expires_at=at + seconds if seconds else None,
    )
    session.add(record)
    return secret, record


def _digest(secret: str) -> str:
    # A secret of 256 random bits cannot be guessed, so it needs no slow hash.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _account(caller: Caller) -> int:
    if caller.user_id is None:
        raise ConflictError("This server needs no login, so it has no passwords or tokens.")
    return caller.user_id


def _token(record: CredentialRecord) -> Token:
    return Token(
        id=record.id,
        name=record.name,
        created_at=moment(record.created_at),
        expires_at=moment(record.expires_at) if record.expires_at else None,
    )
