"""Many points in little memory."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import overload

from ibex_dse.domain.point import Point

# Raw streams with a small window, since setting up a larger one takes longer than packing a point.
_WINDOW = -12


class PointList(Sequence[Point]):
    """A `Point` takes 5 KB. Here each is its JSON, packed against the first one's, in about a fiftieth."""

    def __init__(self, points: Iterable[Point] = ()) -> None:
        self._first = b""
        self._packed: list[bytes] = []
        for point in points:
            self.append(point)

    def __len__(self) -> int:
        return len(self._packed)

    @overload
    def __getitem__(self, place: int) -> Point: ...
    @overload
    def __getitem__(self, place: slice) -> "PointList": ...
    def __getitem__(self, place: int | slice) -> "Point | PointList":
        if isinstance(place, slice):
            return self.at(range(len(self))[place])
        return Point.model_validate_json(self.as_json(place))

    def __iter__(self) -> Iterator[Point]:
        return (self[place] for place in range(len(self)))

    def __setitem__(self, place: int, point: Point) -> None:
        self._packed[place] = self._pack(point)

    def append(self, point: Point) -> None:
        self._packed.append(self._pack(point))

    def at(self, places: Iterable[int]) -> "PointList":
        chosen = PointList()
        chosen._first, chosen._packed = self._first, [self._packed[place] for place in places]
        return chosen

    def as_json(self, place: int) -> str:
        return zlib.decompressobj(_WINDOW, self._first).decompress(self._packed[place]).decode()

    def _pack(self, point: Point) -> bytes:
        text = point.model_dump_json().encode()
        self._first = self._first or text
        packer = zlib.compressobj(1, wbits=_WINDOW, memLevel=4, zdict=self._first)
        return packer.compress(text) + packer.flush()
