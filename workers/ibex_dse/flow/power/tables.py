"""Looks up Liberty tables for many instances at once."""

import numpy as np
from numpy.typing import NDArray

from ibex_dse.cells.liberty import Table

Floats = NDArray[np.float64]


def look_up(table: Table | None, slews_ns: Floats, loads_pf: Floats) -> Floats:
    """Bilinear, and linear beyond the table's edges, as timing tools do it. No table gives 0."""
    if table is None:
        return np.zeros_like(loads_pf)
    values = np.array(table.values)
    row, next_row, down = _bracket(table.slews_ns, slews_ns)
    column, next_column, across = _bracket(table.loads_pf, loads_pf)

    def along(rows: NDArray[np.int64]) -> Floats:
        start = rows * len(table.loads_pf)
        left: Floats = values[start + column]
        right: Floats = values[start + next_column]
        return left + across * (right - left)

    upper = along(row)
    result: Floats = upper + down * (along(next_row) - upper)
    return result


def _bracket(index: tuple[float, ...], at: Floats) -> tuple[NDArray[np.int64], NDArray[np.int64], Floats]:
    if len(index) == 1:
        first = np.zeros(len(at), np.int64)
        return first, first, np.zeros(len(at))
    points = np.array(index)
    low = points[1:-1].searchsorted(at)
    return low, low + 1, (at - points[low]) / (points[low + 1] - points[low])
