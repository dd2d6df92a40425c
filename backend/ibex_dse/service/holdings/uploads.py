"""Users' own firmware and extensions on a server."""

import zipfile
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from io import BytesIO
from pathlib import PurePosixPath
from typing import Literal

from pydantic import Field
from sqlalchemy import select

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.uploads import local, proposals, store
from ibex_dse.catalog.uploads.files import Files, gather
from ibex_dse.db.engine import now
from ibex_dse.db.holdings import UseRecord
from ibex_dse.domain.holding import MACHINE, Holding, split_name
from ibex_dse.domain.upload import Kind, Upload
from ibex_dse.service import confinement
from ibex_dse.service.accounts import quotas
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.errors import ConflictError
from ibex_dse.service.holdings import changes, records, uses
from ibex_dse.service.service import Service
from ibex_dse.service.view import View, moment
from ibex_dse.service.visibility import catalog_for, shelf_for
from ibex_dse.settings import Settings

Given = Sequence[tuple[str, bytes]]
"""Pairs relative paths with contents."""


class UploadVersion(View):
    id: str
    """`name@version`, by which a sweep pins it."""
    summary: str
    """What it was taken to be, and what its output is checked against."""
    claims: str | None
    added_at: datetime
    shared: bool
    pinned_only: bool
    """It came in an archive or as a proposal, and no name without its version means it."""
    files: list[str]
    disk_bytes: int


class LabUpload(View):
    name: str
    full_name: str = Field(examples=["ada/my-ascon"])
    address: str
    """What you write in a sweep for it: its name, or its full name where the bare one means another."""
    kind: Kind
    owner: str | None
    shared: bool
    """Whether the first of its versions below is."""
    can_edit: bool
    can_withdraw: bool
    """Whether you may make it private, and delete it."""
    can_rename: bool
    versions: list[UploadVersion]
    """The latest first, which is the one that its owner's bare name means."""


class Uploads(View):
    items: list[LabUpload]
    proposed: list[LabUpload]
    """Suggested extensions that nobody has kept. Each goes with the last study that uses it."""
    off: str | None
    """Why this server takes and runs no uploads, if it does not."""


class UploadPreview(View):
    id: str
    name: str
    summary: str
    becomes: Literal["new", "version", "latest-again"]
    """A new upload, a new version of one of yours, or a version that you have and that is then the latest."""
    shared: bool
    """True only for a version that you have shared before."""
    replaces: str | None
    """What its bare name means to you until then, as `owner/name@version`."""


def listing(service: Service, caller: Caller) -> Uploads:
    catalog = catalog_for(service, caller)
    by_name = defaultdict(list)
    for each in reversed(catalog.shelf.holdings):
        if each.kind == "upload":
            by_name[each.full_name].append(each)
    with service.database.read() as session:
        off = confinement.why_off(service, session, caller)
    views: dict[bool, list[LabUpload]] = {False: [], True: []}
    for versions in by_name.values():
        views[all(map(proposals.is_unkept, versions))].append(_view(catalog, caller, versions))
    return Uploads(items=views[False], proposed=views[True], off=off)


def drop_unused_proposals(service: Service, owner: Caller, holding_ids: Collection[int]) -> None:
    """Of these holdings, the owner's that were never kept, and that no study uses any longer."""
    with service.database.read() as session:
        used = set(session.scalars(select(UseRecord.holding_id).where(UseRecord.holding_id.in_(holding_ids))))
        held = shelf_for(service, session, owner).holdings
    for each in filter(proposals.is_unkept, held):
        if each.owner == owner.holder and each.record_id in set(holding_ids) - used:
            changes.remove(service, owner, "upload", f"{each.owner}/{each.id}")


def preview(
    service: Service, caller: Caller, given: Given, name: str | None, claims: str | None
) -> UploadPreview:
    caller.require_member()
    catalog = catalog_for(service, caller)
    upload, _ = _described(catalog, given, name, claims)
    own = catalog.shelf.versions("upload", caller.holder, upload.name)
    same = next((each for each in own if each.id == upload.id), None)
    meant = catalog.shelf.meant("upload", upload.name)
    return UploadPreview(
        id=upload.id,
        name=upload.name,
        summary=upload.summary,
        becomes="latest-again" if same else "version" if own else "new",
        shared=bool(same and same.shared),
        replaces=f"{meant.owner}/{meant.id}" if meant and meant != same else None,
    )


def add(service: Service, caller: Caller, given: Given, name: str | None, claims: str | None) -> LabUpload:
    caller.require_member()
    upload, files = _described(catalog_for(service, caller), given, name, claims)
    keep(service, caller, upload, files)
    return get(service, caller, f"{caller.holder}/{upload.name}")


