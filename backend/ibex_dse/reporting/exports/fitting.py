"""Fits a table to the page without shrinking it: its text wraps, and then its columns are dealt out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ibex_dse.reporting.exports.tex import tex

TEXT_WIDTH = 340
"""In points. LNCS and the standard classes have 345 or more, as does a float across two columns."""
COLUMN_GAP = 6

_SIZES = (8, 7)
_WRAPPED_AT = (TEXT_WIDTH, 24, 16, 12, 9)
"""Widths of a text column, in ems, from the most readable on."""
_LONGEST_WORD = 14
_WRAPPED_WHEN_DEALT = 16

# Computer Modern at these sizes, in ems and rounded up. Times is narrower.
_NARROW, _WIDE = " .,:;!|'()[]/-iljtfr·", "mwMW%@#&+−×=<>…"


@dataclass(frozen=True)
class Column:
    heading: Sequence[str]
    cells: Sequence[Sequence[str]]
    """Each as its lines."""
    is_number: bool

    @cached_property
    def ems(self) -> float:
        return max(ems_of(line) for lines in (self.heading, *self.cells) for line in lines)


@dataclass(frozen=True)
class Panel:
    """Some of a table's columns, which fit the page at this size."""

    columns: Sequence[Column]
    font_size: int

    @property
    def width(self) -> float:
        return sum(self.font_size * column.ems for column in self.columns) + COLUMN_GAP * (
            len(self.columns) - 1
        )


def one_panel(columns: Sequence[Column]) -> Panel | None:
    for size in _SIZES:
        for ems in _WRAPPED_AT:
            if (panel := Panel([_wrapped(column, ems) for column in columns], size)).width <= TEXT_WIDTH:
                return panel
    return None


def several_panels(key: Column, inputs: Sequence[Column], groups: Sequence[Sequence[Column]]) -> list[Panel]:
    """Each begins with `key`, which names the row, and with the `inputs` too if they leave room.

    The columns of a group stay together where they can.
    """
    size = _SIZES[-1]
    repeated = [_wrapped(column, _WRAPPED_WHEN_DEALT) for column in (key, *inputs)]
    dealt = [[_wrapped(column, _WRAPPED_WHEN_DEALT) for column in group] for group in groups]
    if any(Panel([*repeated, *group], size).width > TEXT_WIDTH for group in dealt):
        repeated, dealt = repeated[:1], [*([column] for column in repeated[1:]), *dealt]
    panels = [Panel(repeated, size)]
    for group in dealt:
        fits = Panel([*repeated, *group], size).width <= TEXT_WIDTH
        for columns in [group] if fits else [[column] for column in group]:
            if (wider := Panel([*panels[-1].columns, *columns], size)).width <= TEXT_WIDTH:
                panels[-1] = wider
            else:
                panels.append(Panel([*repeated, *columns], size))
    return panels


@lru_cache(maxsize=4096)
def ems_of(text: str) -> float:
    return sum(map(_character_ems, text))


def _character_ems(character: str) -> float:
    if character in _NARROW:
        return 0.42
    if character in _WIDE:
        return 0.98
    if (written := tex(character)).startswith("(U+"):
        return ems_of(written)
    return 0.84 if character.isupper() else 0.58


def _wrapped(column: Column, ems: float) -> Column:
    """A number's range goes under it, once anything must wrap. A heading is no wider than it has to be."""
    limit = 0 if column.is_number and ems < TEXT_WIDTH else ems
    cells = [
        [line for text in cell for line in _lines(text, limit, at=" (" if column.is_number else " ")]
        for cell in column.cells
    ]
    widest = max((ems_of(line) for cell in cells for line in cell), default=0)
    heading = [line for text in column.heading for line in _lines(text, widest, at=" ")]
    return Column(heading, cells, column.is_number)


@lru_cache(maxsize=4096)
def _lines(text: str, ems: float, at: str) -> tuple[str, ...]:
    first, *others = text.split(at)
    lines: list[str] = []
    for word in (first, *(at.lstrip() + each for each in others)):
        if lines and (ems_of(f"{lines[-1]} {word}") <= ems or word == "·"):
            lines[-1] += f" {word}"
        else:
            lines += _pieces(word, max(ems, _LONGEST_WORD))
    return tuple(lines)


def _pieces(word: str, ems: float) -> Iterator[str]:
    """A long name breaks after one of its marks if it can, and else anywhere."""
    while ems_of(word) > ems:
        fits = next(length for length in range(1, len(word) + 1) if ems_of(word[: length + 1]) > ems)
        cut = max(word.rfind(mark, 0, fits) for mark in "+-._=@/") + 1 or fits
        yield word[:cut]
        word = word[cut:]
    yield word
