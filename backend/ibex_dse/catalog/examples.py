"""The studies that ship with the product."""

from functools import cache

from ibex_dse import assets
from ibex_dse.domain.study import Study
from ibex_dse.domain.study_file import parse_study

FIRST = "ascon-extensions"
"""What an empty dashboard offers."""


@cache
def load_examples() -> dict[str, Study]:
    files = sorted(assets.asset("studies").glob("*.toml"), key=lambda path: (path.stem != FIRST, path.stem))
    return {path.stem: parse_study(path.read_bytes()) for path in files}
