"""The choices that a sweep leaves open, and the sweep of one combination of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.domain.axes import AXES
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.requests import WorkloadRequest, each_value
from ibex_dse.domain.scenario import Scenario
from ibex_dse.domain.study import Sweep
from ibex_dse.domain.workload import SIZES
from ibex_dse.planning.devices import implementation_names
from ibex_dse.planning.sweep_points import wants_all
from ibex_dse.planning.workloads import count_workloads

MAX_WORKLOADS = 1_000

_OF_A_NETLIST = ("core", "extensions", "set", "technology", "clock_mhz", "strategy", "clock_gating")
_TABLES = ("set", "options")


@dataclass(frozen=True)
class Dimension:
    key: str
    """Of the sweep."""
    entry: str | None
    """The parameter or the option, where that key is a table."""
    values: Sequence[Any]

    @property
    def name(self) -> str:
        return f"{self.key}.{self.entry}" if self.entry else self.key

    @property
    def shapes_the_netlist(self) -> bool:
        return self.key in _OF_A_NETLIST


@dataclass(frozen=True)
class Grid:
    """One sweep. A combination is a place in each dimension's values."""

    sweep: Sweep
    dimensions: Sequence[Dimension]

    @property
    def size(self) -> int:
        return prod(len(each.values) for each in self.dimensions)

    def number_of(self, places: Sequence[int]) -> int:
        number = 0
        for dimension, place in zip(self.dimensions, places, strict=True):
            number = number * len(dimension.values) + place
        return number

    def places_of(self, number: int) -> list[int]:
        places = []
        for dimension in reversed(self.dimensions):
            number, place = divmod(number, len(dimension.values))
            places.append(place)
        return places[::-1]

    def sweep_at(self, places: Sequence[int]) -> Sweep:
        changes: dict[str, Any] = {key: dict(getattr(self.sweep, key)) for key in _TABLES}
        for dimension, place in zip(self.dimensions, places, strict=True):
            table = changes[dimension.key] if dimension.entry else changes
            table[dimension.entry or dimension.key] = (dimension.values[place],)
        narrowed: Sweep = self.sweep.model_copy(update=changes)
        return narrowed


def grid_of(catalog: Catalog, sweep: Sweep, scenario: Scenario | None) -> Grid:
    return Grid(sweep, [each for each in _dimensions(catalog, sweep, scenario) if _is_open(sweep, each)])


def _is_open(sweep: Sweep, dimension: Dimension) -> bool:
    return len(dimension.values) > 1 or (dimension.key == "implementation" and wants_all(sweep))


def _dimensions(catalog: Catalog, sweep: Sweep, scenario: Scenario | None) -> Iterator[Dimension]:
    for axis in AXES.values():
        given = getattr(sweep, axis.key)
        if not axis.sweeps or not given:
            continue
        if axis.key in _TABLES:
            yield from (Dimension(axis.key, entry, values) for entry, values in given.items())
        elif axis.key == "implementation" and wants_all(sweep):
            yield Dimension(axis.key, None, implementation_names(catalog, sweep, scenario))
        elif axis.key == "workload":
            yield Dimension(axis.key, None, _each_workload(given))
        else:
            yield Dimension(axis.key, None, given)


def _each_workload(given: Sequence[str | WorkloadRequest]) -> list[str | WorkloadRequest]:
    if sum(1 if isinstance(each, str) else count_workloads(each) for each in given) > MAX_WORKLOADS:
        raise InputError(f"a search has at most {MAX_WORKLOADS:,} workloads and seeds", "workload")
    found: list[str | WorkloadRequest] = []
    for request in given:
        if isinstance(request, str):
            found.append(request)
            continue
        lists = {size: each_value(values) for size in SIZES if (values := getattr(request, size))}
        lists["fill"] = list(request.fill)
        if request.seed:
            lists["seed"] = list(request.seeds_by_row())
        for values in product(*lists.values()):
            found.append(request.model_copy(update={key: (v,) for key, v in zip(lists, values, strict=True)}))
    return found
