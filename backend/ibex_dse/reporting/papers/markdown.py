"""A comparison as Markdown, which also reads well on a terminal."""

from collections.abc import Iterator, Sequence

from ibex_dse.reporting.papers.comparison import ComparedTable, Comparison, Figure


def to_markdown(comparison: Comparison) -> str:
    lines = [f"Published figures: {comparison.citation}."]
    if comparison.technologies:
        lines.append(f"Our area and energy are on {' and '.join(comparison.technologies)}.")
    for table in comparison.tables:
        lines += ["", f"### {table.name}: {table.title}", "", *_table(table)]
    return "\n".join(lines) + "\n"


def _table(table: ComparedTable) -> Iterator[str]:
    notes: dict[str, int] = {}

    def ours(figure: Figure) -> str:
        texts = [figure.missing] if figure.missing else figure.flags
        marks = "".join(f"[{notes.setdefault(text, len(notes) + 1)}]" for text in texts)
        return f"{_number(figure.ours)} {marks}".strip()

    rows = [["", "", *table.columns]]
    for row in table.rows:
        rows.append([row.name, "ours", *map(ours, row.figures)])
        if any(figure.published is not None for figure in row.figures):
            rows.append(["", "published", *(_number(figure.published) for figure in row.figures)])
        if any(figure.ratio is not None for figure in row.figures):
            rows.append(["", "ratio", *("" if f.ratio is None else f"{f.ratio:.2f}" for f in row.figures)])
    yield from _aligned(rows)
    yield from ("", table.why)
    for text, number in notes.items():
        yield from ("", f"[{number}] {text[0].upper()}{text[1:].rstrip('.')}.")


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """The first two columns are names, and the rest figures."""
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    rule = ["-" * width if index < 2 else "-" * (width - 1) + ":" for index, width in enumerate(widths)]
    for row in (rows[0], rule, *rows[1:]):
        cells = (cell.ljust(widths[i]) if i < 2 else cell.rjust(widths[i]) for i, cell in enumerate(row))
        yield f"| {' | '.join(cells)} |"


def _number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
