"""Fills a paper's tables with our measurements, each beside the published figure."""

from collections.abc import Iterable

from ibex_dse.catalog import published
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.values import Frozen
from ibex_dse.reporting.papers.formula import Unavailable, evaluate
from ibex_dse.reporting.rows import input_cells


class Figure(Frozen):
    ours: int | float | None = None
    published: int | float | None = None
    ratio: float | None = None
    """Ours over the published figure."""
    missing: str | None = None
    """Why we have no figure."""
    flags: tuple[str, ...] = ()


class ComparedRow(Frozen):
    name: str
    figures: tuple[Figure, ...]


class ComparedTable(Frozen):
    name: str
    title: str
    why: str
    columns: tuple[str, ...]
    rows: tuple[ComparedRow, ...]


class Comparison(Frozen):
    citation: str
    technologies: tuple[str, ...]
    """Those behind our area and energy."""
    tables: tuple[ComparedTable, ...]


_CAVEATS = ("error", "warning")


def compare(paper: published.Paper, reports: Iterable[PointReport]) -> Comparison:
    points = _Points(reports)
    tables = tuple(
        ComparedTable(
            name=table.name,
            title=table.title,
            why=" ".join(table.why.split()),
            columns=tuple(column.name for column in table.columns),
            rows=tuple(_row(points, table, row) for row in table.rows),
        )
        for table in paper.tables
    )
    return Comparison(citation=paper.citation, technologies=points.technologies, tables=tables)


class _Points:
    def __init__(self, reports: Iterable[PointReport]) -> None:
        # A routed point that was added to the study would fit wherever its estimate does.
        self._all = [(input_cells(report), report) for report in reports if report.effort is None]
        self.technologies = tuple({report.technology: None for _, report in self._all if report.method})

    def matching(self, selector: published.Selector) -> list[PointReport]:
        found = [report for cells, report in self._all if selector.items() <= cells.items()]
        if not found:
            raise Unavailable("the study has no such point")
        return found


def _row(points: _Points, table: published.Table, row: published.Row) -> ComparedRow:
    figures = []
    for index, column in enumerate(table.columns):
        stated = row.published[index] if row.published else "-"
        published = None if stated == "-" else stated
        try:
            ours, flags = _measured(points, column.part, table, column, row)
        except Unavailable as reason:
            figures.append(Figure(published=published, missing=str(reason)))
        else:
            ratio = ours / published if published else None
            figures.append(Figure(ours=ours, published=published, ratio=ratio, flags=flags))
    return ComparedRow(name=row.name, figures=tuple(figures))


def _measured(points: _Points, part: str, *recipes: published.Recipe) -> tuple[float, tuple[str, ...]]:
    """Points that differ only in what the figure does not depend on give one value, and so may all match."""
    if absent := next((recipe.absent for recipe in recipes if recipe.absent), None):
        raise Unavailable(absent)
    formula = next(recipe.value for recipe in reversed(recipes) if recipe.value).format(part=part)
    select = {name: value for recipe in recipes for name, value in recipe.select.items()}
    changes = {name: value for recipe in recipes for name, value in recipe.base.items()}
    bases = points.matching(select | changes) if "base." in formula else None
    found: dict[float, set[str]] = {}
    reasons: list[Unavailable] = []
    for point in points.matching(select):
        for base in bases or [point]:
            try:
                value = evaluate(formula, point, base)
            except Unavailable as reason:
                reasons.append(reason)
            else:
                flags = {flag.message for flag in (*point.flags, *base.flags) if flag.severity in _CAVEATS}
                found[value] = found.get(value, flags) & flags
    if len(found) != 1:
        raise Unavailable("several points of the study fit, and they differ") if found else reasons[0]
    value, flags = found.popitem()
    return value, tuple(sorted(flags))
