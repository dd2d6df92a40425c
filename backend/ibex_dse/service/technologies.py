"""Technologies on a server: who may see each, and adding, installing and removing them."""

from sqlalchemy import delete, select, update

from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.catalog.technologies import add as adding
from ibex_dse.catalog.technologies import install as installing
from ibex_dse.catalog.technologies import store
from ibex_dse.db.accounts import TechnologyRecord
from ibex_dse.db.engine import now
from ibex_dse.db.studies import PointRecord, StudyRecord
from ibex_dse.domain.names import find
from ibex_dse.domain.technology import Technology
from ibex_dse.service.accounts import quotas
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.errors import ConflictError, ForbiddenError, NotFoundError
from ibex_dse.service.service import Service
from ibex_dse.service.studies.records import UNFINISHED
from ibex_dse.service.view import View
from ibex_dse.service.visibility import catalog_for


class LabTechnology(Technology):
    owner: str | None
    shared: bool
    can_edit: bool
    """Whether you may remove it and, if it was added, share it."""


class AddedTechnology(View):
    technology: LabTechnology
    notes: list[str]
    """What was worked out from the files, and what this technology cannot give."""


def listing(service: Service, caller: Caller) -> list[LabTechnology]:
    seen = catalog_for(service, caller).technologies
    with service.database.read() as session:
        records = {each.name: each for each in session.scalars(select(TechnologyRecord))}
    return [_view(each, records.get(name), caller) for name, each in seen.items()]


def get(service: Service, caller: Caller, name: str) -> LabTechnology:
    seen = {each.name: each for each in listing(service, caller)}
    if (found := find(name, seen)) is None:
        raise NotFoundError(f"There is no technology {name!r}, or it is not shared with you.", "name")
    return seen[found]


def install(service: Service, caller: Caller, name: str) -> LabTechnology:
    caller.require_member()
    installing.install(service.settings, get(service, caller, name).name)
    return get(service, caller, name)


def add(service: Service, caller: Caller, name: str, addition: adding.Addition) -> AddedTechnology:
    caller.require_member()
    size = sum(path.stat().st_size for path in (*addition.liberty, *addition.power_liberty, *addition.lef))
    # The record comes first, so that the files are private from the moment that they appear.
    with service.database.write() as session:
        present = load_catalog(service.settings).technologies
        others = select(TechnologyRecord.name).where(TechnologyRecord.owner_id != caller.user_id)
        if find(name, present) or find(name, dict.fromkeys(session.scalars(others))):
            raise ConflictError(f"The name {name} is taken. Choose another.", "name")
        quotas.require_room(session, caller.user_id, size=size)
        facts = {
            "name": name,
            "owner_id": caller.user_id,
            "shared": False,
            "disk_bytes": size,
            "created_at": now(session),
        }
        session.merge(TechnologyRecord(**facts))
    try:
        notes = adding.add(service.settings, name, addition).notes
    except Exception:
        _forget_if_absent(service, name)
        raise
    with service.database.write() as session:
        session.merge(TechnologyRecord(**facts))  # a second attempt that failed meanwhile has removed it
    return AddedTechnology(technology=get(service, caller, name), notes=notes)


def share(service: Service, caller: Caller, name: str, shared: bool) -> LabTechnology:
    """Making it private also makes private every study that used it."""
    technology = _changeable(service, caller, name)
    if technology.origin != "added":
        raise ConflictError(f"{technology.name} is public; only an added technology can be private.", "name")
    with service.database.write() as session:
        record = session.get(TechnologyRecord, technology.name) or TechnologyRecord(
            name=technology.name,
            owner_id=caller.user_id,
            disk_bytes=technology.disk_bytes,
            created_at=now(session),
        )
        record.shared = shared
        session.add(record)
        if not shared:
            users = select(PointRecord.study_id).where(PointRecord.technology == technology.name)
            session.execute(update(StudyRecord).where(StudyRecord.id.in_(users)).values(shared=False))
    return get(service, caller, name)


def remove(service: Service, caller: Caller, name: str) -> None:
    """Results that used it stay."""
    name = _changeable(service, caller, name).name
    with service.database.read() as session:
        waiting = select(PointRecord.id).where(
            PointRecord.technology == name, PointRecord.status.in_(UNFINISHED)
        )
        if session.scalar(waiting.limit(1)):
            raise ConflictError(f"A study that uses {name} has not ended yet.", "name")
    store.remove(service.settings, name)
    _forget_if_absent(service, name)


def _changeable(service: Service, caller: Caller, name: str) -> LabTechnology:
    technology = get(service, caller, name)
    if not (technology.can_edit or caller.is_admin):
        raise ForbiddenError("Only its owner or an admin can change this.")
    return technology


def _forget_if_absent(service: Service, name: str) -> None:
    with service.database.write() as session:
        if name not in load_catalog(service.settings).technologies:
            session.execute(delete(TechnologyRecord).where(TechnologyRecord.name == name))


def _view(technology: Technology, record: TechnologyRecord | None, caller: Caller) -> LabTechnology:
    stored = technology.origin == "added" or (technology.origin == "download" and technology.installed)
    return LabTechnology(
        **dict(technology),
        owner=record.owner.name if record and record.owner else None,
        shared=record.shared if record else True,
        can_edit=stored and (caller.changes(record) if record else caller.is_admin),
    )
