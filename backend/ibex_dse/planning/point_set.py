"""A study's points, each once. Asking for more of a point's measurements makes no second point."""

import hashlib
from collections.abc import Hashable, Iterable
from typing import Any

from ibex_dse.domain.axes import AXES
from ibex_dse.domain.point import Point
from ibex_dse.planning.devices import ASKED
from ibex_dse.planning.point_list import PointList

_EXTENTS = [name for name, axis in AXES.items() if axis.role == "extent" and name != "measure"]
_OF_ENERGY = {*(name for name, axis in AXES.items() if axis.only_with == "energy"), "sram_stated"}
_HOW_MUCH = ("measure", "unmeasured", *_EXTENTS, *_OF_ENERGY)
_NOT_THE_SUBJECT: dict[str, Any] = dict.fromkeys(_HOW_MUCH, True) | ASKED


class PointSet:
    """A layout stays a point of its own, since its figures take the place of the estimates."""

    def __init__(self, held: Iterable[Point] = ()) -> None:
        """The `held` points keep their places, even where one only repeats a part of another."""
        self.points = PointList()
        self._places: dict[bytes, dict[Hashable, int]] = {}
        for point in held:
            alike, energy = self._places.setdefault(_subject(point), {}), _energy_settings(point)
            if energy not in alike or not covers(self.points[alike[energy]], point):
                alike[energy] = len(self.points)
            self.points.append(point)

    def add(self, point: Point) -> int:
        """Returns the place of the point that now has its measurements."""
        alike, energy = self._places.setdefault(_subject(point), {}), _energy_settings(point)
        place = _fitting(alike, energy)
        if place is None:
            alike[energy] = len(self.points)
            self.points.append(point)
            return alike[energy]
        if energy is not None and energy not in alike:
            alike[energy] = alike.pop(None)
        held = self.points[place]
        if (joined := _joined(held, point)) is not held:
            self.points[place] = joined
        return place

    def find(self, point: Point) -> Point | None:
        """The same point, of which more or less may be measured."""
        place = self._place_of(point)
        return None if place is None else self.points[place]

    def has(self, point: Point) -> bool:
        return self._place_of(point) is not None

    def _place_of(self, point: Point) -> int | None:
        return _fitting(self._places.get(_subject(point), {}), _energy_settings(point))


def covers(point: Point, other: Point) -> bool:
    """Of two that differ only in how much is measured: whether `point` has all that `other` has."""
    return _joined(point, other) == point


def _subject(point: Point) -> bytes:
    return hashlib.sha256(point.model_dump_json(exclude=_NOT_THE_SUBJECT).encode()).digest()


def _energy_settings(point: Point) -> Hashable:
    if "energy" not in point.measure:
        return None
    return hashlib.sha256(point.model_dump_json(include=_OF_ENERGY).encode()).digest()


def _fitting(alike: dict[Hashable, int], energy: Hashable) -> int | None:
    """A point without energy fits any settings of it."""
    if energy is not None:
        return alike.get(energy, alike.get(None))
    return next((place for settings, place in alike.items() if settings is not None), alike.get(None))


def _joined(first: Point, second: Point) -> Point:
    fuller = second if len(second.measure) > len(first.measure) else first
    extents = {
        name: max(getattr(first, name), getattr(second, name))
        for name in _EXTENTS
        if getattr(first, name) != getattr(second, name)
    }
    return fuller.model_copy(update=extents) if extents else fuller
