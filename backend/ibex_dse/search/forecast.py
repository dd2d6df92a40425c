"""What designs may turn out to be, given what has been measured. It only ever chooses what to measure."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ibex_dse.domain.metrics import METRICS, OF_NETLIST
from ibex_dse.search.designs import Design
from ibex_dse.search.regression import Encoder, Floats, Prior, fit
from ibex_dse.search.trials import Result

DRAWS = 64

_OF_A_RUN = Prior(single=0.2, pair=0.03, noise=0.01)
_OF_A_NETLIST = Prior(single=0.03, pair=0.006, noise=0.007)
_OF_BOTH = Prior(single=0.04, pair=0.012, noise=0.015)
_OF_COMPETING = Prior(single=0.3, pair=0.15, noise=0.2)
# Energy and time grow about as the cycles do. Power hardly does, and the data soon show that.
_SLOPE, _SLOPE_DEVIATION = 0.9, 0.3
_OF_TIME = ("cycles", "instructions", "cycles_per_byte", "time_us", "throughput_mbps", "duty_cycle")
_NOT_OF_SIZE = ("fmax_mhz", "slack_ns", "time_at_fmax_us", "dsps", "brams", "sram_area_um2")
_MAY_BE_NEGATIVE = ("slack_ns", "keeps_up")


@dataclass(frozen=True)
class Observation:
    design: Design
    scouted: bool
    """Only its cycles and memory were measured."""
    result: Result


@dataclass(frozen=True)
class Forecast:
    levels: dict[str, Floats]
    """For each metric, on its `level` scale, as `[design, draw]`. What has been measured is exact."""
    competes: NDArray[np.bool_]
    unseen: frozenset[str]
    """Metrics that no design has shown yet. Their draws only tell designs apart."""


def level(name: str, value: float) -> float:
    """The scale on which choices add up: the logarithm, but for metrics that reach zero."""
    if name in _MAY_BE_NEGATIVE:
        return float(np.arcsinh(value))
    counted = METRICS[name].unit in ("B", "DSPs", "RAMs", "cycles")
    return float(np.log(max(value + counted, 1e-30)))


class Forecaster:
    def __init__(self, sample: Sequence[Design], metrics: Sequence[str], work: str) -> None:
        """`work` is the metric that says how long the core is busy."""
        self._metrics, self._work = metrics, work
        self._of_run = Encoder([each.run_traits for each in sample])
        self._of_netlist = Encoder([each.netlist_traits for each in sample])
        self._of_both = Encoder([each.traits for each in sample])

    def _rows(self, designs: Sequence[Design]) -> Floats:
        return self._of_both.rows([each.traits for each in designs])

    def forecast(
        self, designs: Sequence[Design], seen: Sequence[Observation], chance: np.random.Generator
    ) -> Forecast:
        work = self._of_runs(self._work, designs, seen, chance)
        levels = {}
        for name in self._metrics:
            if name == self._work:
                levels[name] = work
            elif METRICS[name].measure == "cycles":
                levels[name] = self._of_runs(name, designs, seen, chance)
            elif name in OF_NETLIST:
                levels[name] = self._of_netlists(name, designs, seen, chance)
            else:
                levels[name] = self._driven_by(work, name, designs, seen, chance)
        unseen = frozenset(levels).difference(*(each.result.metrics for each in seen))
        return Forecast(levels, self._competes(designs, seen, chance), unseen)

    def _of_runs(
        self, name: str, designs: Sequence[Design], seen: Sequence[Observation], chance: np.random.Generator
    ) -> Floats:
        """Cycles need no netlist."""
        known = _by_key(name, seen, lambda design: design.run)
        rows = self._of_run.rows([design.run_traits for design, _ in known.values()])
        rest = _levels(known) - _guess(name, [design for design, _ in known.values()])
        posterior = fit(rows, rest, _OF_A_RUN, chance, DRAWS)
        rows = self._of_run.rows([each.run_traits for each in designs])
        draws = posterior.draws(rows, np.zeros(1), chance) + _guess(name, designs)[:, None]
        return _with_known(draws, [each.run for each in designs], known)

    def _of_netlists(
        self, name: str, designs: Sequence[Design], seen: Sequence[Observation], chance: np.random.Generator
    ) -> Floats:
        """Areas of blocks nearly add, and firmware has no say. Slack also depends on the clock."""

        def key(design: Design) -> Hashable:
            return design.netlist, design.point.clock_mhz

        known = _by_key(name, seen, key)
        rows = self._of_netlist.rows([design.netlist_traits for design, _ in known.values()])
        prior = _OF_COMPETING if name in _MAY_BE_NEGATIVE else _OF_A_NETLIST
        rest = _levels(known) - _guess(name, [design for design, _ in known.values()])
        posterior = fit(rows, rest, prior, chance, DRAWS)
        rows = self._of_netlist.rows([each.netlist_traits for each in designs])
        draws = posterior.draws(rows, np.zeros(1), chance) + _guess(name, designs)[:, None]
        return _with_known(draws, [key(each) for each in designs], known)

    def _driven_by(
        self,
        work: Floats,
        name: str,
        designs: Sequence[Design],
        seen: Sequence[Observation],
        chance: np.random.Generator,
    ) -> Floats:
        known = _by_key(name, seen, lambda design: design.identity)
        works = _by_key(self._work, seen, lambda design: design.identity)
        driver = np.array([works[key][1] for key in known])
        middle = float(work.mean())
        sign = -1 if METRICS[name].better == "higher" else 1
        rows = self._rows([design for design, _ in known.values()])
        slope = sign * _SLOPE, _SLOPE_DEVIATION
        rest = _levels(known) - _guess(name, [design for design, _ in known.values()])
        posterior = fit(rows, rest, _OF_BOTH, chance, DRAWS, driver - middle, slope)
        draws = posterior.draws(self._rows(designs), work - middle, chance) + _guess(name, designs)[:, None]
        return _with_known(draws, [each.identity for each in designs], known)

    def _competes(
        self, designs: Sequence[Design], seen: Sequence[Observation], chance: np.random.Generator
    ) -> NDArray[np.bool_]:
        """A design may fail, miss its clock, or fall behind. Then those like it may too."""
        lost_runs = {each.design.run for each in seen if each.scouted and not each.result.competes}
        known: dict[Hashable, tuple[Design, float]] = {
            each.design.identity: (each.design, float(each.result.competes))
            for each in seen
            if not (each.scouted and each.result.competes)
        }
        draws = np.ones((len(designs), DRAWS))
        if not all(value for _, value in known.values()):
            rows = self._rows([design for design, _ in known.values()])
            posterior = fit(rows, _levels(known), _OF_COMPETING, chance, DRAWS)
            draws = posterior.draws(self._rows(designs), np.zeros(1), chance)
        draws[[each.run in lost_runs for each in designs]] = 0
        return _with_known(draws, [each.identity for each in designs], known) > 0.5


_Known = Mapping[Hashable, tuple[Design, float]]


def _by_key(name: str, seen: Sequence[Observation], key: Callable[[Design], Hashable]) -> _Known:
    return {
        key(each.design): (each.design, level(name, each.result.metrics[name]))
        for each in seen
        if name in each.result.metrics
    }


def _guess(name: str, designs: Sequence[Design]) -> Floats:
    """What the model starts from: slower firmware and more hardware make worse what depends on them."""
    sign = -1 if METRICS[name].better == "higher" else 1
    if name in _OF_TIME:
        return np.array([sign * design.slowness for design in designs])
    if name in _NOT_OF_SIZE or METRICS[name].measure == "cycles":
        return np.zeros(len(designs))
    return np.array([sign * design.bulk for design in designs])


def _levels(known: _Known) -> Floats:
    return np.array([value for _, value in known.values()])


def _with_known(draws: Floats, keys: Sequence[Hashable], known: _Known) -> Floats:
    """Designs with one key also share their draws."""
    first: dict[Hashable, int] = {}
    shared = draws[[first.setdefault(key, row) for row, key in enumerate(keys)]]
    for row, key in enumerate(keys):
        if key in known:
            shared[row] = known[key][1]
    return shared
