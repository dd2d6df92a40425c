"""From a study's sweeps to its points, and the combinations that are left out."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from typing import Any

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.published import load_papers
from ibex_dse.catalog.resolving import resolved
from ibex_dse.catalog.versions import uploads_behind
from ibex_dse.domain.algorithm import Algorithm, Implementation
from ibex_dse.domain.core import Core
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.given import point_with
from ibex_dse.domain.names import find, fold, resolve
from ibex_dse.domain.point import Point
from ibex_dse.domain.requests import MAX_POINTS, Assignments, WorkloadRequest
from ibex_dse.domain.study import Study, Sweep
from ibex_dse.domain.values import Frozen, Scalar
from ibex_dse.domain.workload import Workload
from ibex_dse.planning.combinations import combinations, count_combinations
from ibex_dse.planning.cores import make_core, settable, why_unbuildable, why_unrunnable
from ibex_dse.planning.point_list import PointList
from ibex_dse.planning.point_set import PointSet
from ibex_dse.planning.targets import targets
from ibex_dse.planning.workloads import as_request, count_workloads, long_inputs, workloads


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
    """Refuses unknown names, invalid sizes, a sweep with no point at all, and more than `MAX_POINTS`."""
    if study.paper is not None:
        resolve(study.paper, load_papers(), "paper", "paper")
    if (most := count_points(catalog, study)) > MAX_POINTS:
        raise InputError(f"the study has up to {most:,} points, and the limit is {MAX_POINTS:,}", "sweep")
    points = PointSet()
    left_out: list[LeftOut] = []
    for index, sweep in enumerate(study.sweep):
        reasons: dict[tuple[str, str], None] = {}
        try:
            found = [
                points.add(point) for part in resolved(catalog, sweep) for point in _points(*part, reasons)
            ]
            if not found:
                raise InputError("; ".join(f"{what} {why}" for what, why in list(reasons)[:3]))
        except InputError as error:
            raise error.within(f"sweep.{index}") from None
        left_out += [LeftOut(sweep=index, combination=what, reason=why) for what, why in reasons]
    return Expansion(points.points, given_in(study), tuple(left_out))


def given_in(study: Study) -> dict[str, str]:
    requests = (each for sweep in study.sweep for each in sweep.workload or () if not isinstance(each, str))
    return {abridged: text for request in requests for abridged, text in long_inputs(request).items()}


def count_points(catalog: Catalog, study: Study) -> int:
    """An upper bound, found without expanding anything."""
    return sum(_count(catalog, sweep) for sweep in study.sweep)


def _count(catalog: Catalog, sweep: Sweep) -> int:
    listed = (sweep.core, sweep.extensions, sweep.operation, sweep.technology, sweep.memory_energy)
    others = prod(len(values) for values in (*listed, *sweep.set.values(), *sweep.options.values()) if values)
    requests = sum(
        count_workloads(w) if isinstance(w, WorkloadRequest) else 1 for w in sweep.workload or [""]
    )
    known = (find(name, catalog.algorithms) for name in sweep.algorithm)
    offered = [len(catalog.algorithms[name].implementations) if name else 1 for name in known]
    firmware = sum(offered) if _wants_all(sweep) else len(offered) * len(sweep.implementation or (None,))
    return count_combinations(sweep) * others * requests * firmware


def _wants_all(sweep: Sweep) -> bool:
    return any(fold(name) == "all" for name in sweep.implementation or ())


def _points(catalog: Catalog, sweep: Sweep, reasons: dict[tuple[str, str], None]) -> Iterator[Point]:
    algorithms = _algorithms(catalog, sweep)
    requests = [as_request(each) for each in sweep.workload or [WorkloadRequest()]]
    cores = _cores(catalog, sweep, reasons)
    for algorithm in algorithms:
        places = targets(catalog, sweep, algorithm)
        for request, operation in _operations(sweep, requests, algorithms, algorithm, reasons):
            # Code with an api.h has sizes of its own, so each set of those has its own workloads.
            groups: dict[tuple[tuple[str, int], ...], list[dict[str, Any]]] = defaultdict(list)
            for core in cores:
                for implementation in _implementations(catalog, sweep, core, algorithm, operation, reasons):
                    sizes = _own_sizes(algorithm, operation, implementation, request)
                    groups[tuple(sizes.items())] += _builds(sweep, core, implementation)
            calls = (
                (settings | workload, builds)
                for defaults, builds in (groups or {(): []}).items()
                for settings in combinations(sweep, "workload")
                for workload in workloads(request, algorithm, operation, dict(defaults))
            )
            for call, builds in calls:
                for build, place in product(
                    _able(algorithm, operation, builds, call["data"], reasons), places
                ):
                    names = (*build["extensions"], algorithm.name, build["implementation"])
                    yield Point(
                        uploads=uploads_behind(catalog, names),
                        algorithm=algorithm.name,
                        operation=operation,
                        per_byte=algorithm.operations[operation].per_byte,
                        **call,
                        **build,
                        **place,
                    )


def _own_sizes(
    algorithm: Algorithm, operation: str, implementation: Implementation, request: WorkloadRequest
) -> dict[str, int]:
    """Those that it fixes at another value than the algorithm's default, and that the request leaves open."""
    valid = algorithm.operations[operation].sizes
    return {
        size: value
        for size, value in implementation.sizes.get(operation, {}).items()
        if size in valid and value != valid[size].default and getattr(request, size) is None
    }


