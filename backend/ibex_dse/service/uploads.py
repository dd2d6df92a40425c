"""Users' own firmware and extensions on a server. A name, with all its versions, has one owner."""

import zipfile
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from io import BytesIO
from pathlib import PurePosixPath

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from ibex_dse.catalog.uploads import local, store
from ibex_dse.catalog.uploads.files import Files, gather
from ibex_dse.db.accounts import UploadRecord
from ibex_dse.db.studies import StudyRecord, StudyUploadRecord
from ibex_dse.domain.names import find
from ibex_dse.domain.upload import Kind, Upload
from ibex_dse.service.accounts import quotas
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.errors import ConflictError, ForbiddenError, NotFoundError
from ibex_dse.service.queue import workers
from ibex_dse.service.service import Service
from ibex_dse.service.view import View, moment
from ibex_dse.service.visibility import catalog_for


class UploadVersion(View):
    id: str
    """`name@version`, by which a sweep pins it."""
    summary: str
    """What it was taken to be, and what its output is checked against."""
    claims: str | None
    added_at: datetime
    files: list[str]
    disk_bytes: int


class LabUpload(View):
    name: str
    kind: Kind
    owner: str | None
    shared: bool
    can_edit: bool
    versions: list[UploadVersion]
    """Newest first, which is the one that the bare name means."""


class Uploads(View):
    items: list[LabUpload]
    off: str | None
    """Why this server takes and runs no uploads, if it does not."""


def why_off(service: Service, session: Session, caller: Caller) -> str | None:
    """Someone alone on their own machine may run their own code unconfined; nobody else may."""
    if caller.user_id is None and not (service.settings.database_url or service.settings.require_sandbox):
        return None
    for worker in workers.working(session) or workers.last_known(session):
        if worker.sandbox_problem:
            return f"Uploads are off, because on the worker {worker.name} {worker.sandbox_problem}"
    return None


def require_on(service: Service, session: Session, caller: Caller) -> None:
    if reason := why_off(service, session, caller):
        raise ConflictError(reason)


def listing(service: Service, caller: Caller) -> Uploads:
    by_name = defaultdict(list)
    for upload in reversed(catalog_for(service, caller).uploads.values()):
        by_name[upload.name].append(upload)
    with service.database.read() as session:
        records = {each.name: each for each in session.scalars(select(UploadRecord))}
        items = [_view(versions, records.get(name), caller) for name, versions in by_name.items()]
        return Uploads(items=items, off=why_off(service, session, caller))


def add(
    service: Service, caller: Caller, given: Sequence[tuple[str, bytes]], name: str | None, claims: str | None
) -> LabUpload:
    """`given` pairs relative paths with contents. Without a name, the first path gives one."""
    files = gather(given)
    fallback = PurePosixPath(given[0][0].replace("\\", "/").partition("/")[0]).stem
    upload = local.describe_files(files, fallback, name=name, claims=claims)
    keep(service, caller, upload, files)
    return _get(service, caller, upload.name)


def keep(service: Service, caller: Caller, upload: Upload, files: Files) -> None:
    caller.require_member()
    # The record comes first, so that the files are private from the moment that they appear.
    with service.database.write() as session:
        require_on(service, session, caller)
        stored = store.load_uploads(service.settings)
        records = {each.name: each for each in session.scalars(select(UploadRecord))}
        taken = find(upload.name, {*records, *(each.name for each in stored.values())})
        record = records.get(upload.name)
        if taken and not (taken == upload.name and (caller.changes(record) if record else caller.is_admin)):
            raise ConflictError(f"The name {upload.name} is taken. Choose another.", "name")
        if upload.id not in stored:
            quotas.require_room(
                session, record.owner_id if record else caller.user_id, size=upload.disk_bytes
            )
        if not taken:
            session.add(record := UploadRecord(name=upload.name, owner_id=caller.user_id, disk_bytes=0))
    store.add(service.settings, upload, files)
    if record:
        with service.database.write() as session:
            # A removal may have come in between.
            current = session.get(UploadRecord, upload.name) or UploadRecord(
                name=upload.name, owner_id=record.owner_id
            )
            current.disk_bytes = _stored_bytes(service, upload.name) or 0
            session.add(current)


