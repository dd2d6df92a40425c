"""A point as a search sees it: what it shares with others, whom it competes with, and its traits."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import log2
from statistics import fmean

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.inputs import OPTION, PARAMETER
from ibex_dse.catalog.technologies.memory import GIVEN
from ibex_dse.catalog.versions import pinned_to
from ibex_dse.domain.axes import PLAIN_AXES
from ibex_dse.domain.point import Point
from ibex_dse.domain.technology import MemoryEnergy
from ibex_dse.domain.values import Scalar, spell
from ibex_dse.planning.cores import core_settings
from ibex_dse.planning.devices import ASKED, calls_of
from ibex_dse.reporting.inputs import describe

Traits = dict[str, float]
"""What a model knows of a design. Most are 1 where present, such as `set.RegFile=latch`."""

_OF_SYNTHESIS = ("technology", "library_version", "strategy", "clock_gating", "repeats")
_SMALL_PART, _LARGE_PART = 0.03, 0.15
_NOT_FOR_SPEED, _WITH_AN_EXTENSION = 0.1, 0.4
_OF_PRICING = ("delays", "sram_kib", "memory_energy")


@dataclass(frozen=True, eq=False)
class Design:
    number: int
    """Of its combination in the space."""
    point: Point
    identity: str
    """The same for all the combinations that come to this point."""
    netlist: str | None
    """None if it needs no synthesis."""
    run: str
    """Designs with the same run have the same cycles and memory."""
    group: tuple[str, ...]
    """Only designs of one group compete."""
    bulk: float
    """A first guess at the logarithm of its size, beside other designs."""
    slowness: float
    """The same for its cycles."""
    netlist_traits: Traits
    run_traits: Traits
    traits: Traits


def design_of(catalog: Catalog, number: int, point: Point, across: frozenset[str]) -> Design:
    catalog = pinned_to(catalog, point)
    settings = core_settings(catalog, point.ibex)
    values: dict[str, Scalar | float | None] = {name: getattr(point, name) for name in PLAIN_AXES}
    values |= {PARAMETER + name: value for name, value in settings.items()}
    values |= {OPTION + name: value for name, value in point.options.items()}
    values |= {
        "algorithm": point.algorithm,
        "implementation": point.implementation,
        "operation": point.operation,
        "workload": point.workload,
        "technology": point.technology,
        "library_version": point.library_version,
        "memory_energy": _memory_name(point.memory_energy) if point.memory_energy else None,
    }
    known = {name: value for name, value in values.items() if value is not None}
    extensions = {f"extension={_versioned(point, name)}": 1.0 for name in point.extensions}
    at_run_time = {PARAMETER + name for name, each in catalog.parameters.items() if each.scope == "run"}
    of_netlist = {
        name: value
        for name, value in known.items()
        if name in (*_OF_SYNTHESIS, "clock_mhz") or (name.startswith(PARAMETER) and name not in at_run_time)
    }
    if point.strategy == "speed":
        del of_netlist["clock_mhz"]
    of_run = {name: value for name, value in known.items() if name not in (*_OF_SYNTHESIS, *_OF_PRICING)}
    del of_run[PARAMETER + "RegFile"]
    return Design(
        number=number,
        point=point,
        identity=point.model_dump_json(exclude=ASKED),
        netlist=repr((of_netlist, list(extensions))) if "area" in point.measure else None,
        run=repr((of_run, list(extensions), point.uploads)),
        group=tuple(
            f"{name}={spell(value)}"
            for name, value in known.items()
            if describe(name).role in ("problem", "condition") and name not in across
        ),
        bulk=_bulk(catalog, point, settings),
        slowness=_slowness(catalog, point),
        netlist_traits=_traits(of_netlist) | extensions,
        run_traits=_traits(of_run) | extensions,
        traits=_traits(known) | extensions,
    )


def _bulk(catalog: Catalog, point: Point, settings: Mapping[str, Scalar]) -> float:
    """Hardware costs area, and energy in every cycle: a switch or an extension a few per cent, and a larger
    multiplier, bit-manipulation unit or register file several times that. Measurements soon take over."""
    switches = sum(value is True for name, value in settings.items() if name != "RV32E")
    steps = sum(catalog.parameters[name].choices.index(settings[name]) for name in ("RV32M", "RV32B"))
    steps += (settings["RegFile"] != "latch") + (not settings["RV32E"])
    return _SMALL_PART * (switches + len(point.extensions)) + _LARGE_PART * steps


def _slowness(catalog: Catalog, point: Point) -> float:
    """Firmware gains from each extension that it uses, and is a little slower unless tuned for speed."""
    firmware = [
        catalog.algorithms[call.algorithm].implementations[call.implementation]
        for call in calls_of(point) or [point]
    ]
    return fmean(
        _NOT_FOR_SPEED * (each.tuning != "speed") - _WITH_AN_EXTENSION * len(each.extensions)
        for each in firmware
    )


def _versioned(point: Point, name: str) -> str:
    return next((each for each in point.uploads if each.partition("@")[0] == name), name)


def _traits(values: dict[str, Scalar | float]) -> Traits:
    """A number also counts by its size, so that what is learnt of some values says something of the rest."""
    traits = {}
    for name, value in values.items():
        if value is not False:
            traits[f"{name}={spell(value)}"] = 1.0
        if isinstance(value, int | float) and not isinstance(value, bool):
            traits[name] = log2(1 + abs(value))
    return traits


def _memory_name(memory: MemoryEnergy) -> str:
    return f"{memory.read_fj_per_bit}/{memory.write_fj_per_bit}" if memory.name == GIVEN else memory.name
