"""The inputs of points as text: their roles, their order, and how they read in a label."""

from collections.abc import Iterable, Mapping
from functools import cache

from ibex_dse.catalog.built_in import built_in
from ibex_dse.catalog.inputs import OPTION, PARAMETER
from ibex_dse.domain.names import find, resolve
from ibex_dse.domain.roles import Input, Role

Values = Mapping[str, str]
"""A point's inputs by name. One that is not there is empty."""

NEVER_CROSSED = ("technology", "library_version", "method", "method_version")
"""No front spans these, and no ratio of area, timing or energy, whatever a user chooses."""

_PATTERNS = {PARAMETER: "parameters", OPTION: "options"}


@cache
def declared() -> dict[str, Input]:
    """Without the two patterns."""
    return {name: each for name, each in built_in().inputs.items() if name not in _PATTERNS.values()}


@cache
def describe(name: str) -> Input:
    """An extension's parameter and a firmware's option follow their pattern."""
    if name in declared():
        return declared()[name]
    prefix = _prefix(name)
    title = name.removeprefix(prefix)
    pattern = built_in().inputs[_PATTERNS[prefix]]
    return pattern.model_copy(update={"name": name, "title": title, "phrase": f"{title}={{}}"})


def with_role(*roles: Role) -> list[str]:
    return [name for name, each in declared().items() if each.role in roles]


def belongs_to_extensions(name: str) -> bool:
    return name == "extensions" or (name.startswith(PARAMETER) and name not in declared())


def named(text: str, field: str) -> str:
    """The input that a user means. A core parameter may go without its prefix."""
    if text.startswith(tuple(_PATTERNS)):
        return find(text, declared()) or text
    return find(PARAMETER + text, declared()) or resolve(text, declared(), "input", field)


def in_order(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: (_position(name), name))


def without_details(names: Iterable[str]) -> list[str]:
    """In order, less each input that only spells out another of them."""
    chosen = set(names)
    return in_order(name for name in chosen if chosen.isdisjoint(describe(name).detail_of))


def differing(first: Values, second: Values) -> list[str]:
    """All that sets two points apart, but for how much was measured."""
    return without_details(
        name
        for name in first.keys() | second.keys()
        if _differ(describe(name), first.get(name, ""), second.get(name, ""))
    )


def varying(points: Iterable[Values]) -> list[str]:
    """All that sets any of these points apart."""
    seen: dict[str, set[str]] = {}
    for index, values in enumerate(points):
        for name in values.keys() | seen.keys():
            # Where an input first appears, the points before lacked it.
            seen.setdefault(name, {""} if index else set()).add(values.get(name, ""))
    return without_details(
        name for name, found in seen.items() if len(found - {""} if describe(name).only_with else found) > 1
    )


def text_of(name: str, value: str) -> str:
    """A value under its column's heading."""
    return describe(name).texts.get(value) or value or describe(name).none


def phrase_of(name: str, value: str) -> str:
    """A value with no heading to explain it. It is empty where there is nothing to say."""
    each = describe(name)
    if value in each.phrases:
        return each.phrases[value]
    return each.phrase.replace("{}", value) if value else ""


def label_of(values: Values, names: Iterable[str]) -> str:
    phrases = (phrase_of(name, values.get(name, "")) for name in names)
    # Firmware is often named after its extension, or an upload after its algorithm.
    return " · ".join(dict.fromkeys(phrase for phrase in phrases if phrase))


def contrast_of(values: Values, names: Iterable[str]) -> str:
    """Like a label, but it says something for each input, since each is a difference."""
    return " · ".join(
        phrase_of(name, values.get(name, ""))
        or f"{describe(name).title}: {text_of(name, values.get(name, ''))}"
        for name in names
    )


def _differ(each: Input, first: str, second: str) -> bool:
    if each.role == "extent" or (each.only_with and not (first and second)):
        return False
    return first != second


def _prefix(name: str) -> str:
    return next(prefix for prefix in _PATTERNS if name.startswith(prefix))


@cache
def _position(name: str) -> int:
    return list(built_in().inputs).index(name if name in declared() else _PATTERNS[_prefix(name)])
