"""Sharing, withdrawing, renaming and removing, which are the same for uploads and libraries."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from ibex_dse.catalog.shelf import Shelf
from ibex_dse.catalog.technologies import store as libraries
from ibex_dse.catalog.uploads import store as uploads
from ibex_dse.db.engine import now
from ibex_dse.db.holdings import HoldingRecord, UseRecord
from ibex_dse.db.studies import PointRecord, StudyRecord
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.holding import MACHINE, Holding, HoldingKind, split_name
from ibex_dse.service import visibility
from ibex_dse.service.accounts.access import Caller, owner_of
from ibex_dse.service.errors import ConflictError, ForbiddenError, NotFoundError
from ibex_dse.service.holdings import records, uses
from ibex_dse.service.service import Service
from ibex_dse.service.studies import changes as batches
from ibex_dse.service.studies.records import UNFINISHED


def versions_named(shelf: Shelf, kind: HoldingKind, text: str) -> list[Holding]:
    """One for `name@version`, and else all; the latest is last. A bare name is first of all the viewer's."""
    owner, name, version = split_name(text)
    found = [] if version else shelf.versions(kind, owner or shelf.viewer, name)
    if not found:
        try:
            meant = shelf.find(kind, text)
        except InputError as error:
            raise NotFoundError(error.message, "name") from None
        if meant is None:
            raise NotFoundError(f"There is no {kind} {text[:80]!r}, or it is not shared with you.", "name")
        found = [meant] if version else shelf.versions(kind, meant.owner, meant.name)
    return sorted(found, key=lambda each: not each.pinned_only)


def may_withdraw(caller: Caller, holding: Holding) -> bool:
    """Or remove. Even an owner who has been made a viewer may."""
    return caller.is_admin or holding.owner == caller.holder


def may_share(caller: Caller, holding: Holding) -> bool:
    return may_withdraw(caller, holding) and caller.role != "viewer"


def may_rename(caller: Caller, holding: Holding) -> bool:
    """Not an admin, who would change what the owner's names mean."""
    return may_share(caller, holding) and holding.owner in (caller.holder, MACHINE)


def share(service: Service, caller: Caller, kind: HoldingKind, text: str, shared: bool) -> Holding:
    """A name without a version shares the latest version, but withdraws all."""
    with service.database.write() as session:
        versions = _withdrawable(service, session, caller, kind, text)
        if shared:
            caller.require_member()
            records.record_of(session, versions[-1]).shared = True
        else:
            _withdraw(session, _rows(session, versions, text), keep_owners_studies=False)
    service.wake()
    return versions[-1]


def remove(service: Service, caller: Caller, kind: HoldingKind, text: str) -> list[Holding]:
    """Withdraws it, and deletes its files. Results that used it stay."""
    with service.database.write() as session:
        versions = _withdrawable(service, session, caller, kind, text)
        rows = _rows(session, versions, text)
        for study, used in _studies_using(session, rows):
            if owner_of(study).owns(used[0].holding) and _has_unfinished(session, study, uses.using(used)):
                raise ConflictError(f"The study {study.name!r} uses {text}, and has not ended yet.", "name")
        for row in rows:
            row.deleted = True
        _withdraw(session, rows, keep_owners_studies=True)
        latest = versions[-1]
        left = select(HoldingRecord.id).where(records.named_like(session, latest), ~HoldingRecord.deleted)
        if not session.scalar(left.where(~HoldingRecord.pinned_only).limit(1)):
            records.drop_habit(session, caller.user_id, latest)
    # After the commit: files without a row are only clutter, but a row without its files is a loss.
    for each in versions:
        if each.owner == MACHINE and kind == "upload":
            uploads.drop_for_machine(service.settings, each.id)
        elif each.owner == MACHINE:
            libraries.remove(service.settings, each.name)
    drop_unheld_files(service, kind, [each.version for each in versions])
    service.wake()
    return versions


def renamable(
    service: Service, session: Session, caller: Caller, kind: HoldingKind, text: str
) -> list[Holding]:
    """All the versions, whichever the text names."""
    shelf = visibility.shelf_for(service, session, caller)
    named = versions_named(shelf, kind, text)[-1]
    if not may_rename(caller, named):
        caller.require_member()
        raise ForbiddenError("Only its owner can rename this.")
    return shelf.versions(kind, named.owner, named.name)


