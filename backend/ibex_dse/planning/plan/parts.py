"""A point of several runs. A role names its part, as in `simulate:seed 3`, unless all share it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, get_args

from ibex_dse.domain.point import Point
from ibex_dse.domain.step import Outcome, Plan
from ibex_dse.domain.steps.simulate import Verification
from ibex_dse.planning.plan.sheet import Sheet

Outcomes = Mapping[str, Outcome]

_MARK = ":"


def joined(plans: Mapping[str, Plan]) -> Plan:
    """`plans` is by the name of each part."""
    first, *others = plans.values()
    shared = {
        role
        for role, step in first.items()
        if _MARK not in role and all(role in other and other[role].key == step.key for other in others)
    }
    return {
        role if role in shared else f"{role}{_MARK}{name}": step
        for name, plan in plans.items()
        for role, step in plan.items()
    }


def split(outcomes: Outcomes, names: Sequence[str]) -> dict[str, Outcomes]:
    shared = {role: outcome for role, outcome in outcomes.items() if _MARK not in role}
    found = {name: dict(shared) for name in names}
    for role, outcome in outcomes.items():
        own, _, name = role.rpartition(_MARK)
        if own:
            found[name][own] = outcome
    return dict(found)


def error_in(role: str, error: str | None) -> str | None:
    """With the part in which it happened."""
    _, *names = role.split(_MARK)
    return f"{', '.join(reversed(names))}: {error}" if names else error


def weakest(sheets: Sequence[Sheet]) -> Verification | None:
    """None until every run has been checked."""
    checks = [sheet.verification for sheet in sheets if sheet.verification]
    return max(checks, key=get_args(Verification).index) if len(checks) == len(sheets) else None


def at_one_stage(read: Callable[[Point], list[Sheet]], point: Point) -> list[Sheet]:
    """Until every part has its layout's figures, all have their estimates."""
    sheets = read(point)
    if len({sheet.routed for sheet in sheets}) == 1:
        return sheets
    return read(before_layout(point))


def before_layout(point: Point) -> Point:
    return point.model_copy(update={"measure": tuple(each for each in point.measure if each != "layout")})


def in_sram(point: Point, sheet: Sheet) -> Point:
    """The point with the SRAM that the sheet has settled on."""
    grown: dict[str, Any] = {
        name: sheet.resolved[name] for name in ("sram_kib", "memory_energy") if name in sheet.resolved
    }
    return point.model_copy(update=grown)
