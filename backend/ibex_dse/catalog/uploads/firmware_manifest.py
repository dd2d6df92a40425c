"""The optional `implementation.toml` of uploaded firmware."""

import re
from typing import Annotated

from pydantic import Field, ValidationError, field_validator

from ibex_dse.catalog.uploads.files import Files
from ibex_dse.domain.algorithm import Optimisation
from ibex_dse.domain.compiler_options import require_allowed
from ibex_dse.domain.complaints import input_error
from ibex_dse.domain.documents import parse_manifest
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.lenient import MAX_NAME_LENGTH, Request
from ibex_dse.domain.parameter import Parameter, Requirement
from ibex_dse.domain.requests import MAX_NAMES
from ibex_dse.domain.values import Identifier, Scalar, matching

MANIFEST = "implementation.toml"

_VALUE = re.compile(r"[\w.+-]{0,100}", re.ASCII)

_ExtensionName = Annotated[
    str, matching(r"[a-z][a-z0-9-]*", "write lower-case letters, digits and -, and start with a letter")
]


class Manifest(Request):
    name: str | None = None
    algorithm: str | None = None
    help: Annotated[str, Field(max_length=500)] = ""
    folder: str | None = None
    sources: tuple[str, ...] | None = None
    extensions: tuple[_ExtensionName, ...] = ()
    requires: tuple[Requirement, ...] = ()
    defines: dict[Identifier, Scalar] = {}
    options: dict[Identifier, Parameter] = {}
    flags: tuple[str, ...] = ()
    optimisation: Optimisation = "O2"
    compressed: bool = True
    cycle_limit: Annotated[int, Field(ge=1, le=10**11)] | None = None

    @field_validator("flags")
    @classmethod
    def _on_the_allow_list(cls, flags: tuple[str, ...]) -> tuple[str, ...]:
        require_allowed(flags)
        return flags

    @field_validator("defines")
    @classmethod
    def _plain_values(cls, defines: dict[str, Scalar]) -> dict[str, Scalar]:
        _require_plain([*defines.values()])
        return defines

    @field_validator("options")
    @classmethod
    def _plain_choices(cls, options: dict[str, Parameter]) -> dict[str, Parameter]:
        if len(options) > MAX_NAMES or any(len(name) > MAX_NAME_LENGTH for name in options):
            # Every point holds them all.
            raise InputError(f"give at most {MAX_NAMES}, with names of up to {MAX_NAME_LENGTH} characters")
        _require_plain([value for each in options.values() for value in (each.default, *each.choices)])
        return options


def _require_plain(values: list[Scalar]) -> None:
    if odd := [str(value) for value in values if not _VALUE.fullmatch(str(value))]:
        raise InputError(f"{odd[0][:80]!r} is not a number or one word: put it in a header")


def read_manifest(files: Files) -> Manifest:
    if MANIFEST not in files:
        return Manifest()
    try:
        return Manifest.model_validate(parse_manifest(files[MANIFEST]))
    except ValidationError as error:
        raise InputError(f"{MANIFEST}: {input_error(error.errors())}", "files") from None
    except ValueError as error:
        raise InputError(f"{MANIFEST}: {error}", "files") from None
