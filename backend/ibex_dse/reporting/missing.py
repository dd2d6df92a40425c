"""The sweeps that would give every point its default baseline."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.inputs import PARAMETER
from ibex_dse.domain.axes import AXES, PLAIN_AXES
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.given import Rewrite
from ibex_dse.domain.point import Point
from ibex_dse.domain.scenario import Scenario
from ibex_dse.domain.study import MAX_SWEEPS, Sweep
from ibex_dse.domain.study_file import validate_study
from ibex_dse.planning.expand import expand
from ibex_dse.planning.restate import as_sweep, with_given_bytes
from ibex_dse.reporting.baselines import Baselines, Design
from ibex_dse.reporting.inputs import describe

_FIRMWARE_KEYS = [axis.key for axis in AXES.values() if axis.layer == "firmware"]
_WITH_A_MEASUREMENT = ("measure", "delays", "memory_energy", "sram_stated")


def baseline_sweeps(
    catalog: Catalog,
    points: Mapping[int, Point],
    baselines: Baselines,
    wanted_for: Iterable[int],
    scenario: Scenario | None = None,
    restore: Rewrite = str,
) -> tuple[list[Sweep], list[str]]:
    """For baselines that the study lacks, and for those that have fewer measurements than their point.

    With them comes the reason for each that cannot be measured. `restore` is for abridged points.
    """
    found = []
    for point_id in wanted_for:
        point = points[point_id]
        if point_id in baselines.wanted:
            found.append(_on_hardware(as_sweep(catalog, point), baselines.wanted[point_id]))
        elif not set(point.measure) <= set((base := points[baselines.of[point_id]]).measure):
            further = base.model_copy(update={name: getattr(point, name) for name in _WITH_A_MEASUREMENT})
            found.append(as_sweep(catalog, further))
    sweeps: list[Sweep] = []
    impossible = []
    if len(joined := _with_workloads_joined(found)) > MAX_SWEEPS:
        raise InputError(
            f"these baselines need more than {MAX_SWEEPS:,} sweeps: choose fewer points", "point_ids"
        )
    for sweep in with_given_bytes(joined, restore):
        study = validate_study({"scenario": scenario, "sweep": sweep})
        try:
            expand(catalog, study)
        except InputError as error:
            impossible.append(error.message)
        else:
            sweeps += study.sweep
    return sweeps, list(dict.fromkeys(impossible))


def _on_hardware(sweep: dict[str, Any], hardware: Design) -> dict[str, Any]:
    """With the fastest firmware that it can run."""
    values = dict(hardware)
    conditions = {name: value for name, value in sweep["set"].items() if _is_condition(name)}
    parameters = {
        name.removeprefix(PARAMETER): values[name] for name in sorted(values) if _is_parameter(name)
    }
    changed = sweep | {"core": values["core"], "set": conditions | parameters}
    # Where the baseline has extensions, all the study's points have the same.
    if "extensions" not in values:
        del changed["extensions"]
    changed |= {axis.key: values[name] for name, axis in PLAIN_AXES.items() if name in values}
    return {key: value for key, value in changed.items() if key not in _FIRMWARE_KEYS and value != {}}


def _is_parameter(name: str) -> bool:
    return name.startswith(PARAMETER)


def _is_condition(parameter: str) -> bool:
    return describe(PARAMETER + parameter).role == "condition"


def _with_workloads_joined(sweeps: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """A study holds far fewer sweeps than points."""
    workloads: dict[str, dict[str, None]] = {}
    for sweep in sweeps:
        rest = json.dumps({key: value for key, value in sweep.items() if key != "workload"})
        alike = workloads.setdefault(rest, {})
        if "workload" in sweep:
            alike[json.dumps(sweep["workload"])] = None
    return [
        json.loads(rest) | ({"workload": list(map(json.loads, each))} if each else {})
        for rest, each in workloads.items()
    ]
