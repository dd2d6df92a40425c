"""From a study's sweeps to its points, and the combinations that are left out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.published import load_papers
from ibex_dse.catalog.resolving import resolved
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.given import point_with
from ibex_dse.domain.names import find, resolve
from ibex_dse.domain.point import Point
from ibex_dse.domain.requests import MAX_POINTS, WorkloadRequest, count_values
from ibex_dse.domain.scenario import Scenario
from ibex_dse.domain.study import Study, Sweep, sweep_of
from ibex_dse.domain.values import Frozen
from ibex_dse.planning import devices
from ibex_dse.planning.combinations import count_combinations
from ibex_dse.planning.point_list import PointList
from ibex_dse.planning.point_set import PointSet
from ibex_dse.planning.sweep_points import Reasons, check_names, points_of, wants_all
from ibex_dse.planning.workloads import count_workloads, long_inputs


class LeftOut(Frozen):
    sweep: int
    combination: str
    reason: str


@dataclass(frozen=True)
class Expansion:
    abridged: PointList
    """The points as a server keeps them, with abridgements in place of long given bytes."""
    given: dict[str, str]
    """The hex for each abridgement."""
    left_out: tuple[LeftOut, ...]

    @cached_property
    def points(self) -> tuple[Point, ...]:
        """With their bytes, of which they share one copy."""
        return tuple(point_with(point, lambda text: self.given.get(text, text)) for point in self.abridged)


def expand(catalog: Catalog, study: Study) -> Expansion:
    """Refuses unknown names, invalid sizes, a sweep with no point at all, and more than `MAX_POINTS`.

    The sweeps that a search spans are passed over.
    """
    if study.paper is not None:
        resolve(study.paper, load_papers(), "paper", "paper")
    if study.scenario:
        devices.check_calls(catalog, study.scenario)
    if (most := count_points(catalog, study)) > MAX_POINTS:
        limit = f"the limit is {MAX_POINTS:,}. A [search] measures only a part of them"
        raise InputError(f"the study has up to {most:,} points, and {limit}", "sweep")
    points = PointSet()
    left_out: list[LeftOut] = []
    for index, sweep in list(enumerate(study.sweep))[len(study.searched) :]:
        reasons: Reasons = {}
        try:
            check_sweep(catalog, sweep, study.scenario)
            if not [points.add(point) for point in each_point(catalog, sweep, study.scenario, reasons)]:
                raise nothing_left(reasons)
        except InputError as error:
            raise error.within(f"sweep.{index}") from None
        left_out += [LeftOut(sweep=index, combination=what, reason=why) for what, why in reasons]
    return Expansion(points.points, given_in(study), tuple(left_out))


def check_sweep(catalog: Catalog, sweep: Sweep, scenario: Scenario | None) -> None:
    """Its names, without going through its combinations."""
    if scenario:
        devices.check_sweep(catalog, sweep, scenario)
        return
    if sweep.algorithm is None:
        raise InputError("a value is required, unless the study has a [scenario]", "algorithm")
    for part in resolved(catalog, sweep):
        check_names(*part)


def each_point(
    catalog: Catalog, sweep: Sweep, scenario: Scenario | None, reasons: Reasons
) -> Iterator[Point]:
    if scenario:
        return devices.devices_of(catalog, sweep, scenario, reasons)
    return (point for part in resolved(catalog, sweep) for point in points_of(*part, reasons))


def nothing_left(reasons: Reasons) -> InputError:
    return InputError("; ".join(f"{what} {why}" for what, why in list(reasons)[:3]))


def given_in(study: Study) -> dict[str, str]:
    workloads = (each for sweep in study.with_calls for each in sweep.workload or ())
    requests = (each for each in workloads if not isinstance(each, str))
    return {abridged: text for request in requests for abridged, text in long_inputs(request).items()}


def count_points(catalog: Catalog, study: Study) -> int:
    """An upper bound, found without expanding anything. Each seed counts, and each call of a scenario."""
    sweeps = study.sweep[len(study.searched) :]
    if study.scenario is None:
        return sum(
            _designs(catalog, each, each.algorithm or ()) * _workloads(catalog, each) for each in sweeps
        )
    calls = study.scenario.calls
    algorithms = list(dict.fromkeys(call.algorithm for call in calls))
    runs = sum(_workloads(catalog, sweep_of(call)) for call in calls)
    return runs * sum(_designs(catalog, each, algorithms if wants_all(each) else [""]) for each in sweeps)


def count_runs(point: Point) -> int:
    calls = point.device.calls if point.device else [point]
    return count_values(call.seeds or 0 for call in calls)


def _designs(catalog: Catalog, sweep: Sweep, algorithms: Sequence[str]) -> int:
    listed = (sweep.core, sweep.extensions, sweep.operation, sweep.technology, sweep.memory_energy)
    others = prod(len(values) for values in (*listed, *sweep.set.values(), *sweep.options.values()) if values)
    known = (find(name, catalog.algorithms) for name in algorithms)
    offered = [len(catalog.algorithms[name].implementations) if name else 1 for name in known]
    firmware = sum(offered) if wants_all(sweep) else len(offered) * len(sweep.implementation or (None,))
    return count_combinations(sweep) * others * firmware


def _workloads(catalog: Catalog, sweep: Sweep) -> int:
    requests = (
        each if isinstance(each, WorkloadRequest) else WorkloadRequest() for each in sweep.workload or [""]
    )
    return sum(count_workloads(each, _usual_seeds(catalog, sweep, each)) for each in requests)


def _usual_seeds(catalog: Catalog, sweep: Sweep, request: WorkloadRequest) -> int:
    """The most that any of the operations has."""
    counts = [1]
    for algorithm in filter(None, (find(name, catalog.algorithms) for name in sweep.algorithm or ())):
        operations = catalog.algorithms[algorithm].operations
        wanted = [request.operation] if request.operation else sweep.operation or list(operations)[:1]
        counts += [operations[found].seeds for name in wanted if (found := find(name, operations))]
    return max(counts)