def rename_rows(
    service: Service, session: Session, caller: Caller, versions: Sequence[Holding], name: str
) -> None:
    """Studies keep the name that they were measured under."""
    latest = versions[-1]
    shelf = visibility.shelf_for(service, session, caller)
    if any(each.name != latest.name for each in shelf.versions(latest.kind, latest.owner, name)):
        raise ConflictError(f"You already have the {latest.kind} {name}. Choose another name.", "name")
    for row in _rows(session, versions, latest.name):
        row.name = name
    records.drop_habit(session, caller.user_id, latest)
    if latest.owner == caller.holder and not all(each.pinned_only for each in versions):
        records.form_habit(session, caller.user_id, latest.model_copy(update={"name": name}))


def drop_unheld_files(service: Service, kind: HoldingKind, versions: Sequence[str]) -> None:
    """An upload's files also stay under each name that a study knows them by."""
    with service.database.write() as session:
        alive = (HoldingRecord.kind == kind) & HoldingRecord.version.in_(versions) & ~HoldingRecord.deleted
        held = select(HoldingRecord.name, HoldingRecord.version).where(
            alive, HoldingRecord.owner_id.is_not(None)
        )
        known = select(UseRecord.name, HoldingRecord.version).join(HoldingRecord).where(alive)
        if kind == "technology":
            for version in set(versions) - {row.version for row in session.execute(held)}:
                libraries.drop_for_users(service.settings, version)
            return
        wanted = {f"{name}@{version}" for name, version in session.execute(held.union(known))}
        for upload_id in set(uploads.ids_of_users(service.settings)) - wanted:
            if split_name(upload_id)[2] in versions:
                uploads.drop_for_users(service.settings, upload_id)


def _withdrawable(
    service: Service, session: Session, caller: Caller, kind: HoldingKind, text: str
) -> list[Holding]:
    versions = versions_named(visibility.shelf_for(service, session, caller), kind, text)
    if not may_withdraw(caller, versions[-1]):
        caller.require_member()
        raise ForbiddenError("Only its owner or an admin can change this.")
    return versions


def _rows(session: Session, versions: Sequence[Holding], text: str) -> Sequence[HoldingRecord]:
    """Without a version in the text, also those of versions that are gone, such as a replaced library's."""
    rows = [records.record_of(session, each) for each in versions]
    if split_name(text)[2]:
        return rows
    return session.scalars(select(HoldingRecord).where(records.named_like(session, versions[-1]))).all()


def _withdraw(session: Session, rows: Sequence[HoldingRecord], *, keep_owners_studies: bool) -> None:
    """Others' points that have yet to run are planned again, and so fail with this cause."""
    for row in rows:
        row.shared = False
    for study, used in _studies_using(session, rows):
        owner = owner_of(study)
        if study.shared and not (keep_owners_studies and owner.owns(used[0].holding)):
            study.shared, study.updated_at = False, now(session)
        lost = [use.holding_id for use in used if use.holding.deleted or not owner.sees(use.holding)]
        if lost and study.queued + study.running:
            batches.record(session, study, [batches.replanning(lost), batches.DROP_UNUSED])


def _studies_using(
    session: Session, rows: Sequence[HoldingRecord]
) -> list[tuple[StudyRecord, list[UseRecord]]]:
    by_study = defaultdict(list)
    for use in session.scalars(select(UseRecord).where(UseRecord.holding_id.in_([row.id for row in rows]))):
        by_study[use.study_id].append(use)
    found = ((session.get_one(StudyRecord, study_id), used) for study_id, used in by_study.items())
    return [(study, used) for study, used in found if not study.deleted]


def _has_unfinished(session: Session, study: StudyRecord, which: ColumnElement[bool]) -> bool:
    waiting = select(PointRecord.id).where(
        PointRecord.study_id == study.id, PointRecord.status.in_(UNFINISHED)
    )
    if not study.queued + study.running:
        return False
    return study.changing or session.scalar(waiting.where(which).limit(1)) is not None
