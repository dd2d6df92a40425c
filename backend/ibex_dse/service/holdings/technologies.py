"""Technologies on a server: listing, adding, installing and removing them."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.technologies import add as adding
from ibex_dse.catalog.technologies import install as installing
from ibex_dse.catalog.technologies import loading, store
from ibex_dse.db.engine import now
from ibex_dse.db.studies import PointRecord, StudyRecord
from ibex_dse.domain.holding import MACHINE, Holding
from ibex_dse.domain.names import find
from ibex_dse.domain.technology import Technology
from ibex_dse.service.accounts import quotas
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.errors import ConflictError
from ibex_dse.service.holdings import changes, records
from ibex_dse.service.service import Service
from ibex_dse.service.studies.records import UNFINISHED
from ibex_dse.service.view import View
from ibex_dse.service.visibility import catalog_for, shelf_for


class LabTechnology(Technology):
    """Its `name` is what you write for it: `owner/name` where the bare name means another."""

    owner: str | None
    shared: bool
    can_edit: bool
    """Whether you may remove it and, if it was added, share it."""
    can_withdraw: bool
    """Whether you may make it private, and remove it."""
    can_rename: bool


class AddedTechnology(View):
    technology: LabTechnology
    notes: list[str]
    """What was worked out from the files, and what this technology cannot give."""


def listing(service: Service, caller: Caller) -> list[LabTechnology]:
    catalog = catalog_for(service, caller)
    added = (_added(catalog, caller, each) for each in catalog.shelf.holdings if each.kind == "technology")
    return [*(_public(each, caller) for each in _shipped(catalog).values()), *added]


def get(service: Service, caller: Caller, name: str) -> LabTechnology:
    catalog = catalog_for(service, caller)
    if found := find(name, _shipped(catalog)):
        return _public(catalog.technologies[found], caller)
    return _added(catalog, caller, changes.versions_named(catalog.shelf, "technology", name)[-1])


def install(service: Service, caller: Caller, name: str) -> LabTechnology:
    caller.require_member()
    installing.install(service.settings, get(service, caller, name).name)
    return get(service, caller, name)


def add(service: Service, caller: Caller, name: str, addition: adding.Addition) -> AddedTechnology:
    caller.require_member()
    size = sum(path.stat().st_size for path in (*addition.liberty, *addition.power_liberty, *addition.lef))
    adding.check_name(name)
    with service.database.read() as session:
        _require_addable(service, session, caller, name, size)
    if caller.user_id is None:
        notes = adding.add(service.settings, name, addition).notes
    else:
        with (
            adding.prepared(service.settings, name, addition) as (folder, notes),
            service.database.write() as session,
        ):
            _require_addable(service, session, caller, name, size)
            holding = Holding(
                kind="technology",
                owner=caller.holder,
                name=name,
                version=loading.version_of(folder),
                added=now(session),
            )
            record = records.record_of(session, holding)
            record.added_at, record.disk_bytes = holding.added, size
            records.form_habit(session, caller.user_id, holding)
            store.keep_for_users(service.settings, name, folder)
    return AddedTechnology(technology=get(service, caller, f"{caller.holder}/{name}"), notes=notes)


def require_added(service: Service, caller: Caller, name: str) -> None:
    technology = get(service, caller, name)
    if technology.origin != "added":
        caller.require_admin()
        raise ConflictError(f"{technology.name} is public; only an added technology can be changed.", "name")


def rename(service: Service, caller: Caller, name: str, new_name: str) -> str:
    """Returns its new full name."""
    adding.check_name(new_name)
    with service.database.write() as session:
        versions = changes.renamable(service, session, caller, "technology", name)
        changes.rename_rows(service, session, caller, versions, new_name)
        latest = versions[-1]
        if latest.owner == MACHINE and new_name != latest.name:
            # Planned steps name its files by their folder.
            _require_idle(session, latest.name)
            store.rename(service.settings, latest.name, new_name)
    return f"{latest.owner}/{new_name}"


def remove(service: Service, caller: Caller, name: str) -> str:
    """Returns its proper name. Results that used it stay."""
    technology = get(service, caller, name)
    if technology.origin == "added":
        return changes.remove(service, caller, "technology", name)[-1].name
    caller.require_admin()
    with service.database.read() as session:
        _require_idle(session, technology.name)
    return store.remove(service.settings, technology.name)


def _require_addable(service: Service, session: Session, caller: Caller, name: str, size: int) -> None:
    if own := shelf_for(service, session, caller).versions("technology", caller.holder, name):
        raise ConflictError(f"You already have the technology {own[0].name}. Choose another name.", "name")
    quotas.require_room(session, caller.user_id, size=size)


def _require_idle(session: Session, name: str) -> None:
    waiting = select(PointRecord.id).where(PointRecord.technology == name, PointRecord.status.in_(UNFINISHED))
    if session.scalar(waiting.limit(1)):
        raise ConflictError(f"A study that uses {name} has not ended yet.", "name")
    if session.scalar(select(StudyRecord.id).where(StudyRecord.changing).limit(1)):
        raise ConflictError(f"A large study is being changed, and may use {name}. Try again shortly.", "name")


def _shipped(catalog: Catalog) -> dict[str, Technology]:
    return {name: each for name, each in catalog.technologies.items() if each.version is None}


def _public(technology: Technology, caller: Caller) -> LabTechnology:
    removable = caller.is_admin and technology.origin == "download" and technology.installed
    return LabTechnology(
        **dict(technology),
        owner=None,
        shared=True,
        can_edit=removable,
        can_withdraw=removable,
        can_rename=False,
    )


def _added(catalog: Catalog, caller: Caller, holding: Holding) -> LabTechnology:
    return LabTechnology(
        **dict(loading.named(catalog.libraries[holding.version], catalog.shelf.address(holding))),
        owner=None if holding.owner == MACHINE else holding.owner,
        shared=holding.shared,
        can_edit=changes.may_share(caller, holding),
        can_withdraw=changes.may_withdraw(caller, holding),
        can_rename=changes.may_rename(caller, holding),
    )
