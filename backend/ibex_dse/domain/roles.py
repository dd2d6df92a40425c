"""The part that an input of a point plays when points are compared."""

from typing import Literal

from ibex_dse.domain.measure import Measure
from ibex_dse.domain.values import Frozen

Role = Literal["problem", "condition", "design", "extent"]
"""The job that is done; a circumstance that no default ratio or front crosses; what competes; or only how
much is measured."""

Layer = Literal["algorithm", "hardware", "firmware"]
"""Of the design. Algorithm and hardware split default baselines, yet all three compete on a front."""


class Input(Frozen):
    """One thing that describes a point, for columns, filters, labels and groups. Its values are text."""

    name: str
    title: str
    role: Role
    layer: Layer | None = None
    phrase: str = "{}"
    """A value where no heading explains it, such as `{} MHz`."""
    phrases: dict[str, str] = {}
    """Whole phrases for particular values. An empty one is left out of labels."""
    texts: dict[str, str] = {}
    """Particular values under their heading."""
    none: str = "none"
    """An empty value under its heading."""
    absent: str = ""
    """Its value where a stored point lacks it."""
    usual: str = ""
    """Its value where it is left alone today, and so not worth stating."""
    only_with: Measure | None = None
    """It is empty unless this is measured, and then fits any value."""
    detail_of: tuple[str, ...] = ()
    """It is shown only where none of these inputs is."""
