"""Files that a browser loads. It sends their bytes, so that text is decoded in one place."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header
from pydantic import Field, ValidationError

from ibex_dse.api.study_body import request_body
from ibex_dse.domain.complaints import input_error
from ibex_dse.domain.study import Study
from ibex_dse.domain.study_file import parse_study
from ibex_dse.domain.text import decode_text
from ibex_dse.service.view import Form, View

router = APIRouter(tags=["studies"])

Body = Annotated[bytes, Depends(request_body)]

_BYTES = "application/octet-stream"
_FILE = {_BYTES: {"schema": {"type": "string", "format": "binary"}}}


class StudyText(Form):
    text: str = Field(examples=['[[sweep]]\nalgorithm = "ascon-128"\n'])


class FileText(View):
    text: str


def _taking(content: dict[str, Any]) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": content}}


@router.post(
    "/studies/parse",
    name="parse_study",
    summary="Parse Study",
    openapi_extra=_taking({"application/json": {"schema": StudyText.model_json_schema()}} | _FILE),
)
def parse_study_file(body: Body, content_type: Annotated[str, Header(include_in_schema=False)] = "") -> Study:
    """A study file, TOML or JSON, as its text or its bytes. The answer has every axis as a list."""
    if content_type.startswith(_BYTES):
        return parse_study(body)
    try:
        return parse_study(StudyText.model_validate_json(body).text)
    except ValidationError as error:
        raise input_error(error.errors()) from None


@router.post("/text", openapi_extra=_taking(_FILE))
def read_text(body: Body) -> FileText:
    """The text of a file in UTF-8, UTF-16 or Windows-1252."""
    return FileText(text=decode_text(body))
