"""What suggested instructions gain and cost, from the points that measured them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from ibex_dse.domain.report import PointReport
from ibex_dse.domain.steps.suggest import SuggestResult
from ibex_dse.domain.suggestion import Proposal, Standing, Suggestion
from ibex_dse.reporting.baselines import Baselines
from ibex_dse.reporting.ratios import compare
from ibex_dse.reporting.subjects import subject_of

_RATIOS = ("speed_up", "area_added_kge", "energy_saved", "speed_up_at_fmax")
_FMAX_NOISE = 0.1
"""Mapping alone moves the core's own critical path by less than this."""


def suggestion_of(
    found: SuggestResult, most: int, uploads: Sequence[str], base: int, reports: Mapping[int, PointReport]
) -> Suggestion:
    """`uploads` has the extension of each proposal, and `base` is the point of the unchanged firmware."""
    standings = {
        point: standing_of(point, report, base, reports.get(base)) for point, report in reports.items()
    }
    owners = {
        upload: point for point, each in reports.items() for upload in each.uploads if upload in uploads
    }
    _note_needless(standings, [base, *(owners[each] for each in uploads if each in owners)])
    proposals = (
        Proposal(
            number=number,
            upload=upload,
            instructions=each.instructions,
            standing=standings.get(owners.get(upload, -1)),
        )
        for number, (each, upload) in enumerate(zip(found.proposals, uploads, strict=True), start=1)
    )
    return Suggestion(
        status="measuring"
        if any(each.status in ("queued", "running") for each in reports.values())
        else "done",
        most_instructions=most,
        unchanged=standings.get(base),
        proposals=tuple(proposals),
        standard=tuple(each for point, each in standings.items() if point not in (base, *owners.values())),
        why_no_more=found.why_no_more,
        cycles_spent_on=found.cycles_spent_on,
    )


def _note_needless(standings: dict[int, Standing], points: Sequence[int]) -> None:
    """Each of these has more instructions than the one before, which may yet save no cycles."""
    for before, after in pairwise(each for each in points if each in standings):
        fewer, more = standings[before], standings[after]
        if fewer.cycles and more.cycles and more.cycles >= fewer.cycles:
            warning = f"It is no faster than {fewer.label}, and so is not worth having."
            standings[after] = more.model_copy(update={"warnings": (*more.warnings, warning)})


def standing_of(point: int, report: PointReport, base_point: int, base: PointReport | None) -> Standing:
    ratios = dict.fromkeys(_RATIOS)
    same_output = area_added_range = None
    if base and point != base_point:
        against = compare(subject_of(point, report), subject_of(base_point, base), Baselines())
        ratios = against.model_dump(include=set(_RATIOS))
        area_added_range = against.ratio_spread.get("area_added_kge")
        if report.output_hex is not None and base.output_hex is not None:
            same_output = report.output_hex == base.output_hex
    return Standing(
        point=point,
        label=report.label,
        implementation=report.implementation,
        rewritten=any(flag.code == "rewritten" for flag in report.flags),
        status=report.status,
        error=report.error,
        cycles=report.metrics.get("cycles"),
        fmax_mhz=report.metrics.get("fmax_mhz"),
        area_added_range=area_added_range,
        same_output=same_output,
        warnings=tuple(_warnings(report, base, same_output)) if base else (),
        **ratios,
    )


def _warnings(report: PointReport, base: PointReport, same_output: bool | None) -> Iterator[str]:
    if same_output is False:
        yield "Its output is not the unchanged firmware's, which is right only if it prints its cycles."
    fmax, before = report.metrics.get("fmax_mhz"), base.metrics.get("fmax_mhz")
    if fmax and before and fmax < before:
        added = set(report.extensions).difference(base.extensions)
        falls = f"Fmax falls from {before:.1f} to {fmax:.1f} MHz"
        if any(stage.block in added for stage in report.critical_path):
            yield f"It slows the clock: {falls}, and the critical path runs through it."
        elif fmax < (1 - _FMAX_NOISE) * before:
            yield f"It may slow the clock: {falls}, though the critical path lies in the core."
    known = {flag.code for flag in base.flags}
    yield from (f.message for f in report.flags if f.severity in ("error", "warning") and f.code not in known)
