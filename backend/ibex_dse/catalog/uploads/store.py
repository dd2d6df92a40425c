"""Keeps uploads under `store/uploads/NAME/VERSION`. A version never changes once it is there.

Whoever holds the same name and content shares one folder, and so the steps built from it. A record beside the
files says who keeps them: this machine, or users of the server, whose rows are in the database.
"""

import fcntl
import hashlib
import json
import logging
import shutil
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from ibex_dse.catalog.built_in import Catalog, built_in
from ibex_dse.catalog.uploads.extension import read_extension
from ibex_dse.catalog.uploads.files import Files
from ibex_dse.catalog.uploads.firmware import read_firmware
from ibex_dse.catalog.uploads.naming import name_for
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.holding import MACHINE, VERSION_DIGITS, Holding
from ibex_dse.domain.names import find, resolve
from ibex_dse.domain.upload import Kind, Upload
from ibex_dse.domain.values import Source, digest
from ibex_dse.settings import Settings

_log = logging.getLogger(__name__)

_KEYWORDS = ("all", "none")
_OF_MACHINE, _OF_USERS, _FILES = "upload.json", "users.json", "files"


@cache
def built_in_names() -> frozenset[str]:
    names = built_in()
    implementations = (each for algorithm in names.algorithms.values() for each in algorithm.implementations)
    return frozenset([*names.extensions, *names.algorithms, *implementations])


def is_built_in(name: str) -> bool:
    return find(name, [*_KEYWORDS, *built_in_names()]) is not None


def describe(
    kind: Kind, name: str, files: Files, claims: str | None = None, *, archived: bool = False
) -> Upload:
    """Checks an upload and works out what it offers, storing nothing.

    One from an archive may have had its name since before that was built in.
    """
    name = name_for(name)
    if find(name, _KEYWORDS) or (is_built_in(name) and not archived):
        raise InputError(f"{name} is a built-in name: choose another", "name")
    if claims and kind == "extension":
        raise InputError("only firmware can claim an algorithm", "algorithm")
    claims = resolve(claims, built_in().algorithms, "algorithm", "algorithm") if claims else None
    return _describe(built_in(), kind, name, files, claims, time.time())


def keep_for_machine(settings: Settings, upload: Upload, files: Files, *, pinned_only: bool = False) -> None:
    """The same content again only becomes the latest."""
    _keep(settings, upload, files, _OF_MACHINE, {"added": upload.added, "pinned_only": pinned_only})


def keep_for_users(settings: Settings, upload: Upload, files: Files) -> None:
    _keep(settings, upload, files, _OF_USERS, {})


def drop_for_machine(settings: Settings, upload_id: str) -> None:
    _drop(settings, upload_id, _OF_MACHINE)


def drop_for_users(settings: Settings, upload_id: str) -> None:
    _drop(settings, upload_id, _OF_USERS)


def read_files(settings: Settings, upload: Upload) -> Files:
    return {name: (settings.store / source.path).read_bytes() for name, source in upload.files.items()}


def machine_holdings(settings: Settings) -> Iterator[Holding]:
    for record in _top(settings).glob(f"*/[!.]*/{_OF_MACHINE}"):
        if facts := _read(record):
            yield Holding(
                kind="upload",
                owner=MACHINE,
                name=record.parent.parent.name,
                version=record.parent.name,
                added=facts["added"],
                pinned_only=facts.get("pinned_only", False),
            )


def ids_of_users(settings: Settings) -> list[str]:
    records = _top(settings).glob(f"*/[!.]*/{_OF_USERS}")
    return [f"{record.parent.parent.name}@{record.parent.name}" for record in records]


def load(settings: Settings, upload_id: str) -> Upload | None:
    """None if it is gone or damaged."""
    folder = _folder(settings, upload_id)
    facts = _read(folder / _OF_USERS) or _read(folder / _OF_MACHINE)
    with suppress(FileNotFoundError):
        return (
            _load(folder, facts["kind"], facts["claims"], (folder / _FILES).stat().st_ctime_ns)
            if facts
            else None
        )
    return None


def _keep(settings: Settings, upload: Upload, files: Files, record: str, facts: Mapping[str, Any]) -> None:
    target = _folder(settings, upload.id)
    with _changing(settings):
        present = load(settings, upload.id)
        if present and present.files != upload.files:
            raise InputError(f"other files have the version {upload.id}: change one of these", "files")
        target.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=target.parent) as work:
            if not present:
                for name, content in files.items():
                    Path(work, _FILES, name).parent.mkdir(parents=True, exist_ok=True)
                    Path(work, _FILES, name).write_bytes(content)
                shutil.rmtree(target / _FILES, ignore_errors=True)
                Path(work, _FILES).rename(target / _FILES)
            Path(work, record).write_text(json.dumps({"kind": upload.kind, "claims": upload.claims, **facts}))
            Path(work, record).replace(target / record)


def _drop(settings: Settings, upload_id: str, record: str) -> None:
    """The files go with the last record."""
    folder = _folder(settings, upload_id)
    with _changing(settings):
        (folder / record).unlink(missing_ok=True)
        if not any((folder / each).exists() for each in (_OF_MACHINE, _OF_USERS)):
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):
                folder.parent.rmdir()


@contextmanager
def _changing(settings: Settings) -> Iterator[None]:
    try:
        _top(settings).mkdir(parents=True, exist_ok=True)
        with (_top(settings) / ".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
    except OSError as error:
        raise InputError(f"cannot write to {_top(settings)}: {error.strerror}") from None


def _read(record: Path) -> dict[str, Any] | None:
    try:
        facts: dict[str, Any] = json.loads(record.read_text())
    except FileNotFoundError:
        return None
    except ValueError as error:
        _log.warning("%s cannot be read: %s", record, error)
        return None
    return facts


@lru_cache(maxsize=4096)
def _load(folder: Path, kind: Kind, claims: str | None, _written_ns: int) -> Upload | None:
    try:
        top = folder / _FILES
        files = {p.relative_to(top).as_posix(): p.read_bytes() for p in sorted(top.rglob("*")) if p.is_file()}
        upload = _describe(built_in(), kind, folder.parent.name, files, claims, 0)
    except (ValueError, KeyError) as error:
        _log.warning("The upload in %s cannot be read: %s", folder, error)
        return None
    if not upload.id.endswith(f"@{folder.name}"):
        _log.warning("The upload in %s has been changed, and is left out", folder)
        return None
    return upload


def version_of(kind: Kind, claims: str | None, files: Files) -> str:
    return digest([kind, claims, _hashes(files)])[:VERSION_DIGITS]


def _hashes(files: Files) -> dict[str, str]:
    return {path: hashlib.sha256(files[path]).hexdigest() for path in sorted(files)}


def _describe(
    catalog: Catalog, kind: Kind, name: str, files: Files, claims: str | None, added: float
) -> Upload:
    version = version_of(kind, claims, files)
    sources = {
        path: Source(root="store", path=f"uploads/{name}/{version}/{_FILES}/{path}", sha256=sha256)
        for path, sha256 in _hashes(files).items()
    }
    if kind == "extension":
        offer = read_extension(catalog, name, files, sources)
    else:
        offer = read_firmware(catalog, name, files, sources, claims)
    size = sum(map(len, files.values()))
    return Upload(
        **dict(offer),
        id=f"{name}@{version}",
        name=name,
        kind=kind,
        claims=claims,
        added=added,
        files=sources,
        disk_bytes=size,
    )


def _folder(settings: Settings, upload_id: str) -> Path:
    return _top(settings).joinpath(*upload_id.split("@"))


def _top(settings: Settings) -> Path:
    return settings.store / "uploads"
