"""Multipart forms, read here because FastAPI would take in a whole upload before asking who sends it."""

from collections.abc import AsyncIterator, Callable
from typing import Any, TypeVar, get_origin

from fastapi import Request
from pydantic import ValidationError

from ibex_dse.api.context import TheCaller
from ibex_dse.catalog.uploads.files import MAX_FILES
from ibex_dse.domain.complaints import input_error
from ibex_dse.service.view import Form

F = TypeVar("F", bound=Form)

_MAX_FIELDS = 100
_MAX_FIELD_BYTES = 64 * 2**10


def form_of(shape: type[F]) -> Callable[[Request, TheCaller], AsyncIterator[F]]:
    """A dependency. A field left empty, as a browser sends it, counts as not given."""
    repeated = {name for name, field in shape.model_fields.items() if get_origin(field.annotation) is list}

    async def read(request: Request, caller: TheCaller) -> AsyncIterator[F]:
        caller.require_member()
        async with request.form(
            max_files=MAX_FILES, max_fields=_MAX_FIELDS, max_part_size=_MAX_FIELD_BYTES
        ) as form:
            given = {
                key: form.getlist(key) if key in repeated else form[key] for key in form if form[key] != ""
            }
            try:
                upload = shape.model_validate(given)
            except ValidationError as error:
                raise input_error(error.errors()) from None
            yield upload

    return read


def form_body(shape: type[Form]) -> dict[str, Any]:
    """The same form, for a route's `openapi_extra`."""
    content = {"multipart/form-data": {"schema": shape.model_json_schema()}}
    return {"requestBody": {"required": True, "content": content}}
