"""What Pydantic finds wrong with a value, in words for the person who wrote it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ibex_dse.domain.errors import InputError
from ibex_dse.domain.values import spell

Detail = Mapping[str, Any]
"""One of `ValidationError.errors()`."""

_SHOWN = 60
_SHOWN_OF_A_KEY = 200

# By the first word of the error's type.
_EXPECTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "bool": "true or false",
    "string": "text",
    "list": "a list",
    "tuple": "a list",
    "dict": "a table of keys and values",
    "model": "a table of keys and values",
    "path": "a path",
    "byte": "a size such as 512MiB",
    "datetime": "a date and time",
}
_BOUNDS = {
    "greater_than": ("more than", "gt"),
    "greater_than_equal": ("at least", "ge"),
    "less_than": ("less than", "lt"),
    "less_than_equal": ("at most", "le"),
}
_WRONG_BRANCH = {"string_type", "int_type", "model_type", "model_attributes_type", "bool_type", "too_short"}
_BRANCH_NAME = re.compile(r"[\[(]|^(constrained-\w+|str|int|bool|float|Span|[A-Z]\w+Request)$")


def input_error(details: Sequence[Detail]) -> InputError:
    """The most telling of the errors, which also list every branch of a union that did not fit."""
    best = min(details, key=lambda detail: detail["type"] in _WRONG_BRANCH)
    return InputError(complaint(best), field_of(best["loc"]))


def field_of(location: Sequence[str | int]) -> str | None:
    parts = (str(part)[:_SHOWN_OF_A_KEY] for part in location)
    return ".".join(part for part in parts if not _BRANCH_NAME.search(part)) or None


def complaint(detail: Detail) -> str:
    """Text that is too short or too long is not repeated, since it may be a password."""
    kind, context = detail["type"], detail.get("ctx", {})
    match kind:
        case "value_error":
            return str(context["error"])
        case "missing":
            return "a value is required"
        case "extra_forbidden":
            return "there is no such key"
        case "string_too_short" | "too_short" if context["min_length"] == 1:
            return "it cannot be empty"
        case "string_too_short":
            return f"it needs at least {context['min_length']:,} characters"
        case "string_too_long":
            return f"it may have at most {context['max_length']:,} characters"
        case "too_short":
            return f"it needs at least {context['min_length']:,} values"
        case "too_long":
            return f"it may have at most {context['max_length']:,} values"
        case "literal_error" | "enum":
            return f"expected {context['expected']}, not {_given(detail)}"
        case "json_invalid":
            return f"it is not JSON: {context['error']}"
        case "string_unicode":
            return "the text holds half of a surrogate pair"
        case "int_parsing_size":
            return "the number is far too large"
    if kind in _BOUNDS:
        words, key = _BOUNDS[kind]
        return f"it must be {words} {context[key]:,.16g}, not {_given(detail)}"
    if expected := _EXPECTED.get(kind.partition("_")[0]):
        return f"expected {expected}, not {_given(detail)}"
    return f"{_given(detail)} is not allowed here"


def _given(detail: Detail) -> str:
    match detail.get("input"):
        case None:
            return "nothing"
        case str(text):
            return repr(text[:_SHOWN])
        case bool() | int() | float() as value:
            return spell(value)[:_SHOWN]
        case list() | tuple():
            return "a list"
        case dict():
            return "a table"
    return "this value"
