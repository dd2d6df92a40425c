"""Reads "least energy under 35 kGE and 2 KB" as a goal and limits."""

import re
import unicodedata
from typing import Literal

from ibex_dse.domain.compared import Limit, Question
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.metric import Direction
from ibex_dse.domain.names import find
from ibex_dse.reporting.quantities import QUANTITIES, Quantity

MAX_LENGTH = 500

# A unit gives the metric that it means by itself, and the factor to that metric's own unit.
_UNITS: dict[str, tuple[str, float]] = {
    "ge": ("area_kge", 1e-3),
    "kge": ("area_kge", 1),
    "um2": ("area_um2", 1),
    "mm2": ("area_um2", 1e6),
    "b": ("memory_bytes", 1),
    "bytes": ("memory_bytes", 1),
    "kb": ("memory_bytes", 1024),
    "kib": ("memory_bytes", 1024),
    "pj": ("energy_nj", 1e-3),
    "nj": ("energy_nj", 1),
    "uj": ("energy_nj", 1e3),
    "mj": ("energy_nj", 1e6),
    "uw": ("power_mw", 1e-3),
    "mw": ("power_mw", 1),
    "us": ("time_us", 1),
    "ms": ("time_us", 1e3),
    "mhz": ("fmax_mhz", 1),
    "mbps": ("throughput_mbps", 1),
    "mbit/s": ("throughput_mbps", 1),
    "cycles": ("cycles", 1),
    "cpb": ("cycles_per_byte", 1),
    "luts": ("luts", 1),
    "days": ("battery_days", 1),
    "years": ("battery_days", 365.25),
    "x": ("speed_up", 1),
    "×": ("speed_up", 1),
}

# Besides these, a metric or a ratio goes by its name or its title.
_NOUNS = {
    "area": "area_kge",
    "data": "data_bytes",
    "power": "power_mw",
}
_SUPERLATIVES = {"smallest": "area_kge", "fastest": "cycles"}
_DIRECTIONS: dict[str, Direction | None] = {
    **dict.fromkeys(("least", "lowest", "fewest", "minimum", "smallest", "shortest"), "lower"),
    **dict.fromkeys(("most", "highest", "maximum", "largest", "longest"), "higher"),
    **dict.fromkeys(("best", "fastest"), None),
}

_AT_MOST = r"\b(?:under|below|within|at most|(?:less|fewer|no more) than|up to)\b|<=?|≤"
_AT_LEAST = r"\b(?:over|above|at least|(?:more|no less) than)\b|>=?|≥"
_RELATION = re.compile(f"(?P<most>{_AT_MOST})|{_AT_LEAST}")
_AMOUNT = re.compile(
    r"(?P<number>[-+]?\d{1,15}(?:\.\d+)?)\s*(?P<unit>%|[^\s\d.,]\S*)?(?: (?:of )?(?P<noun>.+))?"
)


def read_question(text: str, field: str | None = None) -> Question:
    """Refuses what it cannot read: a limit dropped in silence would give a wrong answer."""
    try:
        return _read(text)
    except InputError as error:
        raise InputError(error.message, field) from None


def _read(text: str) -> Question:
    if len(text) > MAX_LENGTH:
        raise InputError(f"a question has at most {MAX_LENGTH} characters")
    plain = " ".join(unicodedata.normalize("NFKC", text).lower().replace("μ", "u").split())
    plain = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", plain).rstrip("?. ")
    head, *parts = re.split(r",? (?:and|with|but) |, ", plain)
    # The first limit may follow the goal with no word between them.
    if relation := _RELATION.search(head):
        parts.insert(0, head[relation.start() :])
        head = head[: relation.start()]
    goal = _goal(head.split())
    limits = tuple(_limit(clause) for part in parts for clause in _clauses(part))
    return Question(goal=goal.name, limits=limits, understood=_in_words(goal, limits))


def _clauses(part: str) -> list[str]:
    """`under 35 kGE over 100 MHz` holds two."""
    later_starts = [relation.start() for relation in _RELATION.finditer(part)][1:]
    starts = [0, *later_starts]
    return [part[start:end].strip() for start, end in zip(starts, [*later_starts, None], strict=True)]


