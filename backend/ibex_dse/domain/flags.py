"""Every flag that planning may raise on a point, declared once."""

from typing import Any, Literal

from pydantic import model_validator

from ibex_dse.domain.values import Frozen

Severity = Literal["error", "warning", "notice", "passed"]
"""Worst first. With an `error`, the point wins no question and lies on no front. A `warning` is a caveat on
its figures, a `notice` is worth knowing, and `passed` is a check that it passed."""

FLAGS: dict[str, tuple[str, Severity]] = {
    "timing-not-met": ("Clock not met", "error"),
    "falls-behind": ("Falls behind", "error"),
    "unverified": ("Unverified", "warning"),
    "self-checked": ("Self-checked", "warning"),
    "tag-refused": ("Refused as forged", "warning"),
    "sha3-supplied": ("On our SHA-3", "notice"),
    "deterministic": ("Draws no randomness", "notice"),
    "forgery-accepted": ("Forgery accepted", "warning"),
    "timing-leak": ("Depends on secrets", "warning"),
    "timing-varies": ("Cycles vary", "warning"),
    "counter-missing": ("Counter missing", "warning"),
    "region-nearly-empty": ("Region nearly empty", "warning"),
    "lint-warning": ("Lint warning", "warning"),
    "unsized-cells": ("Unsized cells", "warning"),
    "mixed-nodes": ("Mixed nodes", "warning"),
    "not-for-fpga": ("Not for FPGA", "warning"),
    "layout-unchecked": ("Layout unchecked", "warning"),
    "rule-violations": ("Rule violations", "warning"),
    "antenna-violations": ("Antenna violations", "warning"),
    "extension-unused": ("Unused extension", "notice"),
    "count-restarted": ("Count restarted", "notice"),
    "source-left-out": ("Source left out", "notice"),
    "rewritten": ("Rewritten", "notice"),
    "build-chosen": ("Chosen build", "notice"),
    "build-failed": ("Another build failed", "notice"),
    "compiler-restrained": ("Compiler restrained", "notice"),
    "timing-no-verdict": ("No timing verdict", "notice"),
    "timing-no-dependence": ("No dependence found", "passed"),
    # In stored results only, whose check compared cycles and followed no secret.
    "timing-constant": ("Constant cycles", "passed"),
}


class Flag(Frozen):
    """It goes wherever the point is shown."""

    code: str
    message: str
    title: str
    severity: Severity

    @model_validator(mode="before")
    @classmethod
    def _as_declared(cls, data: Any) -> Any:
        """An archive holds only the code, which decides the title and the severity."""
        if isinstance(data, dict) and str(data.get("code")) in FLAGS:
            title, severity = FLAGS[data["code"]]
            return data | {"title": title, "severity": severity}
        return data
