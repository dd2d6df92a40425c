"""From a point back to a sweep that expands to it alone."""

from typing import Any

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.technologies import memory
from ibex_dse.domain.point import Point
from ibex_dse.domain.study import LayoutAxes
from ibex_dse.domain.workload import BYTE_INPUTS, SIZES, WORKLOAD_PRESETS

_AS_THEY_ARE = {
    *("options", "optimisation", "compressed", "operation", "timing_check", "technology", "clock_mhz"),
    *("strategy", "clock_gating", "repeats", "sram_kib", "measure", *LayoutAxes.model_fields),
}


def as_sweep(catalog: Catalog, point: Point) -> dict[str, Any]:
    """As a study file would have it, with each upload pinned to the point's version."""
    algorithm, implementation, extensions = pinned_names(point)
    workload = point.workload
    stated = workload.model_dump(
        include={*SIZES, *BYTE_INPUTS, "expected", "fill", "seed"}, exclude_defaults=True
    )
    sweep = point.model_dump(mode="json", include=_AS_THEY_ARE, exclude_defaults=True) | {
        "core": point.core.preset,
        "extensions": [extensions],
        "set": point.core.overrides,
        "algorithm": algorithm,
        "implementation": implementation,
        # A size that is left out takes the algorithm's default, which need not be 0.
        "workload": {"ad_bytes": 0, "message_bytes": 0} | stated | {"preset": workload_preset(point)},
        "alignment": workload.alignment,
    }
    energy, technology = point.memory_energy, catalog.technologies.get(point.technology)
    if energy and energy.name not in (memory.OWN, memory.GIVEN):
        sweep["memory_energy"] = energy.name
    elif energy and energy.name == memory.GIVEN and energy != (technology and technology.memory_energy):
        sweep["memory_energy"] = energy.model_dump(include={"read_fj_per_bit", "write_fj_per_bit"})
    return sweep


def pinned_names(point: Point) -> tuple[str, str, list[str]]:
    """Of the algorithm, the implementation and the extensions: an upload as `name@version`."""
    versions = {upload.partition("@")[0]: upload for upload in point.uploads}
    algorithm, implementation, *extensions = (
        versions.get(name, name) for name in (point.algorithm, point.implementation, *point.core.extensions)
    )
    return algorithm, implementation, extensions


def workload_preset(point: Point) -> str | None:
    name = point.workload_label.partition(",")[0]
    return name if name in WORKLOAD_PRESETS else None
