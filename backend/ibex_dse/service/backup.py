"""One archive of the database and the files, which restores onto either database."""

import gzip
import json
import shutil
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO

from sqlalchemy import Connection

from ibex_dse.db import dump, schema
from ibex_dse.db.engine import Database
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.errors import InputError
from ibex_dse.service.errors import ConflictError
from ibex_dse.service.home import make_private
from ibex_dse.service.settings import ServiceSettings

_MANIFEST = "ibex-dse-backup.json"
_CACHE = "cache"


def _folders(settings: ServiceSettings) -> dict[str, Path]:
    """What is kept besides the database, by its name in the archive."""
    return {"store": settings.store, _CACHE: CacheLayout(settings.cache).entries}


def create(settings: ServiceSettings, database: Database, target: Path, *, with_cache: bool) -> None:
    """Safe while the server runs: the rows are one snapshot, and files are published whole."""
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".backup-") as scratch:
        partial = Path(scratch, "archive")
        partial.touch(0o600)
        with tarfile.open(partial, "w:gz", compresslevel=3) as archive:
            with database.read() as session:
                _add_rows(archive, session.connection(), Path(scratch))
            for name, folder in _folders(settings).items():
                if with_cache or name != _CACHE:
                    _add_files(archive, name, folder)
        partial.replace(target)


def restore(settings: ServiceSettings, database: Database, source: Path) -> None:
    """Into an empty database only. A damaged archive changes nothing."""
    make_private(settings)
    with tempfile.TemporaryDirectory(dir=settings.root, prefix=".restore-") as scratch:
        with database.read() as session:
            _require_empty(session.connection())
        unpacked = Path(scratch)
        revision = _unpack(source, unpacked)
        schema.require_known(revision)
        settings.store.mkdir(exist_ok=True)
        for name, folder in _folders(settings).items():
            _merge(unpacked / name, folder)
        with database.write() as session:
            connection = session.connection()
            _require_empty(connection)
            dump.drop_everything(connection)
            schema.upgrade(connection, settings.store, revision)
            for table in dump.tables(connection):
                with (unpacked / "tables" / f"{table.name}.jsonl").open("rb") as rows:
                    dump.load(connection, table, rows)
            schema.upgrade(connection, settings.store)


def _add_rows(archive: tarfile.TarFile, connection: Connection, scratch: Path) -> None:
    if (revision := schema.current_revision(connection)) is None:
        raise InputError("There is nothing to back up. Check IBEX_DSE_HOME and IBEX_DSE_DATABASE_URL.")
    manifest = {"version": version("ibex-dse"), "schema": revision}
    _add(archive, _MANIFEST, BytesIO(json.dumps(manifest).encode()))
    for table in dump.tables(connection):
        with tempfile.TemporaryFile(dir=scratch) as rows:
            rows.writelines(dump.lines(connection, table))
            _add(archive, f"tables/{table.name}.jsonl", rows)


def _add(archive: tarfile.TarFile, name: str, content: IO[bytes]) -> None:
    member = tarfile.TarInfo(name)
    member.size = content.seek(0, 2)
    content.seek(0)
    archive.addfile(member, content)


def _add_files(archive: tarfile.TarFile, name: str, folder: Path) -> None:
    for path in _published(folder):
        with suppress(FileNotFoundError), path.open("rb") as content:  # pruned meanwhile
            member = archive.gettarinfo(arcname=f"{name}/{path.relative_to(folder)}", fileobj=content)
            archive.addfile(member, content)


def _published(folder: Path) -> Iterator[Path]:
    """Names that start with a dot are work in progress."""
    for path in sorted(folder.glob("[!.]*")):
        if path.is_dir():
            yield from _published(path)
        elif path.is_file():
            yield path


def _unpack(source: Path, folder: Path) -> str:
    """Returns the archive's schema revision."""
    try:
        with gzip.open(source) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
            for member in archive:
                name = PurePosixPath(member.name)
                content = archive.extractfile(member) if member.isfile() else None
                if content is None or name.is_absolute() or ".." in name.parts:
                    raise InputError(f"{source} is not an ibex-dse backup: it holds {member.name}.")
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with (folder / name).open("wb") as copy:
                    shutil.copyfileobj(content, copy)
                (folder / name).chmod(member.mode & 0o777 | 0o600)
            stream.read()  # to the end, where gzip's checksum is
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError(f"{source} is damaged or not a backup: {error}.") from error
    if not (folder / _MANIFEST).is_file():
        raise InputError(f"{source} is not an ibex-dse backup: it has no {_MANIFEST}.")
    return str(json.loads((folder / _MANIFEST).read_text())["schema"])


def _require_empty(connection: Connection) -> None:
    for table in dump.tables(connection):
        if table.name not in ("workers", "login_attempts") and not dump.is_empty(connection, table):
            raise ConflictError(
                f"This database already has {table.name}, and restoring would replace them. "
                "Point IBEX_DSE_HOME or IBEX_DSE_DATABASE_URL at a new one."
            )


def _merge(source: Path, target: Path) -> None:
    for path in _published(source):
        destination = target / path.relative_to(source)
        if not destination.exists():
            destination.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(path, destination)
