"""Settings that a manifest declares and a study may sweep."""

import re
from collections.abc import Mapping

from ibex_dse.domain.errors import InputError
from ibex_dse.domain.names import either, find
from ibex_dse.domain.values import Frozen, Scalar, spell

_BOOLEANS = dict.fromkeys(("true", "on", "yes", "1"), True) | dict.fromkeys(
    ("false", "off", "no", "0"), False
)


class Parameter(Frozen):
    """A switch, a choice, or a whole number within bounds: the default's type says which."""

    help: str
    default: Scalar
    choices: tuple[Scalar, ...] = ()
    min: int = 0
    max: int = 2**31 - 1

    def accept(self, name: str, value: Scalar) -> Scalar:
        """The value in this parameter's own type and spelling."""
        accepted = self._convert(spell(value).strip())
        if accepted is None:
            raise InputError(f"{name} is {self.valid_values()}, not {spell(value)[:80]!r}")
        return accepted

    def valid_values(self) -> str:
        if isinstance(self.default, bool):
            return "true or false"
        if self.choices:
            return either(map(spell, self.choices))
        return f"a whole number from {self.min} to {self.max}"

    def _convert(self, text: str) -> Scalar | None:
        if isinstance(self.default, bool):
            return _BOOLEANS.get(text.lower())
        if isinstance(self.default, str):
            return find(text, map(spell, self.choices))
        if not re.fullmatch(r"-?[0-9]{1,12}", text):
            return None
        number = int(text)
        valid = number in self.choices if self.choices else self.min <= number <= self.max
        return number if valid else None


class Requirement(Frozen):
    """A core parameter (or `extension.parameter`) that must have one of `values`."""

    parameter: str
    values: tuple[Scalar, ...]
    reason: str

    def unmet(self, settings: Mapping[str, Scalar]) -> str | None:
        if settings.get(self.parameter) in self.values:
            return None
        return f"needs {self.parameter} = {either(map(spell, self.values))}: {self.reason}"
