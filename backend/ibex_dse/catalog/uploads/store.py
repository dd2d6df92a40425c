"""Keeps uploads under `store/uploads/NAME/VERSION`. A version never changes once it is there."""

import hashlib
import json
import logging
import re
import shutil
import tempfile
import time
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ibex_dse.catalog.built_in import Catalog, built_in
from ibex_dse.catalog.uploads.extension import read_extension
from ibex_dse.catalog.uploads.files import Files
from ibex_dse.catalog.uploads.firmware import read_firmware
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.names import find, resolve
from ibex_dse.domain.upload import Kind, Upload
from ibex_dse.domain.values import Source, digest
from ibex_dse.settings import Settings

_log = logging.getLogger(__name__)

_RECORD, _FILES = "upload.json", "files"
_VERSION_DIGITS = 12


def name_for(text: str) -> str:
    """A name for an upload, from what the user typed or called its file."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    name = "-".join(re.findall(r"[a-z0-9]+", plain))[:48].strip("-")
    return name if name[:1].isalpha() else f"my-{name}".strip("-")


def is_built_in(name: str) -> bool:
    names = built_in()
    implementations = (each for algorithm in names.algorithms.values() for each in algorithm.implementations)
    return find(name, ["all", "none", *names.extensions, *names.algorithms, *implementations]) is not None


def describe(kind: Kind, name: str, files: Files, claims: str | None = None) -> Upload:
    """Checks an upload and works out what it offers, storing nothing."""
    name = name_for(name)
    if is_built_in(name):
        raise InputError(f"{name} is a built-in name: choose another", "name")
    if claims and kind == "extension":
        raise InputError("only firmware can claim an algorithm", "algorithm")
    claims = resolve(claims, built_in().algorithms, "algorithm", "algorithm") if claims else None
    return _describe(built_in(), kind, name, files, claims, time.time())


def add(settings: Settings, upload: Upload, files: Files) -> Upload:
    """Stores what `describe` accepted. The same content again only becomes the latest."""
    for other in load_uploads(settings).values():
        if find(upload.name, [other.name]) and (other.name, other.kind) != (upload.name, upload.kind):
            raise InputError(f"the {other.kind} {other.name} has that name: choose another", "name")
    target = _folder(settings, upload.id)
    record = json.dumps({"kind": upload.kind, "claims": upload.claims, "added": upload.added})
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=target.parent) as work:
            draft = Path(work, "draft")
            for name, content in files.items():
                (draft / _FILES / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / _FILES / name).write_bytes(content)
            (draft / _RECORD).write_text(record)
            try:
                draft.rename(target)
            except OSError:
                (draft / _RECORD).replace(target / _RECORD)
    except OSError as error:
        raise InputError(f"cannot write to {target.parent}: {error.strerror}") from None
    return upload


def remove(settings: Settings, upload: Upload) -> None:
    """Results that used it are kept."""
    folder = _folder(settings, upload.id)
    (folder / _RECORD).unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.parent.rmdir()


def read_files(settings: Settings, upload: Upload) -> Files:
    return {name: (settings.store / source.path).read_bytes() for name, source in upload.files.items()}


def load_uploads(settings: Settings) -> dict[str, Upload]:
    """Every version by id, oldest first."""
    found = []
    for record in (settings.store / "uploads").glob(f"*/[!.]*/{_RECORD}"):
        with suppress(FileNotFoundError):
            found.append(_load(record.parent, record.read_text()))
    return {each.id: each for each in sorted(filter(None, found), key=lambda each: each.added)}


@lru_cache(maxsize=4096)
def _load(folder: Path, record: str) -> Upload | None:
    try:
        facts, top = json.loads(record), folder / _FILES
        files = {p.relative_to(top).as_posix(): p.read_bytes() for p in sorted(top.rglob("*")) if p.is_file()}
        upload = _describe(
            built_in(), facts["kind"], folder.parent.name, files, facts["claims"], facts["added"]
        )
    except (ValueError, KeyError) as error:
        _log.warning("The upload in %s cannot be read: %s", folder, error)
        return None
    if not upload.id.endswith(f"@{folder.name}"):
        _log.warning("The upload in %s has been changed, and is left out", folder)
        return None
    return upload


def _describe(
    catalog: Catalog, kind: Kind, name: str, files: Files, claims: str | None, added: float
) -> Upload:
    hashes: Mapping[str, str] = {path: hashlib.sha256(files[path]).hexdigest() for path in sorted(files)}
    version = digest([kind, claims, hashes])[:_VERSION_DIGITS]
    sources = {
        path: Source(root="store", path=f"uploads/{name}/{version}/{_FILES}/{path}", sha256=sha256)
        for path, sha256 in hashes.items()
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
    return settings.store.joinpath("uploads", *upload_id.split("@"))
