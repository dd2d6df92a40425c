"""Uploads that come from this machine's files, or from a study archive."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ibex_dse.catalog.built_in import built_in
from ibex_dse.catalog.catalog import Catalog, load_catalog
from ibex_dse.catalog.uploads import store
from ibex_dse.catalog.uploads.files import Files, from_paths, gather
from ibex_dse.catalog.uploads.firmware import stated_claim
from ibex_dse.catalog.uploads.naming import name_from_path
from ibex_dse.domain.documents import parse_manifest
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.upload import Kind, Upload
from ibex_dse.settings import Settings

_MANIFESTS = {"extension": "extension.toml", "firmware": "implementation.toml"}
_NO_CLAIM = "-"


def describe_files(
    files: Files, *path: str, kind: Kind | None = None, name: str | None = None, claims: str | None = None
) -> Upload:
    """The name is the one given, or the manifest's, or else is made from the path that the files had."""
    kind = kind or ("extension" if _MANIFESTS["extension"] in files else "firmware")
    manifest = {}
    # It may be absent, and `store.describe` says what is wrong with a damaged one.
    with suppress(ValueError, KeyError):
        manifest = parse_manifest(files[_MANIFESTS[kind]])
    if not name and "name" in manifest:
        name = str(manifest["name"])
    if not claims and kind == "firmware":
        claims = str(manifest["algorithm"]) if "algorithm" in manifest else stated_claim(built_in(), files)
    if not name:
        name = name_from_path(path, store.version_of(kind, claims, files))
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
    path = (*first.parent.parts[1:], first.name if first.is_dir() else first.stem)
    return add(settings, describe_files(files, *path, kind=kind, name=name, claims=claims), files)


def add(settings: Settings, upload: Upload, files: Files) -> Upload:
    """As the latest version of this machine's upload of that name."""
    require_fitting(load_catalog(settings), upload)
    store.keep_for_machine(settings, upload, files)
    return upload


def add_from_archive(settings: Settings, packed: Mapping[str, bytes]) -> set[str]:
    """Returns their ids. No name that was in use changes its meaning."""
    found, before = unpack(packed), load_catalog(settings).shelf
    for upload, files in found:
        if not before.holds(upload.id):
            store.keep_for_machine(
                settings, upload, files, pinned_only=before.is_in_use("upload", upload.name)
            )
    return {upload.id for upload, _ in found}


def require_fitting(catalog: Catalog, upload: Upload) -> None:
    """All the versions of one person's upload have one spelling and one kind."""
    for held in catalog.shelf.versions("upload", catalog.shelf.viewer, upload.name):
        other = catalog.uploads[held.id]
        if not held.pinned_only and (other.name, other.kind) != (upload.name, upload.kind):
            raise InputError(f"your {other.kind} {other.name} has that name: choose another", "name")


def pack(settings: Settings, ids: Iterable[str]) -> dict[str, bytes]:
    """For an archive: each file under `ID/KIND/CLAIM/`."""
    packed: dict[str, bytes] = {}
    for upload_id in sorted(set(ids)):
        if (upload := store.load(settings, upload_id)) is None:
            raise InputError(f"the study used {upload_id}, which has been removed")
        folder = f"{upload.id}/{upload.kind}/{upload.claims or _NO_CLAIM}"
        packed |= {
            f"{folder}/{path}": content for path, content in store.read_files(settings, upload).items()
        }
    return packed


def unpack(packed: Mapping[str, bytes]) -> list[tuple[Upload, Files]]:
    """Checks an archive's uploads as any other."""
    groups: dict[tuple[str, Kind, str], list[tuple[str, bytes]]] = {}
    for path, content in packed.items():
        match path.split("/", 3):
            case [upload_id, "firmware" | "extension" as kind, claims, name]:
                groups.setdefault((upload_id, kind, claims), []).append((f"./{name}", content))
    found = []
    for (upload_id, kind, claims), pairs in groups.items():
        files = gather(pairs)
        upload = store.describe(
            kind, upload_id.partition("@")[0], files, None if claims == _NO_CLAIM else claims, archived=True
        )
        if upload.id != upload_id:
            raise InputError(f"the files of {upload_id[:80]} in the archive have been changed")
        found.append((upload, files))
    return found
