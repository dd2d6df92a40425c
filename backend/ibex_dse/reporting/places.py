"""Which points do the same job under the same conditions."""

import sys
from collections.abc import Sequence

from ibex_dse.domain.technology import DEFAULT_SRAM_KIB
from ibex_dse.reporting.inputs import Values, describe

Place = tuple[str, ...]
"""A point's values on the inputs that split points into groups."""


_FITTED = f"{DEFAULT_SRAM_KIB}+"
_FIGURES = ("memory_read_fj_per_bit", "memory_write_fj_per_bit")


def place_of(values: Values, names: Sequence[str]) -> Place:
    if values.get("sram_grown") == "true":
        values = {**values, "sram_kib": _FITTED}
    return tuple(sys.intern(values.get(name, "")) for name in names)


def settle(places: Sequence[Place], names: Sequence[str]) -> list[Place]:
    """Fills in the inputs that do not apply, such as the memory of a point that has only cycles.

    Each takes the first value that it has in a place which is otherwise the same.
    """
    optional = {index for index, name in enumerate(names) if describe(name).only_with}
    settled = _with_grown_memories(places, names)
    for index in sorted(optional):
        filled = {bool(place[index]) for place in settled}
        if len(filled) < 2:
            continue
        first: dict[Place, str] = {}
        for place in settled:
            if place[index]:
                first.setdefault(_without(place, optional), place[index])
        for position, place in enumerate(settled):
            if not place[index]:
                value = first.get(_without(place, optional), "")
                settled[position] = (*place[:index], value, *place[index + 1 :])
    return settled


def _with_grown_memories(places: Sequence[Place], names: Sequence[str]) -> list[Place]:
    """Firmware that outgrows the default SRAM pays for a larger one, but keeps its rivals."""
    if "sram_kib" not in names or all(place[names.index("sram_kib")] != _FITTED for place in places):
        return list(places)

    def joined(place: Place) -> Place:
        values = dict(zip(names, place, strict=True))
        if values["sram_kib"] in (str(DEFAULT_SRAM_KIB), _FITTED):
            values["sram_kib"] = _FITTED
            values |= dict.fromkeys(_FIGURES, "")
        return tuple(values[name] for name in names)

    return list(map(joined, places))


def _without(place: Place, indexes: set[int]) -> Place:
    return tuple(value for index, value in enumerate(place) if index not in indexes)
