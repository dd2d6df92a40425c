"""From a point back to a sweep that expands to it alone."""

import json
from collections.abc import Iterable
from typing import Any

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.technologies import memory
from ibex_dse.catalog.versions import technology_of
from ibex_dse.domain.axes import PLAIN_AXES
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.given import GIVEN, MARK, Rewrite
from ibex_dse.domain.lenient import listed
from ibex_dse.domain.parts import Device
from ibex_dse.domain.point import Point
from ibex_dse.domain.study import MAX_SWEEPS_BYTES, TOO_LONG, Study
from ibex_dse.domain.study_file import validate_study
from ibex_dse.domain.technology import DEFAULT_SRAM_KIB, Technology
from ibex_dse.domain.workload import BYTE_INPUTS, SIZES
from ibex_dse.planning.devices import OF_A_CALL, calls_of


def as_sweep(catalog: Catalog, point: Point) -> dict[str, Any]:
    """As a study file would have it, with each upload and added library pinned to the point's version.

    That of a device goes with its study's scenario.
    """
    if point.device:
        return _device_sweep(catalog, point, point.device)
    versions = {upload.partition("@")[0]: upload for upload in point.uploads}
    technology = technology_of(catalog, point)
    library = point.library_version or (technology and technology.version)
    sweep: dict[str, Any] = {
        "algorithm": versions.get(point.algorithm, point.algorithm),
        "implementation": versions.get(point.implementation, point.implementation),
        "operation": point.operation,
        "core": point.core,
        "extensions": [[versions.get(name, name) for name in point.extensions]],
        "set": point.parameters,
        "options": point.options,
        "workload": _workload(catalog, point),
        "technology": f"{point.technology}@{library}" if library else point.technology,
    }
    for name, axis in PLAIN_AXES.items():
        if getattr(point, name) not in (None, axis.default):
            sweep[axis.key] = getattr(point, name)
    if point.sram_kib == DEFAULT_SRAM_KIB and not point.sram_stated:
        del sweep["sram_kib"]
    if chosen := _memory_energy(technology, point):
        sweep["memory_energy"] = chosen
    return sweep | {"measure": list(point.measure)}


def _device_sweep(catalog: Catalog, point: Point, device: Device) -> dict[str, Any]:
    of_a_call = as_sweep(catalog, calls_of(point)[0])
    sweep = {key: value for key, value in of_a_call.items() if key not in OF_A_CALL} | device.asked
    versions = {upload.partition("@")[0]: upload for upload in point.uploads}
    if isinstance(name := sweep.get("implementation"), str):
        sweep["implementation"] = versions.get(name, name)
    return sweep


def as_study(catalog: Catalog, point: Point) -> Study:
    """For a device: a study of it alone, whose calls each name their firmware."""
    assert point.device
    calls = []
    for call, own in zip(point.device.calls, calls_of(point), strict=True):
        stated = {key: value for key, value in as_sweep(catalog, own).items() if key in OF_A_CALL}
        calls.append(stated | {"per_second": call.per_second})
    scenario = {"calls": calls, "idle": point.device.idle, "battery": point.device.battery}
    sweep = {key: value for key, value in as_sweep(catalog, point).items() if key not in OF_A_CALL}
    return validate_study({"name": point.ibex.label[:200], "scenario": scenario, "sweep": sweep})


def with_given_bytes(sweeps: Iterable[dict[str, Any]], restore: Rewrite) -> list[dict[str, Any]]:
    """For sweeps that were made from abridged points. `restore` gives the hex for an abridgement."""
    whole, digits = [], 0
    for sweep in sweeps:
        workloads = listed(sweep.get("workload"))
        if MARK not in json.dumps(workloads):
            whole.append(sweep)
            continue
        for key in ("seed", *SIZES):
            workloads = _joined_on(key, workloads)
        for workload in workloads:
            given = {name: restore(workload[name]) for name in GIVEN if name in workload}
            digits += sum(map(len, given.values()))
            if digits > MAX_SWEEPS_BYTES:
                raise InputError(TOO_LONG)
            workload.update(given)
        whole.append(sweep | {"workload": workloads})
    return whole


def _joined_on(key: str, workloads: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Workloads that differ in `key` alone become one, which gives their bytes once."""
    joined: dict[str, dict[str, Any]] = {}
    for workload in workloads:
        if not isinstance(workload.get(key), int):
            joined[json.dumps(workload)] = dict(workload)
            continue
        alike: dict[str, Any] = workload | {key: []}
        joined.setdefault(json.dumps(alike), alike)[key].append(workload[key])
    return list(joined.values())


def _workload(catalog: Catalog, point: Point) -> dict[str, Any]:
    """The length of given bytes goes without saying, and so do the sizes of a preset."""
    stated = point.data.model_dump(
        include={*SIZES, *BYTE_INPUTS, "expected", "fill", "seed"}, exclude_defaults=True
    )
    if point.seeds:
        stated["seed"] = point.seeds.model_dump(exclude_none=True)
    elif _has_usual_seeds(catalog, point):
        stated["seed"] = point.data.seed
    implied = {f"{name}_bytes" for name in BYTE_INPUTS if name in stated}
    if point.workload_preset:
        stated["preset"] = point.workload_preset
        implied |= {"ad_bytes", "message_bytes"}
    else:
        # A size that is left out takes the algorithm's default, which need not be 0.
        stated = {"ad_bytes": 0, "message_bytes": 0} | stated
    return {name: value for name, value in stated.items() if name not in implied}


def _has_usual_seeds(catalog: Catalog, point: Point) -> bool:
    uploaded = (catalog.uploads[each].algorithm for each in point.uploads if each in catalog.uploads)
    algorithm = next(filter(None, uploaded), None) or catalog.algorithms.get(point.algorithm)
    operation = algorithm.operations.get(point.operation) if algorithm else None
    return operation is not None and operation.seeds > 1


def _memory_energy(technology: Technology | None, point: Point) -> str | dict[str, float] | None:
    """None for the technology's own."""
    energy = point.memory_energy
    if energy is None or energy.name == memory.OWN or (technology and energy == technology.memory_energy):
        return None
    if energy.name == memory.GIVEN:
        return energy.model_dump(include={"read_fj_per_bit", "write_fj_per_bit"})
    return energy.name
