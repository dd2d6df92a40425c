"""What the service's requests and answers have in common."""

from datetime import UTC, datetime
from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field, model_validator

Item = TypeVar("Item")

# The largest integer that JavaScript holds exactly, and well within the databases' range.
MAX_INTEGER = 2**53 - 1

_MAX_KEYS = 100

Id = Annotated[int, Field(ge=0, le=MAX_INTEGER)]


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


class View(BaseModel):
    """An answer."""

    model_config = ConfigDict(
        frozen=True, json_schema_serialization_defaults_required=True, use_attribute_docstrings=True
    )


class Form(BaseModel):
    """A request. An unknown key is refused, never ignored."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _few_keys(cls, data: Any) -> Any:
        """Each unknown key would get an error of its own."""
        if isinstance(data, dict) and len(data) > _MAX_KEYS:
            raise ValueError(f"a request has at most {_MAX_KEYS} keys")
        return data


class Paging(Form):
    limit: int = Field(default=1000, ge=1, le=10_000)
    offset: int = Field(default=0, ge=0, le=MAX_INTEGER)


class Page(View, Generic[Item]):
    items: list[Item]
    total: int
    """How many there are on all pages."""
    limit: int
    offset: int
