"""Technologies on a server: who may see each, and adding, installing and removing them."""

from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.orm import Session

from ibex_dse.catalog.catalog import Catalog, load_catalog
from ibex_dse.db.accounts import TechnologyRecord
from ibex_dse.jobs.accounts.access import Caller
from ibex_dse.jobs.errors import ConflictError
from ibex_dse.jobs.service import Service


def catalog_for(service: Service, caller: Caller) -> Catalog:
    """Without the private technologies of others, so that not even a suggestion names one."""
    catalog = load_catalog(service.settings)
    with service.database.read() as session:
        hidden = {each.name for each in session.scalars(select(TechnologyRecord)) if not caller.sees(each)}
    seen = {name: each for name, each in catalog.technologies.items() if name not in hidden}
    return catalog.model_copy(update={"technologies": seen})


def require_shared(session: Session, names: Collection[str]) -> None:
    """A study's results, logs and netlists give away its libraries."""
    private = select(TechnologyRecord.name).where(TechnologyRecord.name.in_(names), ~TechnologyRecord.shared)
    if name := session.scalar(private.limit(1)):
        raise ConflictError(
            f"A shared study cannot use {name}, which is private. Share {name} first.", "shared"
        )
