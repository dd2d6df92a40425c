"""A version of an upload or of an added library, as one owner's."""

from typing import Literal

from ibex_dse.domain.values import Frozen

HoldingKind = Literal["upload", "technology"]

MACHINE = "_local"
"""Owns what was added from the command line, or without a login. No user's name starts like it."""

VERSION_DIGITS = 12


class Holding(Frozen):
    kind: HoldingKind
    owner: str
    name: str
    version: str
    """A hash of the content, so two people may hold the same one."""
    added: float
    """When its owner last added it, in seconds since 1970."""
    shared: bool = False
    pinned_only: bool = False
    """It came as a proposal, or in an archive under a name that was in use, and is never the latest."""
    record_id: int | None = None
    """Its row on a server. One of the machine's gets a row when it is first used or shared."""

    @property
    def id(self) -> str:
        return f"{self.name}@{self.version}"

    @property
    def full_name(self) -> str:
        return f"{self.owner}/{self.name}"


def split_name(text: str) -> tuple[str, str, str]:
    """The three parts of `owner/name@version`. The first and the last may be empty."""
    owner, _, rest = text.rpartition("/")
    name, _, version = rest.partition("@")
    return owner.strip().lower(), name.strip(), version.strip().lower()
