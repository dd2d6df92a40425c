"""Field types that take values as people write them."""

import io
import re
from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import BeforeValidator, Field, GetJsonSchemaHandler, StringConstraints, model_validator
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema

from ibex_dse.domain.errors import InputError
from ibex_dse.domain.names import resolve
from ibex_dse.domain.values import Frozen

T = TypeVar("T")

MAX_NAME_LENGTH = 200


class _OrLoneValue:
    """Tells OpenAPI that a request may give one value in place of the list."""

    def __get_pydantic_json_schema__(
        self, core: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        schema = handler(core)
        return {"anyOf": [schema, schema["items"]]} if handler.mode == "validation" else schema


def listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


Many = Annotated[tuple[T, ...], Field(min_length=1, fail_fast=True), BeforeValidator(listed), _OrLoneValue()]
"""An axis: one value, or a list of them. Only the first bad one is reported, as a million could be."""


def _no_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise InputError("expected a number, not true or false")
    return value


NotBoolean = BeforeValidator(_no_boolean)


def _storable(text: Any) -> Any:
    if isinstance(text, str) and re.search(r"[\x00\ud800-\udfff]", text):
        raise InputError("the text holds a NUL or half of a surrogate pair")
    return text


Storable = BeforeValidator(_storable)

Name = Annotated[str, StringConstraints(max_length=MAX_NAME_LENGTH), Storable]


def one_of(names: Iterable[str], what: str) -> BeforeValidator:
    valid = tuple(names)

    def spelled_properly(value: Any) -> Any:
        return resolve(value[:MAX_NAME_LENGTH], valid, what) if isinstance(value, str) else value

    return BeforeValidator(spelled_properly)


def clean_hex(text: str) -> str:
    """Lower-case hex digits, from hex with any of spaces, line breaks, commas, colons and `0x`."""
    joined, odd = io.StringIO(), None
    for match in re.finditer(r"[^\s,:_\ufeff]+", text.replace("\\x", " ")):
        group = match[0][2:] if match[0].startswith(("0x", "0X")) else match[0]
        joined.write(group)
        if odd is None and len(group) % 2:
            odd = group
    digits = joined.getvalue()
    if stray := re.search(r"[^0-9a-fA-F]", digits):
        raise InputError(f"{stray.group()!r} is not a hex digit (after {stray.start()} digits)")
    if len(digits) % 2:
        raise InputError(f"{len(digits)} hex digits do not make whole bytes")
    # `0x1 0x2` could be one byte or two.
    if odd and re.search("0[xX]", text):
        raise InputError(f"0x{odd[:16]} has an odd number of digits: write two for each byte")
    return digits.lower()


def _hex(value: Any) -> str:
    if not isinstance(value, str):
        raise InputError('write hex as text in quotes, such as "00ff": a number loses its leading zeros')
    return clean_hex(value)


Hex = Annotated[str, BeforeValidator(_hex)]


class Request(Frozen):
    """Takes its keys in any letter case, and never ignores one."""

    other_spellings: ClassVar[dict[str, str]] = {}

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        known: dict[str, Any] = {}
        for key, value in data.items():
            given = str(key)[:MAX_NAME_LENGTH]
            name = cls.other_spellings.get(given.lower()) or resolve(given, cls.model_fields, "key")
            if name in known:
                raise InputError(f"{name} is given twice")
            known[name] = value
        return known
