"""A user's own firmware or extension."""

from typing import Literal

from ibex_dse.domain.algorithm import Algorithm, Implementation
from ibex_dse.domain.extension import Extension
from ibex_dse.domain.values import Frozen, Source

Kind = Literal["firmware", "extension"]


class Offer(Frozen):
    """What an upload adds to the catalog, all under the upload's name."""

    summary: str
    """What it was taken to be, and what its output is checked against."""
    extension: Extension | None = None
    algorithm: Algorithm | None = None
    """Of its own: a program, or a cipher that we have no model of."""
    implementation: Implementation | None = None
    """Of the algorithm that it claims."""


class Upload(Offer):
    id: str
    """`name@version`, where the version is a hash of the content."""
    name: str
    kind: Kind
    claims: str | None
    added: float
    """When it was last uploaded, in seconds since 1970."""
    files: dict[str, Source]
    """By path inside the upload."""
    disk_bytes: int
