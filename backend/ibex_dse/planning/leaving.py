"""What is left of a study's points when one of its sweeps is removed."""

from collections.abc import Iterable, Sequence

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.point import Point
from ibex_dse.domain.study import Study, Sweep
from ibex_dse.domain.technology import MemoryEnergy
from ibex_dse.planning.expand import expand
from ibex_dse.planning.point_set import PointSet, covers


def without_sweep(catalog: Catalog, study: Study, index: int, held: Sequence[Point]) -> list[Point | None]:
    """For each held point, what the other sweeps ask of it, or None if only that sweep has it.

    Points do not record their sweeps, so these are expanded again. The catalog may have changed since, and a
    point stays wherever that leaves a doubt.
    """
    removed, _ = _expanded(catalog, [study.sweep[index]])
    others, all_expand = _expanded(
        catalog, (each for place, each in enumerate(study.sweep) if place != index)
    )
    of_removed, of_others = PointSet(removed), PointSet(others)
    roughly_removed, roughly_others = PointSet(map(_rough, removed)), PointSet(map(_rough, others))
    roughly_held = PointSet(map(_rough, held))
    others_are_known = all_expand and all(roughly_held.find(point) for point in roughly_others.points)

    def what_is_left(point: Point) -> Point | None:
        asked = of_others.find(point)
        if asked and covers(asked, point):
            return point
        if asked:
            is_reduced = all_expand and covers(point, asked) and of_removed.find(point)
            return asked if is_reduced else point
        if of_removed.find(point):
            return None
        if roughly_others.find(_rough(point)):
            return point
        return None if others_are_known or roughly_removed.find(_rough(point)) else point

    return _once_each([what_is_left(point) for point in held], held)


def _expanded(catalog: Catalog, sweeps: Iterable[Sweep]) -> tuple[list[Point], bool]:
    """The points, and whether every sweep still expands: an upload or a library may be gone."""
    points, all_expand = PointSet(), True
    for sweep in sweeps:
        try:
            for point in expand(catalog, Study(sweep=(sweep,))).points:
                points.add(point)
        except InputError:
            all_expand = False
    return points.points, all_expand


def _rough(point: Point) -> Point:
    """Without what the catalog of the day decided: the versions of uploads, and the memory's figures."""
    memory = point.memory_energy
    if memory and memory.node_nm:
        memory = MemoryEnergy(name=memory.name, read_fj_per_bit=0, write_fj_per_bit=0, origin="")
    return point.model_copy(update={"uploads": (), "sram_um2_per_bit": None, "memory_energy": memory})


def _once_each(left: list[Point | None], held: Sequence[Point]) -> list[Point | None]:
    """Two points with other memories are one and the same once they lose their energy."""
    staying = PointSet(point for point, before in zip(left, held, strict=True) if point is before)
    for place, point in enumerate(left):
        if point is None or point is held[place]:
            continue
        if (other := staying.find(point)) and covers(other, point):
            left[place] = None
        else:
            staying.add(point)
    return left
