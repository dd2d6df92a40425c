"""Transactions. Readers never wait; writers take turns.

One lock orders all writes (SQLite's own, or an advisory lock on PostgreSQL). They are short, and tools
run outside them, so the queue's logic can be written as if single-threaded and is the same on both.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError
from sqlalchemy.orm import Session

_WRITE_LOCK = 0x1BE7D5E
_LOCK_WAIT_SECONDS = 120


class DatabaseSetupError(Exception):
    """The database cannot be used as it is; the message says what to do."""


class Database:
    def __init__(self, url: str | URL) -> None:
        self.engine = _create_engine(url)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self._writer = self.engine.execution_options(writes=True)
        # SQLite's busy handler polls and can starve a thread; this queues a process's own writers.
        self._turn = threading.Lock()

    @contextmanager
    def read(self) -> Iterator[Session]:
        """A consistent snapshot."""
        with Session(self.engine, autoflush=False) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """The only writer until the block ends; commits unless it raises."""
        with self._turn, Session(self._writer, expire_on_commit=False) as session, session.begin():
            if not self.is_sqlite:
                session.connection(execution_options={"isolation_level": "READ COMMITTED"})
                session.execute(text("SELECT pg_advisory_xact_lock(:lock)"), {"lock": _WRITE_LOCK})
                # A host that vanishes while it holds the lock must not stop the lab.
                session.execute(text("SET LOCAL idle_in_transaction_session_timeout = '90s'"))
            yield session

    def close(self) -> None:
        self.engine.dispose()


def now(session: Session) -> float:
    """Seconds since the epoch by the database's clock, which hosts with skewed clocks agree on."""
    if session.get_bind().dialect.name == "sqlite":
        return time.time()
    return float(session.execute(text("SELECT extract(epoch FROM clock_timestamp())")).scalar_one())


def _create_engine(given: str | URL) -> Engine:
    try:
        url = make_url(given)
    except (ArgumentError, ValueError) as error:
        raise DatabaseSetupError(
            "IBEX_DSE_DATABASE_URL is not a URL; expected postgresql://USER:PASSWORD@HOST/NAME"
        ) from error
    if url.get_backend_name() in ("postgres", "postgresql"):
        return create_engine(
            url.set(drivername="postgresql+psycopg"),
            isolation_level="REPEATABLE READ",
            pool_pre_ping=True,
            max_overflow=20,
            # A generic plan, made while a table was small, is ruinous once a large study is in it.
            connect_args={"connect_timeout": 10, "keepalives_idle": 30, "prepare_threshold": None},
        )
    if url.get_backend_name() != "sqlite":
        raise DatabaseSetupError(f"{url.get_backend_name()} is not supported; use PostgreSQL or SQLite")
    engine = create_engine(url, connect_args={"timeout": _LOCK_WAIT_SECONDS}, max_overflow=-1)
    event.listen(engine, "connect", _configure_sqlite)
    event.listen(engine, "begin", _begin_sqlite)
    return engine


def _configure_sqlite(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # the driver must not begin transactions; _begin_sqlite does
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA foreign_keys = ON")


def _begin_sqlite(connection: Connection) -> None:
    writes = connection.get_execution_options().get("writes", False)
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