def _goal(words: list[str]) -> Quantity:
    if words[:1] == ["the"]:
        words = words[1:]
    if len(words) == 1 and words[0] in _SUPERLATIVES:
        return QUANTITIES[_SUPERLATIVES[words[0]]]
    wanted = None
    if words and words[0] in _DIRECTIONS:
        wanted, words = _DIRECTIONS[words[0]], words[1:]
    goal = _quantity(" ".join(words))
    if goal is None:
        raise InputError('start with a goal, such as "least energy", "fastest" or "most throughput"')
    if goal.better is None:
        raise InputError(f"neither more nor less {goal.name} is better, so it cannot be the goal")
    if wanted not in (None, goal.better):
        raise InputError(f'{goal.better} {goal.name} is better: ask for "{_superlative(goal)} {goal.name}"')
    return goal


def _limit(clause: str) -> Limit:
    """`[metric] [relation] number [unit] [of metric]`. With no relation, the metric's own direction holds."""
    relation = _RELATION.search(clause)
    before, after = (clause[: relation.start()], clause[relation.end() :]) if relation else ("", clause)
    amount = _AMOUNT.fullmatch(after.strip())
    measured = _measured(before.strip(), amount["unit"], amount["noun"]) if amount else None
    if amount is None or measured is None:
        raise InputError(
            f'could not read "{clause}". A limit is a number and a unit, such as 35 kGE, 2 KB or 50 nJ, '
            'or names its metric, as in "area_overhead under 5%"'
        )
    quantity, scale = measured
    direction: Literal["<=", ">="]
    if relation:
        direction = "<=" if relation["most"] else ">="
    elif quantity.better is None:
        raise InputError(f'say "at most" or "at least" in "{clause}"')
    else:
        direction = "<=" if quantity.better == "lower" else ">="
    return Limit(
        key=quantity.name, relation=direction, bound=float(f"{float(amount['number']) * scale:.12g}")
    )


def _measured(before: str, unit: str | None, after: str | None) -> tuple[Quantity, float] | None:
    """What a limit is on, and the factor from its unit to that quantity's."""
    if unit and unit != "%" and unit not in _UNITS:
        # No unit after all, but the start of a name, as in `500 instructions`.
        unit, after = None, f"{unit} {after or ''}".strip()
    if before and after:
        return None
    noun = before or after
    named = _quantity(noun) if noun else None
    if noun and named is None:
        return None
    if unit is None:
        return (named, 1) if named and named.unit != "%" else None
    if unit == "%":
        return (named, 0.01 if named.ratio else 1) if named and named.unit == "%" else None
    usual, scale = QUANTITIES[_UNITS[unit][0]], _UNITS[unit][1]
    if named is None or named.title == usual.title:
        return usual, scale
    return (named, scale) if named.unit == usual.unit else None


def _quantity(noun: str) -> Quantity | None:
    names = {each.title: name for name, each in QUANTITIES.items()} | {name: name for name in QUANTITIES}
    if noun in _NOUNS:
        return QUANTITIES[_NOUNS[noun]]
    match = find(noun, names)
    return QUANTITIES[names[match]] if match else None


def _superlative(goal: Quantity) -> str:
    return "lowest" if goal.better == "lower" else "highest"


def _in_words(goal: Quantity, limits: tuple[Limit, ...]) -> str:
    words = f"{_superlative(goal)} {goal.name}"
    if not limits:
        return words
    return f"{words}, with {' and '.join(map(_limit_in_words, limits))}"


def _limit_in_words(limit: Limit) -> str:
    quantity = QUANTITIES[limit.key]
    relation = "at most" if limit.relation == "<=" else "at least"
    if quantity.unit == "%":
        return f"{quantity.name} {relation} {limit.bound * (100 if quantity.ratio else 1):.12g}%"
    unit = "" if quantity.unit.lower() == quantity.name else quantity.unit
    return f"{quantity.name} {relation} {limit.bound:,.12g} {unit}".rstrip()
