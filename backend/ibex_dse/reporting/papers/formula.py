"""Arithmetic over a point's metrics: `100 * (1 - cycles / base.cycles)`, `cycles_by_phase["*sbox"]`."""

import ast
import operator
import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import get_args

from ibex_dse.domain.measure import Measure
from ibex_dse.domain.metrics import METRICS
from ibex_dse.domain.report import PointReport

_OPERATORS: dict[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


class Unavailable(Exception):
    """The formula needs a value that the point lacks. The message says why."""


def evaluate(formula: str, point: PointReport, base: PointReport) -> float:
    """A breakdown takes a pattern, and gives the sum of the parts that match it."""

    def owner(node: ast.expr) -> tuple[PointReport, str]:
        match node:
            case ast.Name(name):
                return point, name
            case ast.Attribute(ast.Name("base"), name):
                return base, name
        raise ValueError(f"{formula}: {ast.unparse(node)} is not a metric")

    def value(node: ast.expr) -> float:
        match node:
            case ast.Constant(int() | float() as number):
                return number
            case ast.BinOp(left, op, right):
                return _OPERATORS[type(op)](value(left), value(right))
            case ast.Subscript(breakdown, ast.Constant(str() as pattern)):
                return _parts(*owner(breakdown), pattern)
        return _metric(*owner(node))

    try:
        return value(ast.parse(formula, mode="eval").body)
    except ZeroDivisionError:
        raise Unavailable("the formula divides by zero") from None


def measure_needed(formula: str) -> Measure:
    """The furthest measurement that any of its metrics needs."""
    names = (word.partition("_by_")[0] for word in re.findall(r"\w+", re.sub(r'".*?"', "", formula)))
    metrics = ("energy_nj" if name == "sram_kib" else name for name in names)
    needed = (METRICS[name].measure for name in metrics if name in METRICS)
    return max(needed, key=get_args(Measure).index, default="cycles")


def _metric(report: PointReport, name: str) -> float:
    if name == "message_bytes":
        return report.message_bytes
    if name == "sram_kib":
        _metric(report, "energy_nj")  # only that settles it
        return report.sram_kib
    if (found := report.metrics[name]) is None:
        raise Unavailable(report.missing[name])
    return found


def _parts(report: PointReport, name: str, pattern: str) -> float:
    if name not in report.breakdowns:
        raise Unavailable(report.missing.get(name.partition("_by_")[0], "not measured"))
    return sum(amount for part, amount in report.breakdowns[name].items() if fnmatchcase(part, pattern))
