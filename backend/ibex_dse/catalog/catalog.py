"""Every name that a study may use."""

from ibex_dse.catalog.built_in import Catalog, built_in
from ibex_dse.catalog.technologies import load_technologies
from ibex_dse.catalog.uploads.store import load_uploads
from ibex_dse.catalog.uploads.versions import with_uploads
from ibex_dse.settings import Settings

__all__ = ["Catalog", "load_catalog"]


def load_catalog(settings: Settings) -> Catalog:
    """Technologies and uploads are read anew each time, since users add them."""
    added = {"technologies": load_technologies(settings), "default_technology": settings.default_technology}
    return with_uploads(built_in().model_copy(update=added), load_uploads(settings))
