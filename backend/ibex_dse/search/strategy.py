"""Chooses one turn of a search: the cheap points that are worth having, at most one netlist, and scouts."""

import random
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ibex_dse.search.designs import Design
from ibex_dse.search.forecast import Forecaster, Observation
from ibex_dse.search.gain import Gains
from ibex_dse.search.regression import Floats
from ibex_dse.search.space import Space

_CHEAP_POINTS = 3
_CHEAP_SHARE = 0.15
"""A point on a netlist that exists is measured if it promises this share of what a new netlist does."""
_POINTS_ON_A_NEW_NETLIST = 8
_FURTHER_SHARE = 0.3
"""Each further one must promise this share of what the first did."""
_OPENING_SCOUTS = 16
_SCOUTS = 2
_SCOUT_SHARE = 0.2
_CLIMBS = 3
_CLIMBERS = 3
_NEW_AT_RANDOM = 32
_JUST_SEEN = 2
"""The neighbours of so many designs join the candidates, about when their results become known."""
_CANDIDATES = 1_024


@dataclass(frozen=True)
class Pick:
    design: Design
    scout: bool = False


@dataclass(frozen=True)
class Known:
    """All that a turn may go by."""

    seen: Sequence[Observation]
    picked: Sequence[Pick]
    """With those whose results are not to be looked at yet."""
    free_netlists: Collection[Design]


class Strategy:
    def __init__(self, space: Space) -> None:
        self._space, self._search = space, space.search
        work = "duty_cycle" if space.sample[0].point.device else "cycles"
        self._forecaster = Forecaster(space.sample, self._search.metrics, work)

    def opening(self, free: Sequence[Design]) -> list[Pick]:
        """Cycles need no netlist, so it learns what each choice does to them before it pays for one."""
        space = self._space
        leanest = min(space.sample, key=lambda design: (round(design.bulk, 6), design.slowness))
        if self._search.budget.points or leanest.netlist is None:
            return []
        scouts: dict[str, Design] = {}
        near = space.designs([leanest.number, *space.around(leanest.number)])
        for design in near:
            # Of other hardware, only the firmware that should be fastest.
            alike = (each for each in near if each.netlist == design.netlist != leanest.netlist)
            fastest = min(alike, key=lambda each: each.slowness, default=design)
            scouts.setdefault(fastest.run, fastest)
        known = {design.run for design in free}
        return [Pick(each, scout=True) for each in scouts.values() if each.run not in known][:_OPENING_SCOUTS]

    def choose(self, turn: int, known: Known) -> list[Pick]:
        """Nothing, if no design is left."""
        chance = np.random.default_rng([self._search.seed, turn])
        taken = list({pick.design.identity: pick.design for pick in known.picked if not pick.scout}.values())
        candidates = self._candidates(turn, known, taken, chance)
        if not candidates:
            return []
        gains = self._gains(taken, candidates, known, chance)
        built = {None, *(each.netlist for each in (*taken, *known.free_netlists))}
        picks = [Pick(design) for design in _points(candidates, built, gains)]
        if self._search.budget.points is None:
            runs = {pick.design.run for pick in (*known.picked, *picks)}
            picks += (Pick(design, scout=True) for design in _scouts(candidates, built, runs, gains))
        return picks

    def _candidates(
        self, turn: int, known: Known, taken: Sequence[Design], chance: np.random.Generator
    ) -> list[Design]:
        """In a large space: a sample, and the designs that climbing from the most promising ones reaches."""
        space, done = self._space, {each.identity for each in taken}
        pool = {each.identity: each for each in (*space.sample, *known.free_netlists)}
        if not space.is_counted:
            numbers = space.at_random(random.Random(f"{self._search.seed} {turn}"), _NEW_AT_RANDOM)
            numbers += (pick.design.number for pick in known.picked if pick.scout)
            just_seen = taken[-self._search.at_once - 1 :][:_JUST_SEEN]
            numbers += (number for each in just_seen for number in space.around(each.number))
            pool = {each.identity: each for each in space.designs(numbers)} | pool
            climbed: set[str] = set()
            for _ in range(_CLIMBS if known.seen else 0):
                designs = [each for identity, each in pool.items() if identity not in done]
                gains = self._gains(taken, designs, known, chance)
                best = [designs[row] for row in np.argsort(-gains.expected[: len(designs)], kind="stable")]
                climbers = [each for each in best if each.identity not in climbed][:_CLIMBERS]
                climbed.update(each.identity for each in climbers)
                found = space.designs(n for each in climbers for n in space.around(each.number))
                pool = {each.identity: each for each in (*found, *best[:_CANDIDATES])}
        return [each for identity, each in pool.items() if identity not in done]

    def _gains(
        self, taken: Sequence[Design], candidates: Sequence[Design], known: Known, chance: np.random.Generator
    ) -> Gains:
        designs = [*candidates, *taken]
        forecast = self._forecaster.forecast(designs, known.seen, chance)
        gains = Gains(self._search, forecast, [each.group for each in designs], chance)
        for row in range(len(candidates), len(designs)):
            gains.take(row)
        return gains


