"""Uploads that come from this machine's files, or from a study archive."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ibex_dse.catalog.uploads import store
from ibex_dse.catalog.uploads.files import Files, from_paths, gather
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.text import decode_text
from ibex_dse.domain.upload import Kind, Upload
from ibex_dse.settings import Settings

_MANIFESTS = {"extension": "extension.toml", "firmware": "implementation.toml"}
_NO_CLAIM = "-"


def describe_files(
    files: Files, fallback: str, kind: Kind | None = None, name: str | None = None, claims: str | None = None
) -> Upload:
    """The name is the one given, or the manifest's, or else `fallback` made into one that is free."""
    kind = kind or ("extension" if _MANIFESTS["extension"] in files else "firmware")
    manifest = {}
    # It may be absent, and `store.describe` says what is wrong with a damaged one.
    with suppress(ValueError, KeyError):
        manifest = tomllib.loads(decode_text(files[_MANIFESTS[kind]]))
    if not name and "name" in manifest:
        name = str(manifest["name"])
    if not claims and kind == "firmware" and "algorithm" in manifest:
        claims = str(manifest["algorithm"])
    if not name:
        name = store.name_for(fallback)
        name = f"my-{name}" if store.is_built_in(name) else name
    return store.describe(kind, name, files, claims)


def add_paths(
    settings: Settings,
    paths: Sequence[Path],
    kind: Kind | None = None,
    name: str | None = None,
    claims: str | None = None,
) -> Upload:
    first = paths[0].expanduser().resolve()
    if first.name in _MANIFESTS.values() and len(paths) == 1:
        paths, first = [first.parent], first.parent
    files = from_paths(paths)
    upload = describe_files(files, first.name if first.is_dir() else first.stem, kind, name, claims)
    return store.add(settings, upload, files)


def pack(settings: Settings, ids: Iterable[str]) -> dict[str, bytes]:
    """For an archive: each file under `ID/KIND/CLAIM/`."""
    uploads, wanted = store.load_uploads(settings), set(ids)
    if gone := wanted - uploads.keys():
        raise InputError(f"the study used {min(gone)}, which has been removed")
    return {
        f"{upload.id}/{upload.kind}/{upload.claims or _NO_CLAIM}/{path}": content
        for upload in uploads.values()
        if upload.id in wanted
        for path, content in store.read_files(settings, upload).items()
    }


def unpack(packed: Mapping[str, bytes]) -> list[tuple[Upload, Files]]:
    """Checks an archive's uploads as any other, for `store.add`."""
    groups: dict[tuple[str, Kind, str], list[tuple[str, bytes]]] = {}
    for path, content in packed.items():
        match path.split("/", 3):
            case [upload_id, "firmware" | "extension" as kind, claims, name]:
                groups.setdefault((upload_id, kind, claims), []).append((f"./{name}", content))
    found = []
    for (upload_id, kind, claims), pairs in groups.items():
        files = gather(pairs)
        upload = store.describe(
            kind, upload_id.partition("@")[0], files, None if claims == _NO_CLAIM else claims
        )
        if upload.id != upload_id:
            raise InputError(f"the files of {upload_id[:80]} in the archive have been changed")
        found.append((upload, files))
    return found
