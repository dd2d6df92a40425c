"""What is left of a study's points when one of its sweeps is removed."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.point import Point
from ibex_dse.domain.study import Study, Sweep
from ibex_dse.domain.technology import MemoryEnergy
from ibex_dse.planning.expand import expand
from ibex_dse.planning.point_list import PointList
from ibex_dse.planning.point_set import PointSet, covers


@dataclass(frozen=True)
class Left:
    """By their places among the held points. All others stay as they are."""

    gone: list[int]
    reduced: list[int]
    """The other sweeps ask less of them."""
    reduced_to: PointList


def without_sweep(
    catalog: Catalog, study: Study, index: int, held: Sequence[Point], searched: Collection[int] = ()
) -> Left:
    """Points do not record their sweeps, so these are expanded again. The catalog may have changed since,
    and a point stays wherever that leaves a doubt. The `held` points are abridged. Those at the
    places `searched` were chosen by the search, and stay as they are."""
    whole = (
        each for place, each in enumerate(study.sweep) if place != index and place >= len(study.searched)
    )
    removed, others = _Sweeps(catalog, study, [study.sweep[index]]), _Sweeps(catalog, study, whole)

    @cache
    def others_are_known() -> bool:
        roughly_held = PointSet(map(_rough, held))
        return others.all_expand and all(roughly_held.has(point) for point in others.roughly.points)

    def what_is_left(point: Point) -> Point | None:
        asked = others.exactly.find(point)
        if asked and covers(asked, point):
            return point
        if asked:
            is_reduced = others.all_expand and covers(point, asked) and removed.exactly.has(point)
            return asked if is_reduced else point
        if removed.exactly.has(point):
            return None
        if others.roughly.has(_rough(point)):
            return point
        return None if others_are_known() or removed.roughly.has(_rough(point)) else point

    left = Left([], [], PointList())
    for place, point in enumerate(held):
        if (rest := point if place in searched else what_is_left(point)) is None:
            left.gone.append(place)
        elif rest is not point:
            left.reduced.append(place)
            left.reduced_to.append(rest)
    return _once_each(left, held) if left.reduced else left


class _Sweeps:
    """The points of some sweeps, and whether all still expand: an upload or a library may be gone."""

    def __init__(self, catalog: Catalog, study: Study, sweeps: Iterable[Sweep]) -> None:
        self.exactly, self.all_expand = PointSet(), True
        for sweep in sweeps:
            try:
                for point in expand(catalog, study.of_only([sweep])).abridged:
                    self.exactly.add(point)
            except InputError:
                self.all_expand = False

    @cached_property
    def roughly(self) -> PointSet:
        return PointSet(map(_rough, self.exactly.points))


def _rough(point: Point) -> Point:
    """Without what the catalog of the day decided: versions, and the memory's figures."""
    memory = point.memory_energy
    if memory and memory.node_nm:
        memory = MemoryEnergy(name=memory.name, read_fj_per_bit=0, write_fj_per_bit=0, origin="")
    return point.model_copy(
        update={"uploads": (), "library_version": None, "sram_um2_per_bit": None, "memory_energy": memory}
    )


def _once_each(left: Left, held: Sequence[Point]) -> Left:
    """Two points with other memories are one and the same once they lose their energy."""
    changed = {*left.gone, *left.reduced}
    staying = PointSet(held[place] for place in range(len(held)) if place not in changed)
    once = Left(list(left.gone), [], PointList())
    for place, point in zip(left.reduced, left.reduced_to, strict=True):
        if (other := staying.find(point)) and covers(other, point):
            once.gone.append(place)
        else:
            staying.add(point)
            once.reduced.append(place)
            once.reduced_to.append(point)
    return once
