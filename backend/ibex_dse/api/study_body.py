"""A study as a request's body: the bytes of a study file, TOML or JSON, whatever its Content-Type says."""

from typing import Annotated, Any

from fastapi import Depends, Request
from pydantic.json_schema import models_json_schema

from ibex_dse.api.context import TheCaller
from ibex_dse.domain.study import Study
from ibex_dse.domain.study_file import parse_study

_EXAMPLE = {
    "name": "Ascon with and without extensions",
    "sweep": [
        {
            "core": "small",
            "extensions": [[], ["zbkb"], ["xascon"], ["zbkb", "xascon"]],
            "algorithm": "ascon-128",
            "workload": ["zigbee", "ipv6", {"ad_bytes": 0, "message_bytes": 64}],
            "measure": ["cycles", "area", "energy"],
        }
    ],
}
_TOML_EXAMPLE = 'name = "Ascon"\n\n[[sweep]]\nalgorithm = "ascon-128"\nworkload = ["zigbee", "ipv6"]\n'

STUDY_BODY: dict[str, Any] = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {"schema": {"$ref": "#/components/schemas/StudyInput"}, "example": _EXAMPLE},
            "application/toml": {"schema": {"type": "string"}, "example": _TOML_EXAMPLE},
        },
    }
}


async def request_body(request: Request, _caller: TheCaller) -> bytes:
    return await request.body()


def _study(body: Annotated[bytes, Depends(request_body)]) -> Study:
    return parse_study(body)


TheStudy = Annotated[Study, Depends(_study)]


def add_study_schema(document: dict[str, Any]) -> dict[str, Any]:
    """A request may give less than a reply holds, so its types have names of their own."""
    _, found = models_json_schema([(Study, "validation")], ref_template="#/components/schemas/{model}Input")
    document["components"]["schemas"] |= {f"{name}Input": schema for name, schema in found["$defs"].items()}
    return document
