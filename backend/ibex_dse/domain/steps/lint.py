"""Judging a core's uploaded extensions, before any tool builds them."""

from ibex_dse.domain.core import Hardware
from ibex_dse.domain.values import Frozen


class LintSpec(Frozen):
    hardware: Hardware
    """The whole core, since macros and names reach from one file to the next."""
    uploads: tuple[str, ...]
    """Which of its extensions to judge."""


class LintResult(Frozen):
    warnings: tuple[str, ...]
    switched_off: tuple[str, ...]
    """Mnemonics that their module does not accept with these parameters."""
