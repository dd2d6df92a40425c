"""Reads uploaded firmware."""

from collections.abc import Mapping

from ibex_dse.catalog.built_in import Catalog
from ibex_dse.catalog.uploads.files import Files
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.upload import Offer
from ibex_dse.domain.values import Source


def read_firmware(
    catalog: Catalog, name: str, files: Files, sources: Mapping[str, Source], claims: str | None
) -> Offer:
    raise InputError("this version takes no uploaded firmware")
