"""A point in brief: its inputs as plain cells, and the row that tables and charts are made from."""

from collections.abc import Mapping
from typing import Any

from ibex_dse.catalog.technologies.memory import GIVEN
from ibex_dse.domain.axes import AXES
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.technology import DEFAULT_SRAM_KIB
from ibex_dse.domain.values import Cell, Scalar, spell
from ibex_dse.domain.workload import SIZES

# The columns that spell out an axis, after its own.
_DETAILS = {
    "workload": (*SIZES, "fill", "seed", "workload_preset", "workload_variant"),
    "technology": ("library_version", "method_version"),
    "sram_kib": ("sram_grown",),
    "memory_energy": ("memory_read_fj_per_bit", "memory_write_fj_per_bit", "memory_leakage_mw"),
    "compressed": ("uploads",),
}

INPUT_COLUMNS = ("label", *(column for name in AXES for column in (name, *_DETAILS.get(name, ()))))

_NOT_IDENTIFYING = (
    "measure",
    "workload_preset",
    "workload_variant",
    "library_version",
    "method_version",
    "sram_grown",
)

_OF_EXTENT = (
    *(name for name, axis in AXES.items() if axis.role == "extent" or axis.only_with == "energy"),
    *_DETAILS["memory_energy"],
)

# The other breakdowns are the profile, which would make a row several times as large.
_BREAKDOWNS_IN_ROWS = (
    *("area", "energy", "cycles_by_cause", "cycles_by_phase"),
    *("average_power", "idle_power", "duty_cycle"),
)

_AS_IN_THE_REPORT = {
    *("error", "method", "verification", "missing", "flags", "spread", "noise"),
    *("extensions", "parameters", "options"),
}


def input_cells(report: PointReport) -> dict[str, Cell]:
    """Every input of a point as one plain value, in the order of `INPUT_COLUMNS`."""
    memory = report.memory_energy
    flattened: dict[str, Cell] = {
        "extensions": "+".join(report.extensions),
        "uploads": " ".join(report.uploads),
        "parameters": pairs(report.parameters),
        "options": pairs(report.options),
        "measure": " ".join(report.measure),
        "memory_energy": memory.name if memory else None,
        "memory_read_fj_per_bit": memory.read_fj_per_bit if memory else None,
        "memory_write_fj_per_bit": memory.write_fj_per_bit if memory else None,
        "memory_leakage_mw": memory.leakage_mw if memory else None,
    }
    if report.device:  # each of its calls has its own
        flattened |= dict.fromkeys([*SIZES, "fill"])
    return {name: flattened[name] if name in flattened else getattr(report, name) for name in INPUT_COLUMNS}


def identifying_cells(report: PointReport, *, with_extent: bool = True) -> tuple[Cell, ...]:
    """Enough to find the same point in another run, or release: what its study asked for, and no more."""
    cells = input_cells(report)
    if report.sram_grown:
        cells["sram_kib"] = DEFAULT_SRAM_KIB
    if cells["memory_energy"] != GIVEN:
        cells |= dict.fromkeys(_DETAILS["memory_energy"])
    if not with_extent:
        cells |= dict.fromkeys(_OF_EXTENT)
    return tuple(cell for name, cell in cells.items() if name not in _NOT_IDENTIFYING)


def row_of(report: PointReport) -> dict[str, Any]:
    """A `PointRow` as plain data, less its ids and status."""
    only_some_have = {
        name: each.model_dump(mode="json")
        for name in ("over_seeds", "device")
        if (each := getattr(report, name))
    }
    return (
        report.model_dump(mode="json", include=_AS_IN_THE_REPORT)
        | only_some_have
        | {
            "inputs": input_cells(report),
            "metrics": {name: value for name, value in report.metrics.items() if value is not None},
            "breakdowns": {
                name: parts
                for name, parts in report.breakdowns.items()
                if name.startswith(_BREAKDOWNS_IN_ROWS)
            },
        }
    )


def pairs(values: Mapping[str, Scalar]) -> str:
    return " ".join(f"{name}={spell(value)}" for name, value in values.items())
