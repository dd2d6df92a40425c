"""A core as a user chooses it, and as the tools build it."""

from typing import Literal

from ibex_dse.domain.extension import ExtensionUse
from ibex_dse.domain.parameter import Parameter, Requirement
from ibex_dse.domain.values import Frozen, Scalar, spell


class CoreParameter(Parameter):
    scope: Literal["rtl", "run"] = "rtl"
    """A `run` parameter is set by the testbench or at start-up, and needs no new build."""
    verilog: dict[str, str] = {}
    """The SystemVerilog text of each choice."""
    requires: tuple[Requirement, ...] = ()
    """What must hold for this parameter to leave its default."""
    role: Literal["design", "condition"] = "design"
    """A condition, such as the memory's wait states, is no part of the core that competes."""


class Preset(Frozen):
    help: str
    parameters: dict[str, Scalar] = {}


class Core(Frozen):
    preset: str
    extensions: tuple[str, ...] = ()
    overrides: dict[str, Scalar] = {}
    """Only what differs from the preset, or from an extension's default (`extension.parameter`)."""

    @property
    def label(self) -> str:
        changes = (f"{name}={spell(value)}" for name, value in self.overrides.items())
        return " ".join(["+".join([self.preset, *self.extensions]), *changes])


class Hardware(Frozen):
    """Everything that decides the RTL."""

    parameters: dict[str, str]
    """Ibex's parameters, as SystemVerilog text."""
    extensions: tuple[ExtensionUse, ...] = ()
    patched: bool = True
    """False builds Ibex as published, to show that the patch alone changes nothing."""
