"""Points as a booktabs table, with flags, baselines and missing values explained."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice

from ibex_dse.domain.compared import ComparedPoint
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.metric import Metric
from ibex_dse.domain.metrics import METRICS, RATIOS
from ibex_dse.reporting import inputs
from ibex_dse.reporting.exports.booktabs import booktabs
from ibex_dse.reporting.exports.fitting import Column, Panel, one_panel, several_panels
from ibex_dse.reporting.exports.table import Rows
from ibex_dse.reporting.quantities import QUANTITIES
from ibex_dse.reporting.sheet import (
    BASELINE,
    POINT,
    STUDY,
    Sheet,
    column_named,
    title_of,
    unit_of,
    value_of,
    why_missing,
)

MAX_ROWS = 10_000

_MOST_REASONS = 8
_FLAG_MARK = "†"

Spreads = Mapping[str, tuple[float, float]]


def latex_table(title: str, points: Rows, columns: Iterable[str] = (), varied: Collection[str] = ()) -> str:
    """`columns` names inputs, metrics and ratios. `varied` names the inputs that vary in the whole study."""
    names = [column_named(name, "columns") for name in columns]
    rows = list(islice(points, MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise InputError(f"a LaTeX table holds at most {MAX_ROWS:,} points: choose some, or take the CSV")
    sheet = Sheet.of([point for _, point in rows])
    names = _completed(sheet, names or sheet.usual_columns())
    stated = {*names, *varied}
    if any(_metric_behind(name).measure == "energy" for name in names if name in QUANTITIES):
        stated.add("sram_kib")
    caption = ": ".join(part for part in (title, sheet.shared(stated)) if part)
    return booktabs(caption, _panels(sheet, names, [study for study, _ in rows]), list(_notes(sheet, names)))


def _completed(sheet: Sheet, chosen: Sequence[str]) -> list[str]:
    """With every input that sets the rows apart, and for a ratio the column that names its baseline."""
    texts = [name for name in chosen if name not in QUANTITIES and name != BASELINE]
    names = list(chosen)
    place = names.index(texts[-1]) + 1 if texts else 0
    names[place:place] = [name for name in inputs.varying(sheet.values) if name not in names]
    if RATIOS.keys() & names and BASELINE not in names:
        names.append(BASELINE)
    if BASELINE in names and POINT not in names:
        names.insert(0, POINT)
    return names


def _metric_behind(name: str) -> Metric:
    return RATIOS[name][0] if name in RATIOS else METRICS[name]


def _panels(sheet: Sheet, names: Sequence[str], studies: Sequence[str]) -> list[Panel]:
    def column(name: str, *, is_first: bool = False) -> Column:
        texts = studies if name == STUDY else [_cell(sheet, row, name) for row in range(len(studies))]
        marks = (_FLAG_MARK if is_first and _caveats(point) else "" for point in sheet.points)
        if name == BASELINE and _common_baseline(sheet):
            texts = [text.partition(":")[0] for text in texts]
        unit = unit_of(QUANTITIES[name]) if name in QUANTITIES else ""
        heading = [title_of(name), f"({unit})"] if unit else [title_of(name)]
        return Column(
            heading, [[text + mark] for text, mark in zip(texts, marks, strict=True)], name in QUANTITIES
        )

    # The caption states an input that all rows share, so its column is the first to give way.
    needed = [name for name in names if not _is_shared_input(sheet, name)] or names
    for chosen in (names, needed):
        if panel := one_panel([column(name, is_first=name == chosen[0]) for name in chosen]):
            return [panel]
    described = [name for name in needed if name not in (POINT, BASELINE, *QUANTITIES)]
    groups: dict[str, list[Column]] = {BASELINE: [column(BASELINE)]} if BASELINE in needed else {}
    for name in needed:
        if name in QUANTITIES:
            groups.setdefault(_metric_behind(name).name, []).append(column(name))
    return several_panels(column(POINT, is_first=True), list(map(column, described)), list(groups.values()))


def _is_shared_input(sheet: Sheet, name: str) -> bool:
    if name in (POINT, BASELINE, STUDY) or name in QUANTITIES or inputs.describe(name).detail_of:
        return False
    return len({values.get(name) for values in sheet.values}) == 1


def _common_baseline(sheet: Sheet) -> str:
    """What every baseline has in place of its point's own, if that is the same for all. It is said once."""
    contrasts = {
        inputs.contrast_of(point.baseline_differs, point.baseline_differs)
        for point in sheet.points
        if point.baseline not in (None, point.point)
    }
    return contrasts.pop() if len(contrasts) == 1 else ""


def _cell(sheet: Sheet, row: int, name: str) -> str:
    text = sheet.cell(row, name)
    if name not in QUANTITIES:
        return text
    if spread := _spread(sheet.points[row], name):
        low, high = (QUANTITIES[name].text(end).removesuffix("%") for end in spread)
        text += f" ({low} to {high})"
    return re.sub(r"-(?=\d)", "−", text)


def _spread(point: ComparedPoint, name: str) -> tuple[float, float] | None:
    spreads: Spreads = point.ratio_spread if name in RATIOS else point.spread
    return spreads.get(name)


def _caveats(point: ComparedPoint) -> list[str]:
    return [flag.title for flag in point.flags if flag.severity != "passed"]


def _notes(sheet: Sheet, names: Sequence[str]) -> Iterator[str]:
    if titles := dict.fromkeys(title for point in sheet.points for title in _caveats(point)):
        yield f"{_FLAG_MARK} Flagged: {', '.join(titles).lower()}."
    if BASELINE in names and (common := _common_baseline(sheet)):
        yield f"Each ratio is against the point under Baseline, which differs only in this: {common}."
    elif BASELINE in names:
        yield "Each ratio is against the point under Baseline, given with all that differs in it."
    if any(_spread(point, name) for point in sheet.points for name in names):
        yield "Ranges in brackets span the noise of synthesis."
    yield from _reasons(sheet, names)
    varying = inputs.varying(sheet.values)
    for name in inputs.NEVER_CROSSED:
        if name in varying:
            found = dict.fromkeys(inputs.text_of(name, values.get(name, "")) for values in sheet.values)
            noun = title_of(name).lower()
            yield f"Area, Fmax and energy compare only within one {noun}; here are {', '.join(found)}."


def _reasons(sheet: Sheet, names: Sequence[str]) -> Iterator[str]:
    titles: dict[str, dict[str, None]] = {}
    for point in sheet.points:
        for name in names:
            if name in QUANTITIES and value_of(point, name) is None:
                titles.setdefault(why_missing(point, name).splitlines()[0], {})[title_of(name)] = None
    for reason, columns in islice(titles.items(), _MOST_REASONS):
        yield f"– {', '.join(columns)}: {reason}"
    if len(titles) > _MOST_REASONS:
        yield f"– The CSV has {len(titles) - _MOST_REASONS} more reasons for missing values."
