"""What `run` says of a search, and of a scenario's rates."""

from collections.abc import Iterator, Sequence

from ibex_dse.domain.compared import ComparedPoint
from ibex_dse.domain.search_report import Change, SearchReport
from ibex_dse.reporting import inputs
from ibex_dse.reporting.quantities import number
from ibex_dse.reporting.rates import DevicePoint, by_rate
from ibex_dse.reporting.subjects import subject_of

_EFFECTS_SHOWN = 12
_ENDINGS = {
    "budget": "The budget is spent.",
    "exhausted": "No design is left.",
    "stopped": "It was stopped.",
    "stuck": "It cannot go on.",
}


def best_found(report: SearchReport, points: Sequence[ComparedPoint]) -> list[ComparedPoint]:
    """With the runners-up and the failures. For a group with no point within the limits, the closest."""
    numbers = [
        n for each in report.found for n in each.points + each.runners_up or filter(None, [each.nearest])
    ]
    return [points[n - 1] for n in numbers] + [point for point in points if point.status == "failed"]


def search_lines(report: SearchReport, points: Sequence[ComparedPoint]) -> Iterator[str]:
    yield f"Search for the {report.question}"
    yield " ".join(filter(None, [report.summary, _ENDINGS.get(report.ending or ""), report.notice]))
    if report.effects:
        yield "Effects, between measured designs that differ in one choice (median, least to most):"
    for effect in report.effects[:_EFFECTS_SHOWN]:
        changes = ", ".join(f"{name} {_change(each, effect.pairs)}" for name, each in effect.changes.items())
        yield f"  {effect.choice}: {changes}; {effect.pairs} {'pair' if effect.pairs == 1 else 'pairs'}"
    if (more := len(report.effects) - _EFFECTS_SHOWN) > 0:
        yield f"  and {more} smaller ones"
    if report.not_isolated:
        yield f"No two designs differ only in: {', '.join(report.not_isolated)}"
    for each in report.found:
        if each.points:
            outcome = ", ".join(f"#{point}" for point in each.points)
        elif each.nearest:
            outcome = f"none within the limits; the closest is #{each.nearest}"
        else:
            outcome = "no point"
        yield f"{report.verdict.capitalize()}{f' for {each.group}' if each.group else ''}: {outcome}"
    yield f"--csv and --json give all {len(points):,} points."


def rate_lines(points: Sequence[ComparedPoint], across: Sequence[str]) -> Iterator[str]:
    """Nothing, where there is only one design."""
    devices = [DevicePoint.of(subject_of(p.point, p), p.device, p.flags) for p in points if p.device]
    varying = inputs.varying(each.subject.values for each in devices)
    naming = [name for name in varying if inputs.describe(name).role == "design" or name in across]
    names = {each.subject.id: inputs.label_of(each.subject.values, naming) for each in devices}
    for group in by_rate(devices, across):
        if len(group.lines) > 1:
            where = f" for {group.group}" if group.group else ""
            yield f"\nThe least power at each rate of calls{where}, whatever the limits:"
            for lead in group.leads:
                yield f"  up to {number(lead.to_per_second)}/s: #{lead.point} {names[lead.point]}"


def _change(change: Change, pairs: int) -> str:
    ends = f" ({change.least:+z.1%} to {change.most:+z.1%})" if pairs > 1 else ""
    return f"{change.median:+z.1%}{ends}"
