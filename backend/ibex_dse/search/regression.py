"""A Bayesian linear model over the designs' traits: choices add up, and pairs of them matter a little."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from ibex_dse.search.designs import Traits

Floats = NDArray[np.float64]

# Traits and their pairs are hashed into these many columns, so the cost does not grow with the space.
_SINGLE_COLUMNS = 128
_PAIR_COLUMNS = 128
_OFFSET = 10.0
"""So wide a prior that the data alone decide the level."""
_SCALES = (0.5, 1.0, 2.0, 4.0)
_OBSERVATIONS_TO_SCALE = 6


@dataclass(frozen=True)
class Prior:
    """Standard deviations of the logarithm of a metric, and so about fractions of it."""

    single: float
    pair: float
    noise: float


class Encoder:
    """Turns traits into rows. It leaves out those that all the given designs have alike."""

    def __init__(self, sample: Sequence[Traits]) -> None:
        names = sorted({name for traits in sample for name in traits})
        columns = {name: np.array([traits.get(name, 0.0) for traits in sample]) for name in names}
        self._constant = {name for name, values in columns.items() if np.ptp(values) == 0}
        self._scales = {
            name: (values.min(), np.ptp(values)) for name, values in columns.items() if np.ptp(values)
        }
        self._own_column = {name: index for index, name in enumerate(list(self._scales)[:_SINGLE_COLUMNS])}
        self._rows: dict[tuple[tuple[str, float], ...], Floats] = {}

    def rows(self, designs: Sequence[Traits]) -> Floats:
        return np.array([self._row(each) for each in designs]).reshape(-1, _SINGLE_COLUMNS + _PAIR_COLUMNS)

    def _row(self, traits: Traits) -> Floats:
        varying = tuple((name, value) for name, value in traits.items() if name not in self._constant)
        if varying not in self._rows:
            row = self._rows[varying] = np.zeros(_SINGLE_COLUMNS + _PAIR_COLUMNS)
            scaled = {name: self._scaled(name, value) for name, value in varying}
            for name, value in scaled.items():
                row[self._own_column.get(name, _hash(name) % _SINGLE_COLUMNS)] += value
            for first, second in combinations(sorted(scaled), 2):
                code = _hash(f"{first} {second}")
                sign = 1 if code >> 31 else -1
                row[_SINGLE_COLUMNS + code % _PAIR_COLUMNS] += sign * scaled[first] * scaled[second]
        return self._rows[varying]

    def _scaled(self, name: str, value: float) -> float:
        least, extent = self._scales.get(name, (0.0, 1.0))
        return float((value - least) / extent)


@dataclass(frozen=True)
class Posterior:
    weights: Floats
    """Draws, as `[column, draw]`. The last two columns are for the offset and the slope."""
    noise: float

    def draws(self, rows: Floats, driver: Floats, chance: np.random.Generator) -> Floats:
        """As `[design, draw]`, like `driver`."""
        *_, offset, slope = self.weights
        smooth = rows @ self.weights[:-2] + offset + slope * driver
        noisy: Floats = smooth + self.noise * chance.standard_normal(smooth.shape)
        return noisy


def fit(
    rows: Floats,
    values: Floats,
    prior: Prior,
    chance: np.random.Generator,
    draws: int,
    driver: Floats | None = None,
    slope: tuple[float, float] = (0.0, 0.0),
) -> Posterior:
    """`driver` is a further figure of each design, and `slope` the mean and deviation of its weight."""
    count = len(values)
    driver = np.zeros(count) if driver is None else driver
    inputs = np.column_stack([rows, np.ones(count), driver])
    used = np.flatnonzero(np.abs(inputs).sum(axis=0))
    rest = values - slope[0] * driver
    level = float(rest.mean()) if count else 0.0

    def deviations(single: float, pair: float) -> Floats:
        repeated = np.repeat([single * prior.single, pair * prior.pair], [_SINGLE_COLUMNS, _PAIR_COLUMNS])
        return np.append(repeated, [_OFFSET if count else 0.0, slope[1]])

    scales = list(product(_SCALES, _SCALES)) if count >= _OBSERVATIONS_TO_SCALE else [(1.0, 1.0)]
    best = max(
        scales,
        key=lambda each: round(
            _evidence(inputs[:, used] * deviations(*each)[used], rest - level, prior.noise), 6
        ),
    )
    spread = deviations(*best)
    weights = chance.standard_normal((len(spread), draws))
    # Each draw from the prior is moved to agree with the data, which makes it a draw from the posterior.
    scaled = inputs[:, used] * spread[used]
    misses = (
        (rest - level)[:, None]
        - scaled @ weights[used]
        - prior.noise * chance.standard_normal((count, draws))
    )
    weights[used] += np.linalg.solve(_precision(scaled, prior.noise), scaled.T @ misses / prior.noise**2)
    weights *= spread[:, None]
    weights[-2] += level
    weights[-1] += slope[0]
    return Posterior(weights, prior.noise)


def _precision(scaled: Floats, noise: float) -> Floats:
    precision: Floats = np.eye(scaled.shape[1]) + scaled.T @ scaled / noise**2
    return precision


def _evidence(scaled: Floats, values: Floats, noise: float) -> float:
    """The logarithm of how likely the values are under this prior, but for a constant."""
    precision, projected = _precision(scaled, noise), scaled.T @ values / noise**2
    return float(projected @ np.linalg.solve(precision, projected) - np.linalg.slogdet(precision)[1]) / 2


def _hash(text: str) -> int:
    return zlib.crc32(text.encode())