def share(service: Service, caller: Caller, name: str, shared: bool) -> LabUpload:
    """Making it private also makes private every study that used it."""
    upload = _changeable(service, caller, name)
    with service.database.write() as session:
        size = sum(version.disk_bytes for version in upload.versions)
        record = session.get(UploadRecord, upload.name) or UploadRecord(
            name=upload.name, owner_id=caller.user_id, disk_bytes=size
        )
        record.shared = shared
        session.add(record)
        if not shared:
            users = select(StudyUploadRecord.study_id).where(StudyUploadRecord.name == upload.name)
            session.execute(update(StudyRecord).where(StudyRecord.id.in_(users)).values(shared=False))
    return _get(service, caller, upload.name)


def remove(service: Service, caller: Caller, name_or_id: str) -> None:
    """One version, or with a bare name all of them. Results that used them stay."""
    versions = _versions(service, caller, name_or_id)
    name = _changeable(service, caller, versions[0].name).name
    with service.database.read() as session:
        waiting = (
            select(StudyRecord.id)
            .join(StudyUploadRecord)
            .where(
                StudyUploadRecord.name == name,
                StudyUploadRecord.version.in_([each.id.partition("@")[2] for each in versions]),
                StudyRecord.queued + StudyRecord.running > 0,
            )
        )
        if session.scalar(waiting.limit(1)):
            raise ConflictError(f"A study that uses {name_or_id} has not ended yet.", "name")
    for version in versions:
        store.remove(service.settings, version)
    with service.database.write() as session:
        if record := session.get(UploadRecord, name):
            if (size := _stored_bytes(service, name)) is None:
                session.delete(record)
            else:
                record.disk_bytes = size


def zipped(service: Service, caller: Caller, name_or_id: str) -> bytes:
    upload = _versions(service, caller, name_or_id)[-1]
    return zip_of(upload.name, store.read_files(service.settings, upload))


def zip_of(folder: str, files: Mapping[str, bytes]) -> bytes:
    target = BytesIO()
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(f"{folder}/{path}", content)
    return target.getvalue()


def packed(service: Service, caller: Caller, ids: Collection[str]) -> dict[str, bytes]:
    """These versions' files, for a study's archive."""
    if absent := set(ids) - catalog_for(service, caller).uploads.keys():
        raise ConflictError(
            f"The study used {min(absent)}, which has been removed or is not shared with you."
        )
    return local.pack(service.settings, ids)


def _versions(service: Service, caller: Caller, name_or_id: str) -> list[Upload]:
    """Oldest first."""
    seen = catalog_for(service, caller).uploads.values()
    wanted = find(name_or_id, {key for each in seen for key in (each.name, each.id)})
    if wanted is None:
        raise NotFoundError(f"There is no upload {name_or_id!r}, or it is not shared with you.", "name")
    return [each for each in seen if wanted in (each.name, each.id)]


def _get(service: Service, caller: Caller, name: str) -> LabUpload:
    versions = _versions(service, caller, name)
    with service.database.read() as session:
        return _view(versions[::-1], session.get(UploadRecord, versions[0].name), caller)


def _changeable(service: Service, caller: Caller, name: str) -> LabUpload:
    upload = _get(service, caller, name)
    if not upload.can_edit:
        raise ForbiddenError("Only its owner or an admin can change this.")
    return upload


def _stored_bytes(service: Service, name: str) -> int | None:
    sizes = [each.disk_bytes for each in store.load_uploads(service.settings).values() if each.name == name]
    return sum(sizes) if sizes else None


def _view(versions: Sequence[Upload], record: UploadRecord | None, caller: Caller) -> LabUpload:
    return LabUpload(
        name=versions[0].name,
        kind=versions[0].kind,
        owner=record.owner.name if record and record.owner else None,
        shared=record.shared if record else True,
        can_edit=caller.changes(record) if record else caller.is_admin,
        versions=[
            UploadVersion(
                id=each.id,
                summary=each.summary,
                claims=each.claims,
                added_at=moment(each.added),
                files=list(each.files),
                disk_bytes=each.disk_bytes,
            )
            for each in versions
        ],
    )
