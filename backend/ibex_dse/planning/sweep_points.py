"""From one sweep, whose names are resolved, to its points."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import product
from typing import Any

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.versions import uploads_behind
from ibex_dse.domain.algorithm import Algorithm, Implementation
from ibex_dse.domain.core import Core
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.names import find, fold, resolve
from ibex_dse.domain.point import Point
from ibex_dse.domain.requests import Assignments, WorkloadRequest
from ibex_dse.domain.study import Sweep
from ibex_dse.domain.values import Scalar
from ibex_dse.domain.workload import Workload
from ibex_dse.planning.combinations import combinations
from ibex_dse.planning.compilers import compiler_settings
from ibex_dse.planning.cores import make_core, settable, why_unbuildable, why_unrunnable
from ibex_dse.planning.targets import targets
from ibex_dse.planning.workloads import as_request, workloads

Reasons = dict[tuple[str, str], None]
"""Each combination that is left out, with why."""


def wants_all(sweep: Sweep) -> bool:
    return any(fold(name) == "all" for name in sweep.implementation or ())


def points_of(catalog: Catalog, sweep: Sweep, reasons: Reasons) -> Iterator[Point]:
    """A name that fits none of them only leaves them out: `check_names` refuses it."""
    requests = [as_request(each) for each in sweep.workload or [WorkloadRequest()]]
    cores = _cores(catalog, sweep, reasons)
    for algorithm in algorithms_of(catalog, sweep):
        places = cache(partial(targets, catalog, sweep, algorithm))
        for request, operation in _operations(sweep, requests, algorithm, reasons):
            # Code with an api.h has sizes of its own, so each set of those has its own workloads.
            groups: dict[tuple[tuple[str, int], ...], list[dict[str, Any]]] = defaultdict(list)
            for core in cores:
                for implementation in _implementations(catalog, sweep, core, algorithm, operation, reasons):
                    sizes = _own_sizes(algorithm, operation, implementation, request)
                    groups[tuple(sizes.items())] += _builds(
                        sweep, core, algorithm, operation, implementation, reasons
                    )
            calls = (
                (settings | workload, builds)
                for defaults, builds in (groups or {(): []}).items()
                for settings in combinations(sweep, "workload")
                for workload in workloads(request, algorithm, operation, dict(defaults))
            )
            for call, builds in calls:
                for build, place in product(
                    _able(algorithm, operation, builds, call["data"], reasons), places(operation)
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
    reasons: Reasons,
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


def algorithms_of(catalog: Catalog, sweep: Sweep) -> list[Algorithm]:
    names = (resolve(name, catalog.algorithms, "algorithm", "algorithm") for name in sweep.algorithm)
    return [catalog.algorithms[name] for name in names]


def check_names(catalog: Catalog, sweep: Sweep) -> None:
    """Those that mean something only with the sweep's algorithms, or its extensions."""
    algorithms = algorithms_of(catalog, sweep)
    check_firmware_names(sweep, algorithms)
    requests = [as_request(each) for each in sweep.workload or ()]
    check_core_names(catalog, sweep)
    operations = {name: None for each in algorithms for name in each.operations}
    for name in (*(sweep.operation or ()), *(each.operation for each in requests if each.operation)):
        resolve(name, operations, "operation", "operation")


def check_firmware_names(sweep: Sweep, algorithms: Sequence[Algorithm]) -> None:
    offered = [each for algorithm in algorithms for each in algorithm.implementations.values()]
    for name in sweep.implementation or ():
        resolve(
            name, {"all": None} | {each.name: None for each in offered}, "implementation", "implementation"
        )
    for name in sweep.options:
        resolve(name, {option: None for each in offered for option in each.options}, "option", "options")


def check_core_names(catalog: Catalog, sweep: Sweep) -> None:
    names = [resolve(name, settable(catalog), "parameter", "set") for name in sweep.set]
    if len(set(names)) < len(names):
        raise InputError("a parameter is given twice", "set")
    listed = {name for extensions in sweep.extensions for name in extensions}
    extensions = {resolve(name, catalog.extensions, "extension", "extensions") for name in sorted(listed)}
    for name in names:
        owner = name.rpartition(".")[0]
        if owner and owner not in extensions:
            raise InputError(f"{name} is set, but no core has the extension {owner}", "set")


def _cores(catalog: Catalog, sweep: Sweep, reasons: Reasons) -> list[Core]:
    cores = {
        core.label: core
        for preset, extensions, changes in product(sweep.core, sweep.extensions, assignments(sweep.set))
        if (core := make_core(catalog, preset, extensions, changes))
    }
    verdicts = {label: why_unbuildable(catalog, core) for label, core in cores.items()}
    reasons |= {(label, f"cannot be built: {why}"): None for label, why in verdicts.items() if why}
    return [core for label, core in cores.items() if not verdicts[label]]


def assignments(settings: Assignments) -> list[dict[str, Scalar]]:
    return [dict(zip(settings, values, strict=True)) for values in product(*settings.values())]


def _operations(
    sweep: Sweep,
    requests: list[WorkloadRequest],
    algorithm: Algorithm,
    reasons: Reasons,
) -> Iterator[tuple[WorkloadRequest, str]]:
    for request in requests:
        default = sweep.operation or [next(iter(algorithm.operations))]
        for wanted in [request.operation] if request.operation else default:
            if name := find(wanted, algorithm.operations):
                yield request, name
            else:
                reasons[algorithm.name, f"has no operation {wanted}"] = None


def _implementations(
    catalog: Catalog,
    sweep: Sweep,
    core: Core,
    algorithm: Algorithm,
    operation: str,
    reasons: Reasons,
) -> list[Implementation]:
    offered = algorithm.implementations
    names = list(offered)
    if sweep.implementation and not wants_all(sweep):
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


def _builds(
    sweep: Sweep,
    core: Core,
    algorithm: Algorithm,
    operation: str,
    implementation: Implementation,
    reasons: Reasons,
) -> Iterator[dict[str, Any]]:
    own = implementation.options
    try:
        axes = {name: (option.default,) for name, option in own.items()} | {
            name: tuple(own[name].accept(name, value) for value in values)
            for given, values in sweep.options.items()
            if (name := find(given, own))
        }
    except InputError as error:
        raise error.within("options") from None
    compiled = compiler_settings(sweep, algorithm, operation, implementation, reasons)
    for core_settings, options, build_settings in product(
        combinations(sweep, "core"), assignments(axes), compiled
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
