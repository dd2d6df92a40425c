"""Collects the steps of one point, and gives each its key."""

from collections.abc import Iterable

from ibex_dse.domain.errors import InputError
from ibex_dse.domain.given import abridge, spec_with
from ibex_dse.domain.step import Step, Toolchain
from ibex_dse.domain.values import Frozen, digest


class PlanBuilder:
    def __init__(self, toolchain: Toolchain) -> None:
        self._toolchain = toolchain
        self.steps: dict[str, Step] = {}

    def offers(self, kind: str) -> bool:
        return kind in self._toolchain

    def add(
        self, kind: str, spec: Frozen, title: str, needs: Iterable[str] = (), role: str | None = None
    ) -> Step:
        """`needs` are roles added before. The role is the kind, unless a point has several of one kind."""
        if kind not in self._toolchain:
            raise InputError(f"the tools for the {kind} step are missing: run `ibex-dse doctor` on a worker")
        plain = spec.model_dump(mode="json")
        needed = {need: self.steps[need].key for need in needs}
        tools = dict(self._toolchain[kind])
        # The key is the same whether the point has its given bytes, or their abridgements.
        key = digest([kind, spec_with(plain, abridge), needed, tools])
        step = Step.model_construct(kind=kind, key=key, title=title, spec=plain, needs=needed, tools=tools)
        self.steps[role or kind] = step
        return step
