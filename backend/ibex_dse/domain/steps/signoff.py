"""What a finished layout gives."""

from ibex_dse.domain.steps.timing import TimingResult
from ibex_dse.domain.values import Frozen

PICTURE = "picture.json"
LAYOUT_DEF = "layout.def.gz"
LAYOUT_SDC = "layout.sdc"

CLOCK_TREE = "clock tree"
TAPS = "taps and diodes"
"""Blocks that only a layout has."""


class LayoutResult(Frozen):
    die_area_um2: float
    block_area_um2: dict[str, float]
    cells: int
    """Fillers count neither here nor in the area."""
    utilisation: float
    """In percent of the rows, with all that repairs and the clock tree added."""
    wirelength_um: float
    timing: TimingResult
    hold_slack_ns: float
    clock_buffers: int
    clock_latency_ns: float
    congestion: float
    """In percent of the tracks of the busiest tile."""
    rule_violations: int | None
    """Only detailed routing checks the rules."""
    antenna_violations: int | None


class Picture(Frozen):
    """Lengths are whole nanometres from the die's lower left corner."""

    width: int
    height: int
    blocks: dict[str, list[tuple[int, int, int, int]]]
    """Each cell's left, bottom, width and height."""
