"""A fitted table as LaTeX: floats, or above 40 rows longtables."""

from collections.abc import Iterator, Sequence
from heapq import nlargest
from math import ceil

from ibex_dse.reporting.exports.fitting import COLUMN_GAP, TEXT_WIDTH, Column, Panel, ems_of
from ibex_dse.reporting.exports.tex import tex

_ROWS_IN_FLOATS = 40
_COLUMN_WIDTH = 225
_PAGE_HEIGHT = 500
"""In points: a column of a two-column paper, and the room for a float, both with some to spare."""
_NOTE_SIZE = 7
# A caption of names has few places to break.
_SLACK = r"\setlength{\emergencystretch}{4em}"


def booktabs(caption: str, panels: Sequence[Panel], notes: Sequence[str]) -> str:
    rows = len(panels[0].columns[0].cells)
    lines = _longtables(caption, panels, notes) if rows > _ROWS_IN_FLOATS else _floats(caption, panels, notes)
    return "\n".join(lines) + "\n"


def _longtables(caption: str, panels: Sequence[Panel], notes: Sequence[str]) -> Iterator[str]:
    yield r"% Needs \usepackage{booktabs,longtable} and a one-column page."
    for index, panel in enumerate(panels):
        yield "{" + _settings(panel) + r"\setlength{\LTcapwidth}{\linewidth}" + _SLACK
        yield r"\begin{longtable}" + _alignment(panel)
        yield _widest_row(panel)
        yield r"\caption{" + tex(_caption(caption, index, len(panels))) + r"} \\"
        yield from (*_head(panel), r"\endfirsthead", *_head(panel), r"\endhead")
        yield from (_row(panel, row) for row in range(len(panel.columns[0].cells)))
        yield from (r"\bottomrule", r"\end{longtable}}")
    yield from _notes(notes)


def _widest_row(panel: Panel) -> str:
    """Measured and not printed. Without it, headings stand over the wrong columns in LaTeX's first run."""

    def widest(column: Column) -> str:
        lines = dict.fromkeys(line for cell in (column.heading, *column.cells) for line in cell)
        # The widths are estimates, so the runners-up are measured too.
        return _cell(nlargest(5, lines, key=ems_of), column.is_number, "t")

    return " & ".join(map(widest, panel.columns)) + r" \kill"


def _floats(caption: str, panels: Sequence[Panel], notes: Sequence[str]) -> Iterator[str]:
    yield r"% Needs \usepackage{booktabs,graphicx}. A table shrinks only on a page narrower than 12 cm."
    room = _PAGE_HEIGHT - _height_of(caption, 12) - sum(_height_of(note, _NOTE_SIZE) for note in notes)
    parts = [(panel, rows) for panel in panels for rows in _pages(panel, room)]
    # The star spans both columns of a two-column paper.
    environment = "table" if all(panel.width <= _COLUMN_WIDTH for panel in panels) else "table*"
    for index, (panel, rows) in enumerate(parts):
        yield from (rf"\begin{{{environment}}}", r"\centering", _SLACK)
        yield r"\caption{" + tex(_caption(caption, index, len(parts))) + "}"
        yield _settings(panel)
        yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
        yield r"\begin{tabular}" + _alignment(panel)
        yield from (*_head(panel), *(_row(panel, row) for row in rows))
        yield from (r"\bottomrule", r"\end{tabular}}", r"\par\smallskip")
        if index == len(parts) - 1:
            yield from _notes(notes)
        yield rf"\end{{{environment}}}"


def _pages(panel: Panel, room: float) -> list[list[int]]:
    """The rows of each float."""
    most_lines = room / _leading(panel.font_size) - max(len(column.heading) for column in panel.columns) - 2
    pages: list[list[int]] = [[]]
    used = 0
    for row in range(len(panel.columns[0].cells)):
        lines = max(len(column.cells[row]) for column in panel.columns)
        if pages[-1] and used + lines > max(most_lines, 8):
            pages.append([])
            used = 0
        pages[-1].append(row)
        used += lines
    return pages


def _height_of(text: str, font_size: int) -> float:
    return ceil(ems_of(text) * font_size / TEXT_WIDTH) * _leading(font_size)


def _leading(font_size: int) -> float:
    return round(1.2 * font_size, 1)


def _font(size: int) -> str:
    return rf"\fontsize{{{size}}}{{{_leading(size)}}}\selectfont"


def _caption(caption: str, index: int, parts: int) -> str:
    return f"{caption} (part {index + 1} of {parts})" if parts > 1 else caption


def _settings(panel: Panel) -> str:
    return _font(panel.font_size) + rf"\setlength{{\tabcolsep}}{{{COLUMN_GAP // 2}pt}}"


def _alignment(panel: Panel) -> str:
    return "{@{}" + "".join(_side(column.is_number) for column in panel.columns) + "@{}}"


def _side(is_number: bool) -> str:
    return "r" if is_number else "l"


def _head(panel: Panel) -> list[str]:
    headings = (_cell(column.heading, column.is_number, "b") for column in panel.columns)
    return [r"\toprule", " & ".join(headings) + r" \\", r"\midrule"]


def _row(panel: Panel, row: int) -> str:
    return " & ".join(_cell(column.cells[row], column.is_number, "t") for column in panel.columns) + r" \\"


def _cell(lines: Sequence[str], is_number: bool, level_with: str) -> str:
    text = r" \\ ".join(map(tex, lines))
    if len(lines) == 1:
        return text
    return rf"\begin{{tabular}}[{level_with}]{{@{{}}{_side(is_number)}@{{}}}}{text}\end{{tabular}}"


def _notes(notes: Sequence[str]) -> Iterator[str]:
    return (r"\par{" + _font(_NOTE_SIZE) + r"\raggedright\noindent " + tex(note) + r"\par}" for note in notes)
