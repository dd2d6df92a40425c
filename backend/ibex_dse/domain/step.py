"""One cached tool run: what identifies it, and how it ended."""

from collections.abc import Mapping
from typing import Any, Literal

from ibex_dse.domain.values import Frozen

Status = Literal["queued", "running", "done", "failed", "cancelled"]

Toolchain = Mapping[str, Mapping[str, str]]
"""For each kind of step that a worker can run, the version of every tool and script that it uses."""


class Step(Frozen):
    kind: str
    key: str
    """Hashes `kind`, `spec`, `needs` and `tools`."""
    title: str
    spec: dict[str, Any]
    needs: dict[str, str] = {}
    """The keys of the steps whose results this one reads, by role."""
    tools: dict[str, str]


Plan = Mapping[str, Step]
"""The steps of one point by role, each after those that it needs."""


class Outcome(Frozen):
    status: Status
    result: dict[str, Any] | None = None
    error: str | None = None
    cached: bool = False
    seconds: float | None = None
    """How long the step took when it was built."""
