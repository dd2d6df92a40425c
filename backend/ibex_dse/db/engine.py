"""Transactions. Readers never wait; writers take turns.

One lock orders all writes (SQLite's own, or an advisory lock on PostgreSQL). They are short, and tools
run outside them, so the queue's logic can be written as if single-threaded and is the same on both.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError
from sqlalchemy.orm import Session

from ibex_dse.db.reserve import Reserve

_DATABASE = "database"
_WRITE_LOCK = 0x1BE7D5E
_LOCK_WAIT_SECONDS = 120
_FEW_PAGES, _PAGES_AT_ONCE = 32, 500
_GROWTH_ON_A_FULL_DISK = 256 * 1024
_KEPT_LOG_BYTES = 4 * 2**20


class DatabaseSetupError(Exception):
    """The database cannot be used as it is; the message says what to do."""


class Database:
    def __init__(self, url: str | URL, home: Path | None = None) -> None:
        """With PostgreSQL, the disk of `home` is watched: it holds the cache, and often the database too."""
        self.engine = _create_engine(url)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        options = {"writes": True} if self.is_sqlite else {"isolation_level": "READ COMMITTED"}
        self._writer = self.engine.execution_options(**options)
        # SQLite's busy handler polls and can starve a thread; this queues a process's own writers.
        self._turn = threading.Lock()
        self._reserve = Reserve(home) if home else None
        if self.is_sqlite and self.engine.url.database:
            self._reserve = Reserve(Path(self.engine.url.database).parent)
            self._reserve.make_room_to_open()

    @contextmanager
    def read(self) -> Iterator[Session]:
        """A consistent snapshot."""
        with Session(self.engine, autoflush=False, info={_DATABASE: self}) as session:
            yield session

    @contextmanager
    def write(self, *, routine: bool = False) -> Iterator[Session]:
        """The only writer until the block ends; commits unless it raises.

        A `routine` write is repeated for as long as a disk is full, and so leaves the reserve alone.
        """
        with (
            self._turn,
            self._writing_connection(routine) as connection,
            Session(connection, expire_on_commit=False, info={_DATABASE: self}) as session,
            session.begin(),
        ):
            if not self.is_sqlite:
                session.execute(text("SELECT pg_advisory_xact_lock(:lock)"), {"lock": _WRITE_LOCK})
                # A host that vanishes while it holds the lock must not stop the lab.
                session.execute(text("SET LOCAL idle_in_transaction_session_timeout = '90s'"))
            yield session

    def close(self) -> None:
        self.engine.dispose()

    def disk_is_full(self) -> bool:
        """Whether only small writes should be made."""
        return self._reserve is not None and self._reserve.disk_is_full()

    def keep_reserve(self) -> None:
        if self._reserve:
            self._reserve.fill()

    def shrink(self) -> None:
        """Gives the disk back the pages that deletions have left empty in SQLite's file."""
        while self.is_sqlite:
            with self.engine.connect() as connection:
                if (
                    not _pragma(connection, "auto_vacuum")
                    or _pragma(connection, "freelist_count") < _FEW_PAGES
                ):
                    return
            with self.write() as session:
                _pragma(session.connection(), f"incremental_vacuum({_PAGES_AT_ONCE})")

    @contextmanager
    def _writing_connection(self, routine: bool) -> Iterator[Connection]:
        reserve = self._reserve if self.disk_is_full() else None
        if reserve and not self.is_sqlite:
            reserve.release()
        with self._writer.connect() as connection:
            if reserve is None or not self.is_sqlite:
                yield connection
                return
            with nullcontext() if routine else reserve.lent():
                growth = min(reserve.free() // 2, _GROWTH_ON_A_FULL_DISK)
                pages = growth // _pragma(connection, "page_size")
                usual = _pragma(connection, "max_page_count")
                _pragma(connection, f"max_page_count = {_pragma(connection, 'page_count') + pages}")
                try:
                    yield connection
                finally:
                    _pragma(connection, f"max_page_count = {usual}")
                    # Moving the log into the file may take space too, so it must not wait for later.
                    _pragma(connection, "wal_checkpoint(PASSIVE)")


def _pragma(connection: Connection, statement: str) -> int:
    """Through the driver, so that it begins no transaction. Returns its value, or 0 if it has none."""
    with closing(connection.connection.cursor()) as cursor:
        cursor.execute(f"PRAGMA {statement}")
        rows = cursor.fetchall()
    return int(rows[0][0]) if rows and rows[0] else 0


def disk_is_full(session: Session) -> bool:
    database: Database = session.info[_DATABASE]
    return database.disk_is_full()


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
    if connection.execute("PRAGMA page_count").fetchone() == (0,):
        connection.execute("PRAGMA auto_vacuum = INCREMENTAL")  # which only a new file can be given
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute(f"PRAGMA journal_size_limit = {_KEPT_LOG_BYTES}")
    connection.execute("PRAGMA foreign_keys = ON")


def _begin_sqlite(connection: Connection) -> None:
    writes = connection.get_execution_options().get("writes", False)
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
