"""Chooses which cycles of a call to time, and says how far their glitches may be from those of all cycles.

Cycles in which about as many nets change also glitch about as much, so each such class is a stratum. A
small pilot finds how much each stratum varies. The sample proper is drawn afresh, and sized from that.
"""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]
Floats = NDArray[np.float64]

WHOLE_UP_TO = 16_384
"""A call of so many cycles is timed whole."""

MOST_ERROR = 0.005
"""Of the dynamic energy, at 95% confidence."""

_AIM = 0.8
"""Of `MOST_ERROR`, so that a second attempt is rare."""
_PILOT_CYCLES = 768
_FEWEST_CYCLES = 4_096
"""A smaller sample would do for the total, but leave the blocks and the power trace noisy."""
_FEWEST_IN_STRATUM = 8
_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Draw:
    """Cycles of the window, in the order of their strata."""

    strata: Counts
    ranks: Counts
    """Each one's place among the cycles of its stratum."""
    weights: Floats
    """How many cycles each stands for."""


@dataclass(frozen=True)
class Estimate:
    draw: Draw
    values: Floats
    """Of each cycle that was drawn."""
    means: Floats
    deviations: Floats
    """By stratum."""
    total: float
    error: float
    """The half-width of the 95% interval."""


def estimate(sizes: Counts, known: float, time: Callable[[Draw], Floats], seed: int) -> Estimate:
    """`sizes` are the strata's, `known` is the energy without glitches, and `time` gives each cycle's."""
    rng = np.random.default_rng(seed)

    def attempt(wanted: Floats) -> Estimate:
        taken = np.minimum(sizes, np.maximum(np.ceil(wanted), _FEWEST_IN_STRATUM)).astype(np.int64)
        draw = _draw(rng, sizes, taken)
        return _summarise(sizes, taken, draw, time(draw))

    found = attempt(_PILOT_CYCLES * sizes / sizes.sum())
    fewest = _FEWEST_CYCLES
    while True:
        found = attempt(_allocate(sizes, found.deviations, _AIM * MOST_ERROR * (known + found.total), fewest))
        if found.error <= MOST_ERROR * (known + found.total):
            return found
        fewest = 2 * len(found.values)


def _allocate(sizes: Counts, deviations: Floats, error: float, fewest: int) -> Floats:
    """Neyman's allocation. A few cycles can miss a stratum's rare ones, so none is taken for steady."""
    deviations = np.maximum(deviations, np.average(deviations, weights=sizes) / 2)
    spread = sizes * deviations
    needed = 0
    if spread.any():
        needed = spread.sum() ** 2 / ((error / _Z) ** 2 + (spread * deviations).sum())
    shares = spread if spread.any() else sizes
    wanted: Floats = max(needed, fewest) * shares / shares.sum()
    return wanted


def _draw(rng: np.random.Generator, sizes: Counts, taken: Counts) -> Draw:
    ranks = [rng.choice(size, count, replace=False) for size, count in zip(sizes, taken, strict=True)]
    strata = np.repeat(np.arange(len(sizes)), taken)
    return Draw(strata, np.concatenate(ranks), sizes[strata] / taken[strata])


def _summarise(sizes: Counts, taken: Counts, draw: Draw, values: Floats) -> Estimate:
    means = np.bincount(draw.strata, values, len(sizes)) / np.maximum(taken, 1)
    squares = np.bincount(draw.strata, (values - means[draw.strata]) ** 2, len(sizes))
    variances = squares / np.maximum(taken - 1, 1)
    of_total = (sizes * (sizes - taken) / np.maximum(taken, 1) * variances).sum()
    return Estimate(
        draw, values, means, np.sqrt(variances), float(sizes @ means), _Z * float(of_total) ** 0.5
    )
