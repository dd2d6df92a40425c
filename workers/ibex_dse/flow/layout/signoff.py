"""Reads the cells' places and areas from what signoff.tcl wrote."""

from collections import defaultdict
from collections.abc import Mapping

from ibex_dse.domain.steps.signoff import TAPS, Picture


def read_picture(boxes: str, blocks: Mapping[str, str]) -> Picture:
    """A cell that is in no netlist is a tap. The largest block comes first."""
    (_, left, bottom, width, height), *cells = (line.split("\t") for line in boxes.splitlines())
    found: dict[str, list[tuple[int, int, int, int]]] = defaultdict(list)
    for name, x, y, dx, dy in cells:
        found[blocks.get(name, TAPS)].append((int(x) - int(left), int(y) - int(bottom), int(dx), int(dy)))
    ordered = sorted(found.items(), key=lambda block: -_area_um2(block[1]))
    return Picture(width=int(width), height=int(height), blocks=dict(ordered))


def block_areas_um2(picture: Picture) -> dict[str, float]:
    return {block: _area_um2(cells) for block, cells in picture.blocks.items()}


def _area_um2(cells: list[tuple[int, int, int, int]]) -> float:
    return sum(width * height for _, _, width, height in cells) / 1e6
