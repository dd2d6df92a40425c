"""The base of every value, and how values are hashed."""

import hashlib
import json
import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict

Scalar = bool | int | str
Cell = Scalar | float | None
"""One value in a table."""


class Frozen(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", json_schema_serialization_defaults_required=True, allow_inf_nan=False
    )


class Source(Frozen):
    """A file that a step reads, pinned by content.

    `assets` is what ships with the product, `store` is what users added, and `system` paths are absolute.
    """

    root: Literal["assets", "store", "system"] = "assets"
    path: str
    sha256: str


def matching(pattern: str, rule: str) -> AfterValidator:
    """Refuses other text with `rule`, which says in words what the pattern takes."""

    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"{text[:80]!r} cannot be used: {rule}")
        return text

    return AfterValidator(check)


Identifier = Annotated[
    str, matching(r"[A-Za-z_][A-Za-z0-9_]*", "write letters, digits and _, and start with no digit")
]
"""As C and SystemVerilog take it."""


def digest(value: object) -> str:
    """SHA-256 of a value's canonical JSON, the same on every host."""
    plain = value.model_dump(mode="json") if isinstance(value, BaseModel) else value
    return hashlib.sha256(json.dumps(plain, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def spell(value: Scalar | float) -> str:
    """A value as a study file or `--set` writes it."""
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.12g}" if isinstance(value, float) else str(value)