def _points(candidates: Sequence[Design], built: Collection[str | None], gains: Gains) -> list[Design]:
    """Syntheses are dear and firmware points cheap, so the new netlist comes only where it promises most."""
    is_cheap = np.array([each.netlist in built for each in candidates])
    left = np.ones(len(candidates), bool)
    chosen = []

    def values() -> Floats:
        return gains.expected[: len(candidates)]

    def take_best(among: NDArray[np.bool_], at_least: float) -> bool:
        offered = np.where(among & left, values(), -np.inf)
        row = int(offered.argmax())
        if offered[row] < at_least:
            return False
        chosen.append(candidates[row])
        left[row] = False
        gains.take(row)
        return True

    netlist, worth = _best_netlist(candidates, ~is_cheap, values())
    while len(chosen) < _CHEAP_POINTS and take_best(is_cheap, _CHEAP_SHARE * worth):
        netlist, worth = _best_netlist(candidates, ~is_cheap, values())
    if netlist is None or (is_cheap & left & (values() > worth)).any():
        return chosen
    on_netlist = np.array([each.netlist == netlist for each in candidates])
    at_least, most = 0.0, len(chosen) + _POINTS_ON_A_NEW_NETLIST
    best = float(values()[on_netlist].max())
    while len(chosen) < most and take_best(on_netlist, at_least):
        at_least = _FURTHER_SHARE * best
    return chosen


def _best_netlist(
    candidates: Sequence[Design], among: NDArray[np.bool_], values: Floats
) -> tuple[str | None, float]:
    """A netlist serves every group, so it is worth the sum of its best design in each."""
    best: dict[str | None, dict[tuple[str, ...], float]] = defaultdict(dict)
    for row in np.flatnonzero(among).tolist():
        design = candidates[row]
        best[design.netlist][design.group] = max(values[row], best[design.netlist].get(design.group, 0.0))
    worth = {netlist: sum(by_group.values()) for netlist, by_group in best.items()}
    chosen = max(worth, key=worth.__getitem__, default=None)
    return chosen, worth.get(chosen, 0.0)


def _scouts(
    candidates: Sequence[Design], built: Collection[str | None], runs: set[str], gains: Gains
) -> list[Design]:
    """The cycles and memory of the designs that may be synthesised next."""
    chosen: list[Design] = []
    values = gains.expected[: len(candidates)]
    order = [int(row) for row in np.argsort(-values, kind="stable") if candidates[row].netlist not in built]
    for row in order:
        if len(chosen) == _SCOUTS or values[row] < _SCOUT_SHARE * values[order[0]]:
            break
        if candidates[row].run not in runs:
            runs.add(candidates[row].run)
            chosen.append(candidates[row])
    return chosen
