"""A paper's tables, as `studies/published/<name>.toml` declares them."""

from functools import cache
from typing import Literal

from pydantic import model_validator

from ibex_dse import assets
from ibex_dse.catalog.manifests import read_toml
from ibex_dse.domain.values import Frozen, Scalar

Selector = dict[str, Scalar]


class Recipe(Frozen):
    """How to find a cell. Each cell merges those of its table, its column and its row, in that order."""

    select: Selector = {}
    """Inputs, named as in the CSV, that pick the cell's point."""
    base: Selector = {}
    """What differs in the point that `value` calls `base`."""
    value: str | None = None
    """A formula over the point's metrics, such as `cycles / base.cycles`."""
    absent: str | None = None
    """Why we have no figure."""


class Column(Recipe):
    name: str
    part: str = ""
    """What `{part}` in a formula stands for."""


class Row(Recipe):
    name: str
    published: tuple[int | float | Literal["-"], ...] = ()
    """One for each column, with `-` where the paper has none."""


class Table(Recipe):
    name: str
    title: str
    why: str
    """Why our figures differ from the paper's."""
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]

    @model_validator(mode="after")
    def _is_rectangular(self) -> "Table":
        for row in self.rows:
            if len(row.published) not in (0, len(self.columns)):
                raise ValueError(f"{self.name}: the row {row.name} does not fit the columns")
        return self


class Paper(Frozen):
    citation: str
    technology: str | None = None
    """The library nearest to the paper's, used where it is installed."""
    tables: tuple[Table, ...]


@cache
def load_papers() -> dict[str, Paper]:
    files = sorted(assets.asset("studies/published").glob("*.toml"))
    return {path.stem: Paper.model_validate(read_toml(path)) for path in files}
