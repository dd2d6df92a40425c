"""A point's ratios against its baseline, or the reason that there are none."""

from collections.abc import Iterable, Sequence

from ibex_dse.domain.compared import AgainstBaseline, ComparedPoint
from ibex_dse.domain.metric import Metric, Ratio
from ibex_dse.domain.metrics import RATIOS
from ibex_dse.domain.report import PointReport
from ibex_dse.reporting import inputs
from ibex_dse.reporting.baselines import DEFAULT, Baselines, Choice, choose_baselines, why_no_baseline
from ibex_dse.reporting.subjects import Subject, subject_of


def compare_reports(reports: Sequence[PointReport], choice: Choice = DEFAULT) -> list[ComparedPoint]:
    """Numbers the points from 1."""
    subjects = [subject_of(number, report) for number, report in enumerate(reports, start=1)]
    return [
        ComparedPoint.model_construct(**dict(report), **dict(against))
        for report, against in zip(reports, compare_all(subjects, choice), strict=True)
    ]


def compare_all(subjects: Sequence[Subject], choice: Choice = DEFAULT) -> Iterable[AgainstBaseline]:
    baselines = choose_baselines(subjects, choice)
    by_id = {subject.id: subject for subject in subjects}
    for subject in subjects:
        base = by_id[baselines.of[subject.id]] if subject.id in baselines.of else None
        yield compare(subject, base, baselines)


def compare(subject: Subject, base: Subject | None, baselines: Baselines) -> AgainstBaseline:
    if base is None:
        reasons = dict.fromkeys(RATIOS, why_no_baseline(baselines, subject))
        return AgainstBaseline(point=subject.id, baseline=None, baseline_differs={}, missing_ratios=reasons)
    differing = [] if base.id == subject.id else inputs.differing(subject.values, base.values)
    found = {name: _ratio(*declared, subject, base, differing) for name, declared in RATIOS.items()}
    return AgainstBaseline(
        point=subject.id,
        baseline=base.id,
        baseline_differs={name: base.values.get(name, "") for name in differing},
        ratio_spread={
            name: spread
            for name, value in found.items()
            if not isinstance(value, str) and (spread := _spread(*RATIOS[name], subject, base))
        },
        missing_ratios={name: reason for name, reason in found.items() if isinstance(reason, str)},
        **{name: value for name, value in found.items() if not isinstance(value, str)},
    )


def baseline_text(against: AgainstBaseline) -> str:
    """Names the baseline with all that sets it apart, such as `#1: no extension · rv32i`."""
    if against.baseline is None:
        return "none"
    if against.baseline == against.point:
        return "itself"
    differences = inputs.contrast_of(against.baseline_differs, against.baseline_differs)
    return f"#{against.baseline}: {differences}" if differences else f"#{against.baseline}"


def _ratio(
    metric: Metric, ratio: Ratio, subject: Subject, base: Subject, differing: list[str]
) -> float | str:
    """The value, or why there is none."""
    if metric.name not in subject.metrics:
        return subject.why_missing(metric.name)
    if metric.name not in base.metrics:
        return f"the baseline has no value: {base.why_missing(metric.name)}"
    crossed = [name for name in inputs.NEVER_CROSSED if name in differing]
    if crossed and metric.measure != "cycles":
        return f"the baseline is of another {inputs.describe(crossed[0]).title.lower()}"
    if (only := ratio.only_for) and any(
        each.values.get(only.input) != only.value for each in (subject, base)
    ):
        return only.reason
    try:
        return ratio.of(subject.metrics[metric.name], base.metrics[metric.name])
    except ZeroDivisionError:
        return "the comparison would divide by zero"


def _spread(metric: Metric, ratio: Ratio, subject: Subject, base: Subject) -> tuple[float, float] | None:
    own, theirs = _range(metric, subject), _range(metric, base)
    # Two points on one netlist differ by exactly nothing, however noisy its synthesis.
    if own is None or theirs is None or own == theirs:
        return None
    corners = [ratio.of(value, base_value) for value in own for base_value in theirs]
    return min(corners), max(corners)


def _range(metric: Metric, subject: Subject) -> Sequence[float] | None:
    """What repeated syntheses gave, or else what they usually do."""
    if metric.name in subject.spread or not metric.noise:
        return subject.spread.get(metric.name)
    value, noise = subject.metrics[metric.name], subject.noise.get(metric.name, metric.noise)
    return value * (1 - noise), value * (1 + noise)
