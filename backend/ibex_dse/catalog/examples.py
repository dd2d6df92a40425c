"""The studies that ship with the product."""

from functools import cache

from ibex_dse import assets
from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.published import load_papers
from ibex_dse.domain.study import Study
from ibex_dse.domain.study_file import parse_study

FIRST = ("ascon-extensions", "battery-life")
"""What an empty dashboard offers: a study, and a search."""


@cache
def load_examples() -> dict[str, Study]:
    files = sorted(
        assets.asset("studies").glob("*.toml"), key=lambda path: (path.stem not in FIRST, path.stem)
    )
    return {path.stem: parse_study(path.read_bytes()) for path in files}


def example_for(catalog: Catalog, name: str, technology: str | None = None) -> Study:
    """The example on `technology`, or else on the library nearest to its paper's, where that is installed."""
    study = load_examples()[name]
    nearest = load_papers()[study.paper].technology if study.paper else None
    chosen = technology or (nearest if nearest and catalog.technologies[nearest].installed else None)
    return study.on_technology(chosen) if chosen else study
