"""The conditions at which a file's tables hold. Files that differ in them are not one corner."""

import math
import re
from dataclasses import dataclass

from ibex_dse.cells.liberty.model import Units
from ibex_dse.cells.liberty.syntax import Group, SyntaxFault, split_arguments
from ibex_dse.cells.liberty.values import number, numbers

_PROCESS_WORDS = {
    **dict.fromkeys(("tt", "typ", "typical"), "typical"),
    **dict.fromkeys(("ss", "slow"), "slow"),
    **dict.fromkeys(("ff", "fast"), "fast"),
    "sf": "slow-fast",
    "fs": "fast-slow",
}


@dataclass(frozen=True)
class _Condition:
    value: float | str
    unit: str
    file: str

    def agrees_with(self, other: "_Condition") -> bool:
        if isinstance(self.value, str) or isinstance(other.value, str):
            return self.value == other.value
        return math.isclose(self.value, other.value, rel_tol=1e-6)

    def __str__(self) -> str:
        return self.value if isinstance(self.value, str) else f"{self.value:g}{self.unit}"


class Corner:
    """What the files so far have stated. A file may leave a condition out."""

    def __init__(self) -> None:
        self._stated: dict[str, _Condition] = {}

    @property
    def voltage_v(self) -> float | None:
        supply = self._stated.get("supply")
        return float(supply.value) if supply else None

    def add(self, library: Group, units: Units, file: str) -> None:
        rails = _rails(library, units)
        conditions: dict[str, tuple[float | str | None, str]] = {
            "supply": (_supply(library, units, rails), " V"),
            **{f"voltage of {rail}": (volts, " V") for rail, volts in rails.items()},
            "temperature": (next(iter(_stated(library, "temperature")), None), " °C"),
            "process factor": (next(iter(_stated(library, "process")), None), ""),
            "process corner": (_process_corner(library), ""),
        }
        for name, (value, unit) in conditions.items():
            if value is None:
                continue
            ours = _Condition(value, unit, file)
            earlier = self._stated.setdefault(name, ours)
            if not ours.agrees_with(earlier):
                cause = f"its {name} is {ours}, and that of {earlier.file} is {earlier}"
                raise SyntaxFault(library.offset, f"{cause}; give one corner at a time")


def _default_conditions(library: Group) -> list[Group]:
    default = library.text("default_operating_conditions")
    return [part for part in library.children("operating_conditions") if part.name == default]


def _stated(library: Group, key: str, scale: float = 1.0) -> list[float]:
    """From the place that counts most to the one that counts least."""
    places = [
        *((part, key) for part in _default_conditions(library)),
        (library, f"nom_{key}"),
        *((part, key) for part in library.children("operating_conditions")),
    ]
    return [value for part, name in places if (value := number(part, name, scale)) is not None]


def _supply(library: Group, units: Units, rails: dict[str, float]) -> float | None:
    if stated := next(filter(None, _stated(library, "voltage", units.voltage_v)), None):
        return stated
    levels = {volts for volts in rails.values() if volts > 0}
    return levels.pop() if len(levels) == 1 else None


def _rails(library: Group, units: Units) -> dict[str, float]:
    rails = {}
    for key, text, offset in library.lists:
        if key == "voltage_map" and len(words := split_arguments(text)) == 2:
            rails[words[0]] = sum(numbers(key, words[1], offset, units.voltage_v))
    return rails


def _process_corner(library: Group) -> str | None:
    """Most libraries have a process factor of 1 at every corner, and tell them apart only in words."""
    conditions = _default_conditions(library) or library.children("operating_conditions")
    labels = " ".join(part.text("process_label") or part.name for part in conditions)
    found = {_PROCESS_WORDS.get(word) for word in re.findall("[a-z]+", labels.lower())} - {None}
    return found.pop() if len(found) == 1 else None
