"""Times the cycles of a replayed call, all of them or a sample, to find what glitches add."""

import numpy as np

from ibex_dse.flow.gates import sampling
from ibex_dse.flow.gates.activity import Activity, Glitches
from ibex_dse.flow.gates.engine import Replay
from ibex_dse.flow.gates.sampling import Draw, Floats


def time_every_cycle(replay: Replay, activity: Activity) -> Glitches:
    """The replay must have been given its delays."""
    timed = replay.time(None)
    return Glitches(activity.cycles, timed.toggles, timed.swings, timed.prices, 0.0)


def time_a_sample(replay: Replay, settled_pj: float, seed: int) -> Glitches:
    """`settled_pj` is what the settled toggles cost."""
    attempts = []

    def time(draw: Draw) -> Floats:
        attempts.append(replay.time(draw))
        return attempts[-1].prices

    census = replay.census
    found = sampling.estimate(census.sum(axis=0), settled_pj, time, seed)
    timed = attempts[-1]
    # Each cycle gets its stratum's mean, and then each bin is corrected by the timed cycles that lie in it.
    departures = found.draw.weights * (found.values - found.means[found.draw.strata])
    by_bin = census @ found.means + np.bincount(timed.bins, departures, len(census))
    return Glitches(len(found.values), timed.toggles, timed.swings, by_bin, found.error)
