"""How much each design can be expected to add to the hypervolume of its group's front, within the limits."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from ibex_dse.domain.metrics import METRICS
from ibex_dse.domain.search import Search
from ibex_dse.search.forecast import Forecast, level
from ibex_dse.search.regression import Floats

_DIRECTIONS = 48
_MARGIN = 0.1
"""The reference point lies this share of each objective's range beyond its worst value."""
_NEARNESS = 1e-6
"""Orders the designs from which nothing is expected, by how near they come."""
_DIGITS = 12
"""Rounding hides the last bits, in which machines differ."""


class Gains:
    """The hypervolume is the mean, over directions from the reference point, of how far the front reaches."""

    def __init__(
        self, search: Search, forecast: Forecast, groups: Sequence[Hashable], chance: np.random.Generator
    ) -> None:
        self._excess = _excess(search, forecast) + ~forecast.competes
        self._members: dict[Hashable, list[int]] = defaultdict(list)
        for row, group in enumerate(groups):
            self._members[group].append(row)
        self._group_of = groups
        self._expected: Floats | None = None
        # A limit cannot be judged before its metric has been seen. Until then it is one more objective.
        signs = {
            name: 1 if bounds.min is None else -1
            for name, bounds in search.limits.items()
            if name in forecast.unseen
        }
        signs |= {name: -1 if METRICS[name].better == "higher" else 1 for name in search.objectives}
        costs = [sign * forecast.levels[name] for name, sign in signs.items()]
        directions = _directions(len(costs), chance)
        self._volumes = np.empty((*self._excess.shape, len(directions)), np.float32)
        for rows in self._members.values():
            self._volumes[rows] = _volumes([cost[rows] for cost in costs], directions)
        self._volumes[self._excess > 0] = 0
        self._fronts = {group: np.zeros(self._volumes.shape[1:], np.float32) for group in self._members}

    def take(self, row: int) -> None:
        """Counts on a design that has been measured, or soon will be."""
        front = self._fronts[self._group_of[row]]
        np.maximum(front, self._volumes[row], out=front)
        self._expected = None

    @property
    def expected(self) -> Floats:
        if self._expected is None:
            self._expected = self._weigh()
        return self._expected

    def _weigh(self) -> Floats:
        gains = np.empty(len(self._excess))
        for group, rows in self._members.items():
            beyond = self._volumes[rows] - self._fronts[group]
            nearness = np.minimum(beyond.max(axis=2), 0) - self._excess[rows]
            gain = np.maximum(beyond, 0).mean(axis=(1, 2), dtype=np.float64)
            gains[rows] = gain + _NEARNESS * np.exp(nearness.mean(axis=1))
        return gains.round(_DIGITS)


def _excess(search: Search, forecast: Forecast) -> Floats:
    """By how much each draw misses its limits."""
    excess = np.zeros(forecast.competes.shape)
    for name, bounds in search.limits.items():
        if name in forecast.unseen:
            continue
        if bounds.max is not None:
            excess += np.maximum(forecast.levels[name] - level(name, bounds.max), 0)
        if bounds.min is not None:
            excess += np.maximum(level(name, bounds.min) - forecast.levels[name], 0)
    return excess


def _directions(objectives: int, chance: np.random.Generator) -> Floats:
    if objectives == 1:
        return np.ones((1, 1))
    if objectives == 2:
        angles = (np.arange(_DIRECTIONS) + chance.random()) * np.pi / 2 / _DIRECTIONS
        return np.column_stack([np.cos(angles), np.sin(angles)])
    drawn = np.abs(chance.standard_normal((_DIRECTIONS, objectives)))
    normalised: Floats = drawn / np.linalg.norm(drawn, axis=1, keepdims=True)
    return normalised


def _volumes(costs: Sequence[Floats], directions: Floats) -> NDArray[np.float32]:
    """As `[design, draw, direction]`."""
    reach = np.full((*costs[0].shape, len(directions)), np.inf, np.float32)
    for cost, shares in zip(costs, directions.T, strict=True):
        means = cost.mean(axis=1)
        extent = max(np.ptp(means), cost.std(axis=1).mean(), 1e-3)
        good = np.maximum((means.max() - cost) / extent + _MARGIN, 0).astype(np.float32)
        np.minimum(reach, good[..., None] / shares.astype(np.float32), out=reach)
    return reach ** len(costs)
