"""All that a search may choose from. Each combination has a number, and is made only when asked for."""

import random
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, islice, product
from typing import get_args

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.measure import Measure
from ibex_dse.domain.metrics import METRICS
from ibex_dse.domain.point import Point
from ibex_dse.domain.search import MAX_COMBINATIONS, Search
from ibex_dse.domain.search_report import Extent
from ibex_dse.domain.study import Study, Sweep
from ibex_dse.domain.values import digest
from ibex_dse.planning.expand import check_sweep, each_point, nothing_left
from ibex_dse.planning.sweep_points import Reasons
from ibex_dse.planning.targets import wants_layout
from ibex_dse.reporting.rivals import check_across
from ibex_dse.search.designs import Design, design_of
from ibex_dse.search.dimensions import Grid, grid_of

COUNTED_UP_TO = 2_048
"""A space of more combinations is only sampled."""

_SAMPLE = 384
_DESIGNS_KEPT = 8_192
_VALUES_TRIED = 16
"""Of one dimension, around a design."""
_VALUES_CHECKED = 200
_MEASURES: tuple[Measure, ...] = get_args(Measure)


class Space:
    def __init__(self, catalog: Catalog, study: Study) -> None:
        """Refuses what `expand` would, and a search that its sweeps cannot answer."""
        assert study.search
        self.catalog, self.search, self._scenario = catalog, study.search, study.scenario
        self.across = frozenset(check_across(self.search.across, "search.across"))
        self.reasons: Reasons = {}
        """Why some of the combinations that were tried are impossible."""
        self.design = lru_cache(maxsize=_DESIGNS_KEPT)(self._design)
        _check_search(study, self.search)
        self.grids: list[Grid] = []
        for index, sweep in enumerate(study.searched):
            try:
                check_sweep(catalog, sweep, study.scenario)
                self.grids.append(grid_of(catalog, _measuring(sweep, self.search), study.scenario))
                self._check_values(self.grids[-1])
            except InputError as error:
                raise error.within(f"sweep.{index}") from None
        *self._firsts, self.size = accumulate((grid.size for grid in self.grids), initial=0)
        if self.size > MAX_COMBINATIONS:
            raise InputError(
                f"the sweeps span more than the limit of {MAX_COMBINATIONS:.0e} combinations", "sweep"
            )
        if not any(map(self.design, self._sampled())):
            raise nothing_left(self.reasons).within("sweep")
        self._check_start()

    @cached_property
    def shape(self) -> str:
        """Changes with whatever gives the numbers another meaning, but for how an upload is named."""
        uploads = ("algorithm", "implementation", "extensions", "technology")
        dimensions = (each for grid in self.grids for each in grid.dimensions)
        return digest([(d.key, len(d.values) if d.key in uploads else str(d.values)) for d in dimensions])[
            :12
        ]

    @cached_property
    def sample(self) -> list[Design]:
        """Every design, where they are few enough to be counted."""
        return self.designs(self._sampled())

    @property
    def is_counted(self) -> bool:
        return self.size <= COUNTED_UP_TO

    @property
    def extent(self) -> Extent:
        if not self.is_counted:
            return Extent(combinations=self.size, designs=None, netlists=None)
        netlists = {each.netlist for each in self.sample} - {None}
        return Extent(combinations=self.size, designs=len(self.sample), netlists=len(netlists))

    def designs(self, numbers: Iterable[int]) -> list[Design]:
        """Those that can exist, each once."""
        found: dict[str, Design] = {}
        for design in filter(None, map(self.design, numbers)):
            found.setdefault(design.identity, design)
        return list(found.values())

    def scouting(self, design: Design) -> Point:
        """The design's point, with only its cycles and memory to be measured."""
        index, places = self.locate(design.number)
        sweep = self.grids[index].sweep_at(places).model_copy(update={"measure": ("cycles",)})
        return next(each_point(self.catalog, sweep, self._scenario, {}))

    def locate(self, number: int) -> tuple[int, list[int]]:
        """Its sweep, and its place in each of that sweep's dimensions."""
        index = bisect_right(self._firsts, number) - 1
        return index, self.grids[index].places_of(number - self._firsts[index])

    def number_at(self, index: int, places: Sequence[int]) -> int:
        return self._firsts[index] + self.grids[index].number_of(places)

    def at_random(self, chance: random.Random, count: int) -> list[int]:
        """Each sweep gets its turn, however small it is beside the others."""
        indexes = (chance.randrange(len(self.grids)) for _ in range(count))
        return [self._firsts[index] + chance.randrange(self.grids[index].size) for index in indexes]

    def around(self, number: int, *, only_netlists: bool = False) -> Iterator[int]:
        """One choice away. Other hardware also comes with the first firmware that it can run."""
        index, places = self.locate(number)
        for position, dimension in enumerate(self.grids[index].dimensions):
            if only_netlists and not dimension.shapes_the_netlist:
                continue
            for place in _near(places[position], len(dimension.values)):
                moved = [*places[:position], place, *places[position + 1 :]]
                yield self.number_at(index, moved)
                if dimension.key in ("core", "extensions", "set", "algorithm"):
                    yield from islice(filter(self.design, self._with_each_firmware(index, moved)), 1)

    def on_netlist_of(self, number: int) -> Iterator[int]:
        """Every combination of the other dimensions."""
        index, places = self.locate(number)
        choices = (
            [place] if dimension.shapes_the_netlist else range(len(dimension.values))
            for dimension, place in zip(self.grids[index].dimensions, places, strict=True)
        )
        return (self.number_at(index, each) for each in product(*choices))

    def _with_each_firmware(self, index: int, places: list[int]) -> Iterator[int]:
        for position, dimension in enumerate(self.grids[index].dimensions):
            if dimension.key == "implementation":
                for place in range(len(dimension.values)):
                    yield self.number_at(index, [*places[:position], place, *places[position + 1 :]])

    def _sampled(self) -> Iterator[int]:
        if self.is_counted:
            yield from range(self.size)
            return
        for first in self._firsts[:_VALUES_TRIED]:
            yield first
            yield from self.around(first)
        yield from self.at_random(random.Random(0), _SAMPLE)

    def _design(self, number: int) -> Design | None:
        """None if the combination is impossible."""
        index, places = self.locate(number)
        try:
            point = next(
                each_point(self.catalog, self.grids[index].sweep_at(places), self._scenario, self.reasons),
                None,
            )
        except InputError as error:
            self.reasons["a combination", f"is refused: {error.message}"] = None
            return None
        return design_of(self.catalog, number, point, self.across) if point else None

    def _check_values(self, grid: Grid) -> None:
        """Each value by itself, so that a slip is refused now, and does not pass for an impossible design."""
        origin = [0] * len(grid.dimensions)
        tried = [origin]
        for position, dimension in enumerate(grid.dimensions):
            places = range(1, min(len(dimension.values), _VALUES_CHECKED))
            tried += ([*origin[:position], place, *origin[position + 1 :]] for place in places)
        for each in tried:
            next(each_point(self.catalog, grid.sweep_at(each), self._scenario, self.reasons), None)

    def _check_start(self) -> None:
        start = self.search.start
        numbers = (*start.designs, *start.netlists) if start else ()
        if start and numbers and (start.space != self.shape or max(numbers) >= self.size):
            raise InputError("it belongs to other sweeps than these: remove it", "search.start")


