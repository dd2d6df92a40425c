"""Plans a point and reports on it. Both are pure, so the API and `eval` share them."""

from collections.abc import Mapping

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.catalog.versions import pinned_to
from ibex_dse.domain.method import METHOD_VERSION
from ibex_dse.domain.metric import Metric
from ibex_dse.domain.metrics import METRICS
from ibex_dse.domain.point import Point, PointInputs
from ibex_dse.domain.report import Method, PointReport
from ibex_dse.domain.step import Outcome, Plan, Status, Step, Toolchain
from ibex_dse.domain.workload import SIZES
from ibex_dse.planning.plan import device, parts, seeds
from ibex_dse.planning.plan.noise import noise_of
from ibex_dse.planning.plan.sheet import Sheet

_QUEUED = Outcome(status="queued")


def plan(catalog: Catalog, point: Point, toolchain: Toolchain) -> Plan:
    catalog = pinned_to(catalog, point)
    return device.plan(catalog, point, toolchain) if point.device else seeds.plan(catalog, point, toolchain)


def report(point: Point, steps: Plan, outcomes: Mapping[str, Outcome]) -> PointReport:
    """`outcomes` is by step key; a step that has none is queued."""
    by_role = {role: outcomes.get(step.key, _QUEUED) for role, step in steps.items()}
    failed = next((role for role, outcome in by_role.items() if outcome.status == "failed"), None)
    sheet = device.read(point, by_role) if point.device else seeds.read(point, by_role)
    status = _status(by_role)
    pending = f"the {steps[failed].kind} step failed" if failed else _WHY_NOT_YET[status]
    inputs = {name: getattr(point, name) for name in PointInputs.model_fields}
    return PointReport(
        status="failed" if sheet.refusal else status,
        error=parts.error_in(failed, by_role[failed].error) if failed else sheet.refusal,
        label=point.ibex.label,
        **(inputs | {"method_version": METHOD_VERSION} | sheet.resolved),
        **point.data.model_dump(include={*SIZES, "fill"}),
        seed=None if point.seeds or point.device else point.data.seed,
        method=_method(point, sheet),
        verification=sheet.verification,
        output_hex=sheet.output_hex,
        metrics={name: sheet.metrics.get(name) for name in METRICS},
        estimates=sheet.estimates,
        missing={
            name: _why_never(point, metric) or sheet.missing.get(name, pending)
            for name, metric in METRICS.items()
            if name not in sheet.metrics
        },
        flags=tuple(sheet.flags),
        breakdowns=sheet.breakdowns,
        spread=sheet.spread,
        noise=noise_of(steps),
        critical_path=sheet.critical_path,
        call_tree=sheet.call_tree,
        timing_evidence=sheet.timing,
        tools={tool: version for step in steps.values() for tool, version in step.tools.items()},
    )


def unplanned_report(point: Point, status: Status) -> PointReport:
    """The report of a point that has no steps."""
    standing = Step(kind="plan", key="", title="", spec={}, tools={})
    return report(point, {"plan": standing}, {"": Outcome(status=status)})


_WHY_NOT_YET: dict[Status, str] = {
    "queued": "not measured yet",
    "running": "not measured yet",
    "cancelled": "cancelled before it was measured",
    "done": "does not apply to this point",
}


def _why_never(point: Point, metric: Metric) -> str | None:
    if metric.of_device and not point.device:
        return "needs a scenario"
    return point.unmeasured.get(metric.measure)


def _method(point: Point, sheet: Sheet) -> Method | None:
    if sheet.routed:
        return "routed"
    return "synthesis-estimate" if "area" in point.measure else None


def _status(outcomes: Mapping[str, Outcome]) -> Status:
    states = {outcome.status for outcome in outcomes.values()}
    if "failed" in states:
        return "failed"
    if "cancelled" in states:
        return "cancelled"
    return states.pop() if len(states) == 1 else "running"
