"""The sweeps of a study of suggested instructions: the unchanged firmware, its rivals, and each proposal."""

from collections.abc import Iterator, Sequence
from typing import Any

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.versions import pinned_to
from ibex_dse.domain.algorithm import Implementation
from ibex_dse.domain.axes import LAYOUT_AXES
from ibex_dse.domain.build import Build
from ibex_dse.domain.compiler_options import LINK_TIME
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.measure import Measure
from ibex_dse.domain.point import Point
from ibex_dse.domain.step import Plan, Toolchain
from ibex_dse.domain.study_file import validate_study
from ibex_dse.planning.expand import expand
from ibex_dse.planning.plan import builds, seeds
from ibex_dse.planning.plan.builder import PlanBuilder
from ibex_dse.planning.plan.simulation import plan_suggestion
from ibex_dse.planning.restate import as_sweep

Sweep = dict[str, Any]

_NO_LINK_TIME = "-fno-lto"
_OF_ONE_FIRMWARE = ("options", "optimisation", "compressed", "flags", "rewrite")


def require_suggestible(point: Point) -> None:
    if point.device:
        raise InputError("a device makes several calls: measure one by itself, and suggest for that")
    if point.compiler is None:
        raise InputError("a prebuilt program cannot be linked again: upload its C or assembly")


def unchanged(catalog: Catalog, point: Point, build: Build | None) -> tuple[Sweep, str | None]:
    """The point with one build that can be rewritten, and what that has changed, if anything.

    `build` is needed only where the point chose among several.
    """
    require_suggestible(point)
    sweep, own = as_sweep(catalog, point), pinned_to(catalog, point)
    flags, change = (point.compiler_flags or "").split(), None
    if goal := builds.goal(own, point):
        best = builds.best_without_link_time(own, point, build.trials if build else ())
        sweep["optimisation"], flags = best.level, [*best.options, *flags]
        change = f"The firmware is built as the {goal} of the point's builds that has no {LINK_TIME}."
    if LINK_TIME in (*flags, *builds.implementation_of(own, point).flags):
        flags = [*(each for each in flags if each != LINK_TIME), _NO_LINK_TIME]
        change = f"The firmware is built without {LINK_TIME}, which leaves no code to rewrite."
    if point.rewrite == "none":
        del sweep["rewrite"]
    return sweep | ({"flags": " ".join(flags)} if flags else {}), change


def measuring(sweep: Sweep, wanted: Sequence[Measure] | None) -> Sweep:
    """By default with its area at least, and without a layout, which is slow."""
    measure = list(wanted or (["area", "energy"] if "energy" in sweep["measure"] else ["area"]))
    dropped = () if "layout" in measure else LAYOUT_AXES
    return {key: value for key, value in sweep.items() if key not in dropped} | {"measure": measure}


def plan_finding(catalog: Catalog, point: Point, instructions: int, toolchain: Toolchain) -> Plan:
    """The last step is `suggest`. Of a range of seeds, the first is profiled."""
    builder = PlanBuilder(toolchain)
    plan_suggestion(builder, pinned_to(catalog, point), seeds.first_run(point), instructions)
    return builder.steps


def with_extensions(sweep: Sweep, names: Sequence[str]) -> Sweep:
    return sweep | {"extensions": [[*sweep["extensions"][0], *names]]}


def rivals(catalog: Catalog, point: Point, rewritable: Sequence[str]) -> list[Sweep]:
    """The standard extensions that apply: with this firmware rewritten for them, and with ours for them."""
    sweep = as_sweep(catalog, point)
    found = [with_extensions(sweep, [name]) | {"rewrite": "all"} for name in rewritable]
    anew = {key: value for key, value in sweep.items() if key not in _OF_ONE_FIRMWARE}
    for lacking, implementation in _written_for_standards(pinned_to(catalog, point), point):
        found.append(with_extensions(anew, lacking) | {"implementation": implementation.name})
    return [each for each in found if _can_be_measured(catalog, each)]


def _written_for_standards(catalog: Catalog, point: Point) -> Iterator[tuple[list[str], Implementation]]:
    """For each smallest set of further extensions, the same sources if they use it, or else the fastest."""
    own = builds.implementation_of(catalog, point)
    best: dict[frozenset[str], Implementation] = {}
    offered = catalog.algorithms[point.algorithm].implementations.values()
    for each in sorted(offered, key=lambda each: each.sources != own.sources):
        lacking = frozenset(each.extensions).difference(point.extensions)
        is_ours = not each.uploaded and point.operation in each.operations
        builds_on_it = set(own.extensions) <= set(each.extensions)
        if lacking and is_ours and builds_on_it and all(catalog.extensions[name].march for name in lacking):
            best.setdefault(lacking, each)
    return ((sorted(names), each) for names, each in best.items() if not any(other < names for other in best))


def _can_be_measured(catalog: Catalog, sweep: Sweep) -> bool:
    try:
        expand(catalog, validate_study({"sweep": sweep}))
    except InputError:
        return False
    return True
