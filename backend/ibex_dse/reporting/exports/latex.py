"""Points as a booktabs table, with flags, baselines and missing values explained."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from ibex_dse.domain.compared import ComparedPoint
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.metrics import RATIOS
from ibex_dse.reporting import inputs
from ibex_dse.reporting.exports.table import Rows
from ibex_dse.reporting.exports.tex import tex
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

# More rows go into a longtable, since a float would run off the paper.
_ROWS_PER_PAGE = 40
_FLAG_MARK = "†"

Spreads = Mapping[str, tuple[float, float]]


def latex_table(title: str, points: Rows, columns: Iterable[str] = ()) -> str:
    """`columns` names inputs, metrics and ratios. A ratio brings the column that names its baseline."""
    names = [column_named(name, "columns") for name in columns]
    rows = list(islice(points, MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise InputError(f"a LaTeX table holds at most {MAX_ROWS:,} points: choose some, or take the CSV")
    sheet = Sheet.of([point for _, point in rows])
    names = names or sheet.usual_columns()
    if RATIOS.keys() & names and BASELINE not in names:
        names.append(BASELINE)
    if BASELINE in names and POINT not in names:
        names.insert(0, POINT)
    body = [
        [study if name == STUDY else _cell(sheet, row, name) for name in names]
        for row, (study, _) in enumerate(rows)
    ]
    for cells, point in zip(body, sheet.points, strict=True):
        if _caveats(point):
            cells[0] += _FLAG_MARK
    caption = ": ".join(part for part in (title, sheet.shared()) if part)
    return _booktabs(caption, names, body, list(dict.fromkeys(_notes(sheet, names))))


def _cell(sheet: Sheet, row: int, name: str) -> str:
    text = sheet.cell(row, name)
    if name not in QUANTITIES:
        return text
    if spread := _spread(sheet.points[row], name):
        low, high = map(QUANTITIES[name].text, spread)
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
    if BASELINE in names:
        yield "Each ratio is against the point under Baseline, given with all that differs in it."
    if any(_spread(point, name) for point in sheet.points for name in names):
        yield "Ranges in brackets span the repeated syntheses."
    for point in sheet.points:
        for name in names:
            if name in QUANTITIES and value_of(point, name) is None:
                yield f"– {title_of(name)}: {why_missing(point, name).splitlines()[0]}"
    varying = inputs.varying(sheet.values)
    for name in inputs.NEVER_CROSSED:
        if name in varying:
            found = dict.fromkeys(inputs.text_of(name, values.get(name, "")) for values in sheet.values)
            yield f"Area, Fmax and energy compare only within one {name}; here are {', '.join(found)}."


def _booktabs(caption: str, names: Sequence[str], rows: Sequence[Sequence[str]], notes: Sequence[str]) -> str:
    units = [unit_of(QUANTITIES[name]) if name in QUANTITIES else "" for name in names]
    alignment = "{@{}" + "".join("r" if name in QUANTITIES else "l" for name in names) + "@{}}"
    head = [r"\toprule", _row(map(title_of, names))]
    if any(units):
        head.append(_row(f"({unit})" if unit else "" for unit in units))
    head.append(r"\midrule")
    body = [*map(_row, rows), r"\bottomrule"]
    footnotes = [r"\par{\footnotesize\raggedright\noindent " + tex(note) + r"\par}" for note in notes]
    if len(rows) > _ROWS_PER_PAGE:
        lines = [
            r"% Needs \usepackage{booktabs,longtable} and a one-column page.",
            r"{\scriptsize\setlength{\tabcolsep}{3pt}",
            r"\begin{longtable}" + alignment,
            r"\caption{" + tex(caption) + r"} \\",
            *head,
            r"\endfirsthead",
            *head,
            r"\endhead",
            *body,
            r"\end{longtable}}",
            *footnotes,
        ]
    else:
        lines = [
            r"% Needs \usepackage{booktabs,graphicx}. The table shrinks only if it is too wide.",
            r"\begin{table}",
            r"\centering",
            r"\caption{" + tex(caption) + "}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            r"\begin{tabular}" + alignment,
            *head,
            *body,
            r"\end{tabular}}",
            r"\par\smallskip",
            *footnotes,
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(map(tex, cells)) + r" \\"
