"""The module instances that a set of extensions needs."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.extension import ExtensionUse
from ibex_dse.domain.values import Scalar


@dataclass(frozen=True)
class Unit:
    """One instance. Extensions that name the same module share it, as Zkne and Zknd do."""

    extensions: tuple[ExtensionUse, ...]
    parameters: Mapping[str, str]

    @property
    def first(self) -> ExtensionUse:
        return self.extensions[0]

    @property
    def block(self) -> str:
        return "+".join(extension.name for extension in self.extensions)

    @property
    def label(self) -> str:
        """The instance's name in SystemVerilog."""
        return instance_label(self.block)

    def header(self) -> str:
        """The instantiation up to its port list."""
        values = ", ".join(f".{name}({value})" for name, value in self.parameters.items())
        return f"{self.first.module} {f'#({values}) ' if values else ''}{self.label}"


def instance_label(block: str) -> str:
    return "u_" + re.sub(r"\W", "_", block)


def units_of(extensions: Iterable[ExtensionUse]) -> list[Unit]:
    by_module: dict[str, list[ExtensionUse]] = {}
    for extension in extensions:
        by_module.setdefault(extension.module, []).append(extension)
    return [Unit(tuple(group), _parameters(group)) for group in by_module.values()]


def _parameters(group: list[ExtensionUse]) -> dict[str, str]:
    merged: dict[str, str] = {}
    for extension in group:
        for name, value in (extension.parameters | extension.constants).items():
            camel = "".join(word[:1].upper() + word[1:] for word in name.split("_"))
            # A module from another project keeps its own spelling.
            spelled = camel if extension.interface == "native" else name
            if merged.setdefault(spelled, _literal(value)) != _literal(value):
                names = " and ".join(member.name for member in group)
                raise StepError(f"{names} share the module {extension.module}, but differ in {name}")
    return merged


def _literal(value: Scalar) -> str:
    return json.dumps(value) if isinstance(value, str) else str(int(value))