def keep(
    service: Service, caller: Caller, upload: Upload, files: Files, *, pinned_only: bool = False
) -> None:
    """As the caller's, and private unless they have shared this very version."""
    holding = Holding(
        kind="upload",
        owner=caller.holder,
        name=upload.name,
        version=split_name(upload.id)[2],
        added=upload.added,
    )
    # All in one transaction, so that nobody who deletes the same files comes in between.
    with service.database.write() as session:
        confinement.require_on(service, session, caller)
        if not records.is_held(session, holding):
            quotas.require_room(session, caller.user_id, size=upload.disk_bytes)
        if caller.user_id is None:
            store.keep_for_machine(service.settings, upload, files, pinned_only=pinned_only)
            return
        record = records.record_of(session, holding)
        record.added_at, record.pinned_only, record.disk_bytes = now(session), pinned_only, upload.disk_bytes
        if not pinned_only:
            records.form_habit(session, caller.user_id, holding)
        store.keep_for_users(service.settings, upload, files)
        # If it was renamed and deleted before, its studies get their files back too.
        for name in uses.names_of(session, record.id) - {upload.name}:
            store.keep_for_users(
                service.settings, store.describe(upload.kind, name, files, upload.claims), files
            )


def get(service: Service, caller: Caller, name: str) -> LabUpload:
    catalog = catalog_for(service, caller)
    named = changes.versions_named(catalog.shelf, "upload", name)[-1]
    return _view(catalog, caller, catalog.shelf.versions("upload", named.owner, named.name)[::-1])


def rename(service: Service, caller: Caller, name: str, new_name: str) -> str:
    """Returns what `name` has become. A step's key holds its sources' paths, so the files are stored anew."""
    settings = service.settings
    with service.database.write() as session:
        versions = changes.renamable(service, session, caller, "upload", name)
        quotas.require_room(session, caller.user_id)
        # One version's files at a time, and none is stored until all have been checked.
        for each in versions:
            new_name = _under(settings, each, new_name)[1].name
        changes.rename_rows(service, session, caller, versions, new_name)
        for each in versions:
            old, new, files = _under(settings, each, new_name)
            if each.owner != MACHINE:
                store.keep_for_users(settings, new, files)
            elif new.id != old.id:
                store.keep_for_machine(settings, new, files, pinned_only=each.pinned_only)
                store.keep_for_users(settings, old, files)  # for the studies that know it by that name
                store.drop_for_machine(settings, old.id)
    changes.drop_unheld_files(service, "upload", [each.version for each in versions])
    pin = split_name(name)[2]
    return f"{versions[0].owner}/{new_name}{'@' if pin else ''}{pin}"


def zipped(service: Service, caller: Caller, name: str) -> bytes:
    catalog = catalog_for(service, caller)
    named = changes.versions_named(catalog.shelf, "upload", name)[-1]
    # For an admin, the version that a study would take need not be the latest that they see.
    in_a_study = None if split_name(name)[2] else catalog.current.get(catalog.shelf.address(named))
    upload = catalog.uploads[in_a_study or named.id]
    return zip_of(upload.name, store.read_files(service.settings, upload))


def zip_of(folder: str, files: Mapping[str, bytes]) -> bytes:
    target = BytesIO()
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(f"{folder}/{path}", content)
    return target.getvalue()


def packed(service: Service, caller: Caller, study_id: str, ids: Collection[str]) -> dict[str, bytes]:
    """These versions' files, for the study's archive."""
    if absent := set(ids) - catalog_for(service, caller, study_id).uploads.keys():
        raise ConflictError(
            f"The study used {min(absent)}, which has been removed or is not shared with you."
        )
    return local.pack(service.settings, ids)


def _under(settings: Settings, holding: Holding, name: str) -> tuple[Upload, Upload, Files]:
    """The version as it is, and under another name."""
    if (old := store.load(settings, holding.id)) is None:
        raise ConflictError(f"The files of {holding.id} are damaged. Upload them again first.", "name")
    files = store.read_files(settings, old)
    new = store.describe(old.kind, name, files, old.claims)
    return old, new.model_copy(update={"added": holding.added}), files


def _described(catalog: Catalog, given: Given, name: str | None, claims: str | None) -> tuple[Upload, Files]:
    """Without a name, the first path gives one."""
    files = gather(given)
    first = PurePosixPath(given[0][0].replace("\\", "/").partition("/")[0]).stem
    upload = local.describe_files(files, first, name=name, claims=claims)
    local.require_fitting(catalog, upload)
    return upload, files


def _view(catalog: Catalog, caller: Caller, newest_first: Sequence[Holding]) -> LabUpload:
    versions = sorted(newest_first, key=lambda each: each.pinned_only)
    latest = versions[0]
    return LabUpload(
        name=latest.name,
        full_name=latest.full_name,
        address=latest.id if latest.pinned_only else catalog.shelf.address(latest),
        kind=catalog.uploads[latest.id].kind,
        owner=None if latest.owner == MACHINE else latest.owner,
        shared=latest.shared,
        can_edit=changes.may_share(caller, latest),
        can_withdraw=changes.may_withdraw(caller, latest),
        can_rename=changes.may_rename(caller, latest),
        versions=[_version(each, catalog.uploads[each.id]) for each in versions],
    )


def _version(holding: Holding, upload: Upload) -> UploadVersion:
    return UploadVersion(
        id=upload.id,
        summary=upload.summary,
        claims=upload.claims,
        added_at=moment(holding.added),
        shared=holding.shared,
        pinned_only=holding.pinned_only,
        files=list(upload.files),
        disk_bytes=upload.disk_bytes,
    )
