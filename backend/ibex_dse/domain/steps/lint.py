"""Judging a core's uploaded extensions, before any tool builds them."""

from ibex_dse.domain.core import Hardware
from ibex_dse.domain.extension import Encoding
from ibex_dse.domain.unit_register import UnitRegister
from ibex_dse.domain.values import Frozen, Source


class LintSpec(Frozen):
    hardware: Hardware
    uploads: tuple[str, ...]
    """Which of its extensions to judge."""
    files: dict[str, dict[str, Source]] = {}
    """For each of those, the files that its sources may include or read, by their names in the upload."""
    formulas: tuple[Encoding, ...] = ()
    """What their manifests say that their instructions compute."""


class LintResult(Frozen):
    warnings: tuple[str, ...]
    switched_off: tuple[str, ...]
    """Mnemonics that their module does not accept with these parameters."""
    registers: tuple[UnitRegister, ...] = ()
