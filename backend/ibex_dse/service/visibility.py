"""Keeping private technologies and uploads out of other people's catalogs and out of shared studies."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from ibex_dse.catalog.catalog import Catalog, load_catalog
from ibex_dse.catalog.uploads.versions import with_uploads
from ibex_dse.db.accounts import TechnologyRecord, UploadRecord
from ibex_dse.db.studies import PointRecord, StudyUploadRecord
from ibex_dse.service.accounts.access import Caller
from ibex_dse.service.errors import ConflictError
from ibex_dse.service.service import Service


def catalog_for(service: Service, caller: Caller) -> Catalog:
    """Without what is private to others, so that not even a suggestion names it.

    What has no record came from the command line or a download, and is everyone's to use.
    """
    catalog = load_catalog(service.settings)
    with service.database.read() as session:
        libraries = {each.name for each in session.scalars(select(TechnologyRecord)) if not caller.sees(each)}
        uploads = {each.name for each in session.scalars(select(UploadRecord)) if not caller.sees(each)}
    catalog = with_uploads(
        catalog, {key: each for key, each in catalog.uploads.items() if each.name not in uploads}
    )
    seen = {name: each for name, each in catalog.technologies.items() if name not in libraries}
    return catalog.model_copy(update={"technologies": seen})


def require_shareable(session: Session, study_id: str) -> None:
    """A study's results, logs, programs and netlists give away what it used."""
    libraries = select(PointRecord.technology).where(PointRecord.study_id == study_id)
    uploads = select(StudyUploadRecord.name).where(StudyUploadRecord.study_id == study_id)
    for private in (
        select(TechnologyRecord.name).where(TechnologyRecord.name.in_(libraries), ~TechnologyRecord.shared),
        select(UploadRecord.name).where(UploadRecord.name.in_(uploads), ~UploadRecord.shared),
    ):
        if name := session.scalar(private.limit(1)):
            raise ConflictError(
                f"A shared study cannot use {name}, which is private. Share it first.", "shared"
            )
