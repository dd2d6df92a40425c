"""Writes a cell's function as a short sum of products, which is what the engine evaluates."""

from dataclasses import dataclass
from functools import cache

from ibex_dse.cells.liberty import Expression

Product = tuple[int, int]
"""Masks of the inputs that must be 1 and of those that must be 0."""


@dataclass(frozen=True)
class Cover:
    inputs: tuple[str, ...]
    products: tuple[Product, ...]
    inverted: bool


@cache
def cover(function: Expression) -> Cover:
    """The function or its inverse, whichever has fewer literals, and then fewer products."""
    count, table = len(function.names), function.truth_table()
    inverse = table ^ _ones(count)
    options = (
        Cover(function.names, tuple(_irredundant(each, each, count)[0]), each == inverse)
        for each in (table, inverse)
    )
    return min(options, key=_literals_then_products)


def _literals_then_products(option: Cover) -> tuple[int, int]:
    literals = sum((a | b).bit_count() for a, b in option.products)
    return literals, len(option.products)


def _ones(inputs: int) -> int:
    return (1 << (1 << inputs)) - 1


def _irredundant(must: int, may: int, inputs: int) -> tuple[list[Product], int]:
    """Minato and Morreale's recursion: products that cover `must` within `may`, and what they cover."""
    if must == 0:
        return [], 0
    if may == _ones(inputs):
        return [(0, 0)], may
    inputs -= 1
    half, bit = 1 << inputs, 1 << inputs
    must0, must1, may0, may1 = must & _ones(inputs), must >> half, may & _ones(inputs), may >> half
    if_low, covered0 = _irredundant(must0 & ~may1, may0, inputs)
    if_high, covered1 = _irredundant(must1 & ~may0, may1, inputs)
    either, covered = _irredundant((must0 & ~covered0) | (must1 & ~covered1), may0 & may1, inputs)
    products = [(a, b | bit) for a, b in if_low] + [(a | bit, b) for a, b in if_high] + either
    return products, (covered0 | covered) | (covered1 | covered) << half