def _able(
    algorithm: Algorithm,
    operation: str,
    builds: list[dict[str, Any]],
    data: Workload,
    reasons: dict[tuple[str, str], None],
) -> Iterator[dict[str, Any]]:
    for build in builds:
        name = build["implementation"]
        fixed = algorithm.implementations[name].sizes.get(operation, {})
        other = next((size for size, value in fixed.items() if getattr(data, size) != value), None)
        if other is None:
            yield build
        else:
            why = f"has {other} {fixed[other]} in its api.h, and the workload has {getattr(data, other)}"
            reasons[f"{algorithm.name}/{name}", why] = None


def _algorithms(catalog: Catalog, sweep: Sweep) -> list[Algorithm]:
    """Also checks the names that mean something only with these algorithms."""
    algorithms = [
        catalog.algorithms[resolve(n, catalog.algorithms, "algorithm", "algorithm")] for n in sweep.algorithm
    ]
    offered = [each for algorithm in algorithms for each in algorithm.implementations.values()]
    for name in sweep.implementation or ():
        resolve(
            name, {"all": None} | {each.name: None for each in offered}, "implementation", "implementation"
        )
    for name in sweep.options:
        resolve(name, {option: None for each in offered for option in each.options}, "option", "options")
    return algorithms


def _cores(catalog: Catalog, sweep: Sweep, reasons: dict[tuple[str, str], None]) -> list[Core]:
    names = [resolve(name, settable(catalog), "parameter", "set") for name in sweep.set]
    if len(set(names)) < len(names):
        raise InputError("a parameter is given twice", "set")
    cores = {
        core.label: core
        for preset, extensions, changes in product(sweep.core, sweep.extensions, _assignments(sweep.set))
        if (core := make_core(catalog, preset, extensions, changes))
    }
    for name in names:
        owner = name.rpartition(".")[0]
        if owner and not any(owner in core.extensions for core in cores.values()):
            raise InputError(f"{name} is set, but no core has the extension {owner}", "set")
    verdicts = {label: why_unbuildable(catalog, core) for label, core in cores.items()}
    reasons |= {(label, f"cannot be built: {why}"): None for label, why in verdicts.items() if why}
    return [core for label, core in cores.items() if not verdicts[label]]


def _assignments(settings: Assignments) -> list[dict[str, Scalar]]:
    return [dict(zip(settings, values, strict=True)) for values in product(*settings.values())]


def _operations(
    sweep: Sweep,
    requests: list[WorkloadRequest],
    algorithms: list[Algorithm],
    algorithm: Algorithm,
    reasons: dict[tuple[str, str], None],
) -> Iterator[tuple[WorkloadRequest, str]]:
    known = {name: None for each in algorithms for name in each.operations}
    for request in requests:
        default = sweep.operation or [next(iter(algorithm.operations))]
        for wanted in [request.operation] if request.operation else default:
            name = resolve(wanted, known, "operation", "operation")
            if name in algorithm.operations:
                yield request, name
            else:
                reasons[algorithm.name, f"has no operation {name}"] = None


def _implementations(
    catalog: Catalog,
    sweep: Sweep,
    core: Core,
    algorithm: Algorithm,
    operation: str,
    reasons: dict[tuple[str, str], None],
) -> list[Implementation]:
    offered = algorithm.implementations
    names = list(offered)
    if sweep.implementation and not _wants_all(sweep):
        matches = {name: find(name, offered) for name in sweep.implementation}
        names = [match for match in matches.values() if match]
        absent = [name for name, match in matches.items() if not match]
        reasons |= {(algorithm.name, f"has no implementation {name}"): None for name in absent}
    verdicts = {
        name: why_unrunnable(catalog, core, offered[name])
        if operation in offered[name].operations
        else f"has no operation {operation}"
        for name in names
    }
    runnable = [offered[name] for name, why in verdicts.items() if not why]
    if sweep.implementation is None and runnable:
        # An upload is the default only where it is what the core's own extension is for.
        runnable.sort(key=lambda each: not any(name in catalog.current for name in each.extensions))
        wanted = (each for each in runnable if all(find(option, each.options) for option in sweep.options))
        return [next(wanted, runnable[0])]
    reasons |= {
        (f"{algorithm.name}/{name} on {core.label}", why): None for name, why in verdicts.items() if why
    }
    if not offered:
        reasons[algorithm.name, "has no implementation"] = None
    return runnable


def _builds(sweep: Sweep, core: Core, implementation: Implementation) -> Iterator[dict[str, Any]]:
    own = implementation.options
    try:
        axes = {name: (option.default,) for name, option in own.items()} | {
            name: tuple(own[name].accept(name, value) for value in values)
            for given, values in sweep.options.items()
            if (name := find(given, own))
        }
    except InputError as error:
        raise error.within("options") from None
    for core_settings, options, build_settings in product(
        combinations(sweep, "core"), _assignments(axes), combinations(sweep, "firmware", implementation)
    ):
        yield {
            "core": core.preset,
            "extensions": core.extensions,
            "parameters": core.overrides,
            "implementation": implementation.name,
            "options": options,
            **core_settings,
            **build_settings,
        }
