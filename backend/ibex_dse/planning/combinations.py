"""The combinations of a sweep's plain axes, which need no code of their own."""

from itertools import product
from math import prod
from typing import Any

from ibex_dse.domain.algorithm import Implementation
from ibex_dse.domain.axes import PLAIN_AXES
from ibex_dse.domain.axis import Axis, Part
from ibex_dse.domain.study import Sweep
from ibex_dse.domain.technology import Technology


def combinations(
    sweep: Sweep, part: Part, source: Implementation | Technology | None = None
) -> list[dict[str, Any]]:
    """The fields of a point that the axes of one part decide. `source` has the defaults that they inherit."""
    axes = {name: _values(sweep, axis, source) for name, axis in PLAIN_AXES.items() if axis.part == part}
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def count_combinations(sweep: Sweep) -> int:
    """Of all parts together."""
    return prod(len(_values(sweep, axis, None)) for axis in PLAIN_AXES.values())


def _values(sweep: Sweep, axis: Axis, source: Implementation | Technology | None) -> tuple[Any, ...]:
    given = getattr(sweep, axis.key)
    if given is None:
        return (axis.inherits(source) if axis.inherits and source else None,)
    return tuple(given) if axis.sweeps else (given,)