def _near(place: int, count: int) -> Iterable[int]:
    """The other places of a short dimension. Of a long one, both ends, and ever longer strides each way."""
    if count <= _VALUES_TRIED:
        return (other for other in range(count) if other != place)
    strides = (4**power for power in range(count.bit_length() // 2 + 1))
    others = {0, count - 1, *(place + sign * stride for stride in strides for sign in (1, -1))}
    return sorted(other for other in others if 0 <= other < count and other != place)


def _check_search(study: Study, search: Search) -> None:
    if search.sweeps and search.sweeps > len(study.sweep):
        raise InputError(f"the study has only {len(study.sweep)}", "search.sweeps")
    for name in search.metrics:
        field = "search.objectives" if name in search.objectives else "search.limits"
        if METRICS[name].of_device and not study.scenario:
            raise InputError(f"{name} needs a [scenario]", field)
        if study.scenario and METRICS[name].of_call:
            raise InputError(
                f"{name} is of one call, and a device makes several: use average_power_uw or duty_cycle",
                field,
            )
        if study.scenario and name == "battery_days" and not study.scenario.battery:
            raise InputError("battery_days needs a battery in the [scenario]", field)


def _measuring(sweep: Sweep, search: Search) -> Sweep:
    """Unless it says otherwise, only as much as the objectives and the limits need."""
    furthest = max(search.metrics, key=lambda name: _MEASURES.index(METRICS[name].measure))
    needed = METRICS[furthest].measure
    if wants_layout(sweep):
        raise InputError("a search makes no layouts: route its front afterwards", "measure")
    if needed != "cycles" and sweep.repeats > (search.budget.syntheses or sweep.repeats):
        raise InputError("one netlist would take more syntheses than the budget has", "repeats")
    if sweep.measure and max(map(_MEASURES.index, sweep.measure)) < _MEASURES.index(needed):
        raise InputError(f"the search needs {needed}, for {furthest}", "measure")
    measuring: Sweep = sweep.model_copy(update={"measure": sweep.measure or (needed,)})
    return measuring
