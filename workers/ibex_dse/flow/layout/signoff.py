"""Judges a routed design's timing, and reads what signoff.tcl wrote."""

from collections import defaultdict
from collections.abc import Mapping

from ibex_dse.domain.steps.layout import TAPS, Picture
from ibex_dse.domain.values import spell
from ibex_dse.flow.layout.outcome import OTHER_SEED, misses_timing


def fmax_mhz(metrics: Mapping[str, float]) -> float:
    return 1000 / metrics["timing__shortest_period"]


def require_timing(metrics: Mapping[str, float], clock_mhz: float) -> None:
    if (slack := 1000 / clock_mhz - metrics["timing__shortest_period"]) < 0:
        raise misses_timing(
            f"it reaches {fmax_mhz(metrics):.1f} MHz, not {spell(clock_mhz)}, with a slack of {slack:.3f} ns"
        )
    if (hold := metrics["timing__hold__ws"]) < 0:
        raise misses_timing(f"a hold time is broken by {-hold:.3f} ns", OTHER_SEED)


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
