"""Times the cycles of a replayed call, all of them or a sample, to find what glitches add."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ibex_dse.flow.gates import sampling
from ibex_dse.flow.gates.activity import Activity, Glitches
from ibex_dse.flow.gates.engine import Replay
from ibex_dse.flow.gates.sampling import Counts, Draw, Floats

_CHUNK = 1 << 16
_OUTSIDE = 0xFFFF_FFFF
_CHOICE = np.dtype([("cycle", np.uint64), ("weight", np.float64)])


@dataclass(frozen=True)
class _Chunk:
    """Some cycles of the window. Nothing here holds all of a long call."""

    cycles: Counts
    """Counted from power-up."""
    strata: Counts
    bins: Counts


def time_every_cycle(replay: Replay, activity: Activity) -> Glitches:
    """The replay must have been given its delays."""
    _time(replay, ((chunk.cycles, np.ones(len(chunk.cycles))) for chunk in _window(replay, activity)))
    by_bin = np.zeros(len(activity.bins))
    with (replay.folder / "cycle-prices").open("rb") as prices:
        for chunk in _window(replay, activity):
            by_bin += np.bincount(chunk.bins, np.fromfile(prices, np.float32, len(chunk.bins)), len(by_bin))
    return _glitches(replay.folder, activity.cycles, by_bin, 0.0)


def time_a_sample(replay: Replay, activity: Activity, settled_pj: float, seed: int) -> Glitches:
    """`settled_pj` is what the settled toggles cost."""
    census = _census(replay, activity)
    bins = np.zeros(0, np.int64)

    def time(draw: Draw) -> Floats:
        nonlocal bins
        cycles, bins = _locate(draw, _window(replay, activity))
        in_time = np.argsort(cycles)
        _time(replay, [(cycles[in_time], draw.weights[in_time])])
        prices = np.empty(len(cycles))
        prices[in_time] = np.fromfile(replay.folder / "cycle-prices", np.float32)
        return prices

    found = sampling.estimate(census.sum(axis=0), settled_pj, time, seed)
    # Each cycle gets its stratum's mean, and then each bin is corrected by the timed cycles that lie in it.
    departures = found.draw.weights * (found.values - found.means[found.draw.strata])
    by_bin = census @ found.means + np.bincount(bins, departures, len(census))
    return _glitches(replay.folder, len(found.values), by_bin, found.error)


def _window(replay: Replay, activity: Activity) -> Iterator[_Chunk]:
    first = measured = 0
    with (replay.folder / "changes").open("rb") as file:
        while len(changes := np.fromfile(file, np.uint32, _CHUNK)):
            inside = np.flatnonzero(changes != _OUTSIDE)
            bins = (measured + np.arange(len(inside))) // activity.bin_cycles
            yield _Chunk(first + inside, sampling.stratum_of(changes[inside]), bins)
            first, measured = first + len(changes), measured + len(inside)


def _census(replay: Replay, activity: Activity) -> Counts:
    """The cycles of the window, as `[bin, stratum]`."""
    highest = sampling.stratum_of(np.array(activity.bins.shape[1], np.uint32))
    census = np.zeros((len(activity.bins), highest + 1), np.int64)
    for chunk in _window(replay, activity):
        np.add.at(census, (chunk.bins, chunk.strata), 1)
    return census


def _locate(draw: Draw, window: Iterable[_Chunk]) -> tuple[Counts, Counts]:
    """The cycle and the bin of each that was drawn."""
    cycles, bins, ranks = np.zeros_like(draw.ranks), np.zeros_like(draw.ranks), draw.ranks.copy()
    for chunk in window:
        by_stratum = np.argsort(chunk.strata, kind="stable")
        sizes = np.bincount(chunk.strata, minlength=draw.strata.max() + 1)
        here = np.flatnonzero((ranks >= 0) & (ranks < sizes[draw.strata]))
        places = by_stratum[(sizes.cumsum() - sizes)[draw.strata[here]] + ranks[here]]
        cycles[here], bins[here] = chunk.cycles[places], chunk.bins[places]
        ranks -= sizes[draw.strata]
    return cycles, bins


def _time(replay: Replay, chosen: Iterable[tuple[Counts, Floats]]) -> None:
    with (replay.folder / "chosen").open("wb") as file:
        for cycles, weights in chosen:
            np.rec.fromarrays([cycles, weights], _CHOICE).tofile(file)
    replay.time()


def _glitches(folder: Path, timed_cycles: int, pj_by_bin: Floats, error_pj: float) -> Glitches:
    toggles, swings = np.fromfile(folder / "excess", np.float64).reshape(-1, 2).T
    return Glitches(timed_cycles, toggles, swings, pj_by_bin, error_pj)
