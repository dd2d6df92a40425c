"""The names that a study may use, and studies to start from."""

from fastapi import APIRouter

from ibex_dse.api.context import TheCaller, TheService
from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.examples import example_for, load_examples
from ibex_dse.domain.study import Study
from ibex_dse.service import visibility
from ibex_dse.service.view import View

router = APIRouter(tags=["catalog"])


class Example(View):
    name: str
    definition: Study
    """Its `name` is the title, and its `notes` say what it shows."""


@router.get("/catalog")
def get_catalog(service: TheService, caller: TheCaller) -> Catalog:
    return visibility.catalog_for(service, caller)


@router.get("/examples")
def list_examples(service: TheService, caller: TheCaller) -> list[Example]:
    """The first is the one to begin with, and the second is a search."""
    catalog = visibility.catalog_for(service, caller)
    return [Example(name=name, definition=example_for(catalog, name)) for name in load_examples()]
