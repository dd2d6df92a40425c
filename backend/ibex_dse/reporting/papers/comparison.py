"""Fills a paper's tables with our measurements, each beside the published figure."""

from collections.abc import Iterable

from ibex_dse.catalog import published
from ibex_dse.catalog.catalog import Catalog
from ibex_dse.domain.measure import Measure
from ibex_dse.domain.method import METHOD_VERSION
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.study import Study
from ibex_dse.domain.values import Frozen
from ibex_dse.reporting.papers.formula import Unavailable, evaluate, measure_needed
from ibex_dse.reporting.papers.matching import Matcher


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
_CONCERNS = {"mixed-nodes": ("energy",), "timing-not-met": ("area", "energy"), "unsized-cells": ("area",)}


def compare(
    catalog: Catalog, paper: published.Paper, study: Study, reports: Iterable[PointReport]
) -> Comparison:
    """`study` is the paper's own, which says what its cells are about."""
    listed = list(reports)
    points = Matcher(catalog, study, paper.technology, listed)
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
    named = {points.technology.name, *(name for sweep in study.sweep for name in sweep.technology or ())}
    used = dict.fromkeys(each.technology for each in listed if each.method and each.technology in named)
    return Comparison(citation=paper.citation, technologies=tuple(used), tables=tables)


def _row(points: Matcher, table: published.Table, row: published.Row) -> ComparedRow:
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


def _measured(points: Matcher, part: str, *recipes: published.Recipe) -> tuple[float, tuple[str, ...]]:
    """Of several points that fit, one of today's method comes first, and then the first in the study."""
    if absent := next((recipe.absent for recipe in recipes if recipe.absent), None):
        raise Unavailable(absent)
    formula = next(recipe.value for recipe in reversed(recipes) if recipe.value).format(part=part)
    select = {name: value for recipe in recipes for name, value in recipe.select.items()}
    changes = {name: value for recipe in recipes for name, value in recipe.base.items()}
    measure = measure_needed(formula)
    found = points.matching(select, measure)
    bases = points.matching(select | changes, measure) if "base." in formula else None
    reasons = []
    for point in sorted(found, key=lambda each: each.method_version not in (None, METHOD_VERSION)):
        for base in bases or [point]:
            if measure != "cycles" and _care(point) != _care(base):
                continue
            try:
                return evaluate(formula, point, base), _caveats(measure, point, base)
            except Unavailable as reason:
                reasons.append(reason)
    raise reasons[0] if reasons else Unavailable("its two points differ in their repeats or their method")


def _care(report: PointReport) -> tuple[int, int | None]:
    return report.repeats, report.method_version


def _caveats(measure: Measure, *reports: PointReport) -> tuple[str, ...]:
    """A flag on the memory's energy, or on the clock, says nothing about a count of cycles."""
    flags = (flag for report in reports for flag in report.flags if flag.severity in _CAVEATS)
    messages = {flag.message for flag in flags if measure in _CONCERNS.get(flag.code, (measure,))}
    if measure != "cycles" and any(report.method_version not in (None, METHOD_VERSION) for report in reports):
        messages.add("An earlier method measured this, whose energy is too low")
    return tuple(sorted(messages))
