"""A call with a range of seeds: a run for each, and one row of their means."""

from collections.abc import Mapping, Sequence
from math import hypot
from statistics import fmean, median

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.domain.flags import Flag
from ibex_dse.domain.metrics import METRICS, OF_MEMORY, OF_NETLIST
from ibex_dse.domain.parts import OverSeeds, Statistics
from ibex_dse.domain.point import Point
from ibex_dse.domain.step import Plan, Toolchain
from ibex_dse.planning.plan import call, derived, parts
from ibex_dse.planning.plan.parts import Outcomes
from ibex_dse.planning.plan.sheet import Sheet


def plan(catalog: Catalog, point: Point, toolchain: Toolchain) -> Plan:
    if point.seeds is None:
        return call.plan(catalog, point, toolchain)
    runs = _runs(point)
    # A row is of one build, so where there is a choice the first seed makes it.
    first = first_run(point)
    return parts.joined({name: call.plan(catalog, run, toolchain, first) for name, run in runs.items()})


def read(point: Point, outcomes: Outcomes) -> Sheet:
    if point.seeds is None:
        return call.read(point, outcomes)
    whole, sheets = Sheet(outcomes), each_run(point, outcomes)
    whole.verification = parts.weakest(sheets)
    if whole.verification is None:
        return whole
    # One memory must hold whatever any seed needs.
    largest = max(sheets, key=lambda sheet: sheet.resolved.get("sram_kib", 0))
    if "sram_kib" in largest.resolved:
        sheets = each_run(parts.in_sram(point, largest), outcomes)
    whole.resolved = sheets[0].resolved | largest.resolved
    whole.refusal = next((sheet.refusal for sheet in sheets if sheet.refusal), None)
    whole.routed, whole.critical_path = sheets[0].routed, sheets[0].critical_path
    whole.flags = _flags(sheets)
    whole.timing = next((s.timing for s in sheets if s.timing and s.timing.findings), sheets[0].timing)
    whole.estimates = _means([sheet.estimates for sheet in sheets])
    _read_metrics(whole, point, sheets)
    _read_breakdowns(whole, sheets)
    return whole


def each_run(point: Point, outcomes: Outcomes) -> list[Sheet]:
    if point.seeds is None:
        return [call.read(point, outcomes)]
    by_part = parts.split(outcomes, list(_runs(point)))
    return parts.at_one_stage(
        lambda staged: [call.read(run, by_part[name]) for name, run in _runs(staged).items()], point
    )


def first_run(point: Point) -> Point:
    return next(iter(_runs(point).values())) if point.seeds else point


def _runs(point: Point) -> dict[str, Point]:
    """A run's label is that of a point with its seed alone, since the two share their steps."""
    assert point.seeds
    rest = point.workload.rpartition("seeds ")[0].removesuffix(", ")
    runs = {}
    for seed in point.seeds.values():
        label = ", ".join(filter(None, [rest, f"seed {seed}" if seed else ""])) or "default"
        data = point.data.model_copy(update={"seed": seed})
        runs[f"seed {seed}"] = point.model_copy(update={"seeds": None, "data": data, "workload": label})
    return runs


def _flags(sheets: Sequence[Sheet]) -> list[Flag]:
    """A caveat of any run holds, in the words of the first that has it. What reassures must hold for all."""
    flags: list[Flag] = []
    for sheet in sheets:
        codes = {flag.code for flag in flags}
        flags += (flag for flag in sheet.flags if flag.code not in codes)

    def holds_for_all(code: str) -> bool:
        return all(any(flag.code == code for flag in sheet.flags) for sheet in sheets)

    return [
        flag
        for flag in flags
        if (flag.severity != "passed" and flag.code != "extension-unused") or holds_for_all(flag.code)
    ]


def _read_metrics(whole: Sheet, point: Point, sheets: Sequence[Sheet]) -> None:
    """Memory is the most that any run takes. What follows from the means is derived from them again, so that
    throughput, for one, is all the bytes over all the time."""
    for sheet in sheets:
        whole.missing |= sheet.missing
    series = {
        name: [sheet.metrics[name] for sheet in sheets]
        for name in METRICS
        if all(name in sheet.metrics for sheet in sheets)
    }
    for name, values in series.items():
        whole.metrics[name] = max(values) if name in OF_MEMORY or len(set(values)) == 1 else fmean(values)
    derived.read(whole, point)
    if "coremark_per_mhz" in series:
        whole.put(coremark_per_mhz=point.data.rounds * 1e6 / whole.metrics["cycles"])
    if errors := series.pop("energy_error_nj", None):
        whole.put(energy_error_nj=hypot(*errors) / len(errors))

    statistics = {}
    for name, values in series.items():
        ends = [end for sheet in sheets for end in sheet.spread.get(name, (sheet.metrics[name],))]
        if min(ends) < max(ends):
            whole.spread[name] = min(ends), max(ends)
        if name not in OF_NETLIST and METRICS[name].measure != "layout":
            mean = fmean(values) if name in OF_MEMORY else whole.metrics[name]
            statistics[name] = Statistics(
                mean=mean, median=median(values), least=min(values), most=max(values)
            )
    whole.resolved["over_seeds"] = OverSeeds(runs=len(sheets), metrics=statistics)


def _read_breakdowns(whole: Sheet, sheets: Sequence[Sheet]) -> None:
    """They add up to their metrics."""
    largest = max(sheets, key=lambda sheet: sheet.metrics.get("memory_bytes", 0))
    for name in sheets[0].breakdowns:
        if name.startswith(OF_MEMORY + OF_NETLIST):
            whole.breakdowns[name] = largest.breakdowns[name]
        elif all(name in sheet.breakdowns for sheet in sheets):
            whole.breakdowns[name] = _means([sheet.breakdowns[name] for sheet in sheets])


def _means(tables: Sequence[Mapping[str, float]]) -> dict[str, float]:
    names = dict.fromkeys(name for table in tables for name in table)
    return {name: fmean(table.get(name, 0.0) for table in tables) for name in names}
