"""From a sweep and a scenario to devices: one point for each design, which holds all of its calls."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any, TypeVar

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.resolving import resolved
from ibex_dse.domain.algorithm import Algorithm
from ibex_dse.domain.axes import PLAIN_AXES
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.names import find, fold
from ibex_dse.domain.parts import Device, DeviceCall
from ibex_dse.domain.point import Point
from ibex_dse.domain.requests import MAX_SEEDS, WorkloadRequest, count_values
from ibex_dse.domain.scenario import CallRequest, Scenario
from ibex_dse.domain.study import Sweep, sweep_of
from ibex_dse.domain.values import Scalar, spell
from ibex_dse.domain.workload import SIZES, Workload
from ibex_dse.planning.sweep_points import (
    Reasons,
    algorithms_of,
    assignments,
    check_core_names,
    check_firmware_names,
    check_names,
    points_of,
    wants_all,
)
from ibex_dse.planning.targets import DEFAULT_MEASURE
from ibex_dse.planning.workloads import as_request, workloads

T = TypeVar("T")

OPERATION = "scenario"
"""What a device has for its operation."""

_OF_THE_SCENARIO = ("algorithm", "operation", "workload")
_OF_A_BUILD = [axis for axis in PLAIN_AXES.values() if axis.part == "firmware"]
OF_A_CALL = (*_OF_THE_SCENARIO, "implementation", "options", *(axis.key for axis in _OF_A_BUILD))
"""The keys of a sweep that a call may state."""

_CALL_FIELDS = DeviceCall.model_fields.keys() - {"per_second"}


def calls_of(point: Point) -> list[Point]:
    """Each call of a device, as a point of its own."""
    return [
        point.model_copy(update={"device": None} | {name: getattr(call, name) for name in _CALL_FIELDS})
        for call in (point.device.calls if point.device else ())
    ]


def check_calls(catalog: Catalog, scenario: Scenario) -> None:
    for index, call in enumerate(scenario.calls):
        try:
            _check_call(catalog, call)
        except InputError as error:
            raise error.within(f"scenario.calls.{index}") from None


def _check_call(catalog: Catalog, call: CallRequest) -> None:
    sweep = sweep_of(call).model_copy(update={"options": call.options})
    if wants_all(sweep) or any(len(values) > 1 for values in call.options.values()):
        raise InputError("a call has one firmware: to try several, list them in a sweep")
    request = as_request(call.workload or WorkloadRequest())
    listed = (*(getattr(request, size) or (0,) for size in SIZES), request.fill)
    stated = request.seed or (0,)
    seeds = stated if len(stated) > 1 or request.row_per_seed else (0,)
    if any(count_values(values) > 1 for values in (*listed, seeds)):
        raise InputError("a call has one workload: give each its own call and rate", "workload")
    for own_catalog, bare in resolved(catalog, sweep):
        check_names(own_catalog, bare)
        (algorithm,) = algorithms_of(own_catalog, bare)
        operation = find(request.operation or call.operation or "", algorithm.operations)
        next(workloads(request, algorithm, operation or next(iter(algorithm.operations))))


def check_sweep(catalog: Catalog, sweep: Sweep, scenario: Scenario) -> None:
    for key in _OF_THE_SCENARIO:
        if getattr(sweep, key):
            raise InputError(f"with a scenario, each call has its own {key}, and the sweeps have none", key)
    if sweep.implementation and all(call.implementation for call in scenario.calls):
        raise InputError("every call of the scenario names its own", "implementation")
    for own_catalog, bare in resolved(catalog, _with_algorithms(sweep, scenario.calls)):
        check_core_names(own_catalog, bare)
        check_firmware_names(bare, algorithms_of(own_catalog, bare))


def implementation_names(catalog: Catalog, sweep: Sweep, scenario: Scenario | None) -> list[str]:
    """What `all` stands for."""
    if scenario:
        sweep = _with_algorithms(sweep, [call for call in scenario.calls if not call.implementation])
    names: dict[str, None] = {}
    for own_catalog, bare in resolved(catalog, sweep):
        for algorithm in algorithms_of(own_catalog, bare):
            for name in algorithm.implementations:
                # An upload is pinned, unless it is the algorithm's only firmware and so has its name.
                names[name if name == algorithm.name else own_catalog.current.get(name, name)] = None
    return list(names)


def devices_of(catalog: Catalog, sweep: Sweep, scenario: Scenario, reasons: Reasons) -> Iterator[Point]:
    """Firmware that the sweep names is for each call that has it. The others keep their default."""
    sweep = sweep.model_copy(update={"measure": sweep.measure or DEFAULT_MEASURE})
    seen: set[str] = set()
    for asked in _firmware_choices(catalog, sweep, scenario):
        by_call = [
            {_design(point): point for point in _call_points(catalog, sweep, asked, call, reasons)}
            for call in scenario.calls
        ]
        for design in by_call[0]:
            if all(design in points for points in by_call):
                device = _device(scenario, [points[design] for points in by_call], asked)
                if (identity := device.model_dump_json(exclude=ASKED)) not in seen:
                    seen.add(identity)
                    yield device


ASKED = {"device": {"asked"}}
"""Two ways of asking may give the same device."""


def _with_algorithms(sweep: Sweep, calls: Iterable[CallRequest]) -> Sweep:
    named: Sweep = sweep.model_copy(update={"algorithm": tuple(call.algorithm for call in calls)})
    return named


def _firmware_choices(catalog: Catalog, sweep: Sweep, scenario: Scenario) -> Iterator[dict[str, Any]]:
    names = implementation_names(catalog, sweep, scenario) if wants_all(sweep) else sweep.implementation
    axes: dict[str, Sequence[Any]] = {
        "implementation": names or [None],
        "options": assignments(sweep.options),
    }
    for axis in _OF_A_BUILD:
        axes[axis.key] = [
            None if each == axis.default else each for each in getattr(sweep, axis.key) or [None]
        ]
    for values in product(*axes.values()):
        yield {key: value for key, value in zip(axes, values, strict=True) if value not in (None, {})}


def _call_points(
    catalog: Catalog, sweep: Sweep, asked: dict[str, Any], call: CallRequest, reasons: Reasons
) -> Iterator[Point]:
    axes = dict.fromkeys(OF_A_CALL) | {axis.key: axis.in_sweep(axis.default) for axis in _OF_A_BUILD}
    axes |= {key: (value,) for key, value in asked.items()} | call.as_axes()
    own = {fold(name) for name in call.options}
    options = {name: (value,) for name, value in asked.get("options", {}).items() if fold(name) not in own}
    for own_catalog, bare in resolved(
        catalog, sweep.model_copy(update=axes | {"options": options | call.options})
    ):
        (algorithm,) = algorithms_of(own_catalog, bare)
        yield from points_of(own_catalog, _with_firmware_of(algorithm, bare), reasons)


def _with_firmware_of(algorithm: Algorithm, sweep: Sweep) -> Sweep:
    if sweep.implementation and find(sweep.implementation[0], algorithm.implementations):
        return sweep
    by_default: Sweep = sweep.model_copy(update={"implementation": None})
    return by_default


def _design(point: Point) -> str:
    """All that the calls of one device have in common."""
    versions = [each for each in point.uploads if each.partition("@")[0] in point.extensions]
    return point.model_dump_json(exclude={*_CALL_FIELDS, "uploads"}) + " ".join(versions)


def _device(scenario: Scenario, points: Sequence[Point], asked: dict[str, Any]) -> Point:
    calls = tuple(
        DeviceCall(per_second=request.per_second, **{name: getattr(point, name) for name in _CALL_FIELDS})
        for request, point in zip(scenario.calls, points, strict=True)
    )
    if sum(count_values([call.seeds or 0]) for call in calls) > MAX_SEEDS:
        raise InputError(f"the calls of a scenario have at most {MAX_SEEDS:,} seeds together")
    uploads = tuple(dict.fromkeys(each for point in points for each in point.uploads))
    if len({each.partition("@")[0] for each in uploads}) < len(uploads):
        raise InputError("one device cannot use two uploads of the same name: rename one of them")
    options: dict[str, set[Scalar]] = {}
    for name, value in (pair for call in calls for pair in call.options.items()):
        options.setdefault(name, set()).add(value)
    device = Device(calls=calls, idle=scenario.idle, battery=scenario.battery, asked=asked)
    return points[0].model_copy(
        update={
            "algorithm": " + ".join(dict.fromkeys(call.algorithm for call in calls)),
            "operation": OPERATION,
            "implementation": _joined([call.implementation for call in calls]),
            "options": {name: values.pop() for name, values in options.items() if len(values) == 1},
            **{axis.name: _shared(getattr(call, axis.name) for call in calls) for axis in _OF_A_BUILD},
            "compiler_flags": _flags_of(calls),
            "workload": _label(device),
            "workload_preset": None,
            "workload_variant": "",
            "uploads": uploads,
            "data": Workload(),
            "per_byte": False,
            "seeds": None,
            "device": device,
        }
    )


def _shared(values: Iterable[T]) -> T | None:
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else None


def _joined(names: Sequence[str]) -> str:
    """In the order of the calls."""
    return _shared(names) or " + ".join(names)


def _flags_of(calls: Sequence[DeviceCall]) -> str:
    """Calls that differ are each named, since no value at all would read as no flags."""
    if not any(call.compiler_flags for call in calls):
        return ""
    return _joined([call.compiler_flags or "none" for call in calls])


def _label(device: Device) -> str:
    """It names all that sets the scenario apart, so that equal labels mean equal work."""
    calls = (
        f"{spell(call.per_second)}/s {call.algorithm} {call.operation} ({call.workload})"
        for call in device.calls
    )
    parts = [" + ".join(calls), device.idle]
    if device.battery:
        parts.append(f"{spell(device.battery.mah)} mAh at {spell(device.battery.volts)} V")
    return ", ".join(parts)
