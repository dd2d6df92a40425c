"""Every kind of step, declared once. No step imports this, so a change here rebuilds nothing."""

from ibex_dse.domain.measure import Measure
from ibex_dse.domain.values import Frozen


class Stage(Frozen):
    kind: str
    """The name of its module in `flow.steps`."""
    title: str
    priority: int
    """Of the steps that are ready to run, the one with the lowest number starts first."""
    measure: Measure | None
    """What brings it into a point. None for what a user requests besides, such as a trace."""


# First comes what a user is waiting for, then whatever yields cycles, so that they appear early; then area,
# energy and layout. Pricing goes before the next replay, while its netlist is still in memory.
_IN_FLOW_ORDER = (
    Stage(kind="lint", title="Checks your extension's source", priority=1, measure="cycles"),
    Stage(kind="verilate", title="Builds each core's simulator", priority=4, measure="cycles"),
    Stage(kind="compile", title="Builds the firmware", priority=3, measure="cycles"),
    Stage(kind="compile_clang", title="Builds the firmware with Clang", priority=3, measure="cycles"),
    Stage(kind="choose", title="Keeps the best of several builds", priority=2, measure="cycles"),
    Stage(kind="symbols", title="Finds the code that a device's calls share", priority=2, measure="cycles"),
    Stage(kind="reference", title="Builds your reference model", priority=3, measure="cycles"),
    Stage(kind="operands", title="Tests your extension against your model", priority=1, measure="cycles"),
    Stage(kind="kat", title="Runs a known-answer file", priority=2, measure="cycles"),
    Stage(kind="simulate", title="Runs and checks each call", priority=2, measure="cycles"),
    Stage(kind="suggest", title="Finds instructions for a call", priority=1, measure=None),
    Stage(kind="synthesise", title="Maps each core to cells", priority=6, measure="area"),
    Stage(kind="timing", title="Finds Fmax and slack", priority=2, measure="area"),
    Stage(kind="fpga", title="Maps each core to an FPGA", priority=6, measure="area"),
    Stage(kind="floorplan", title="Sizes the die", priority=9, measure="layout"),
    Stage(kind="power_grid", title="Adds taps and power", priority=9, measure="layout"),
    Stage(kind="place", title="Places cells and ports", priority=9, measure="layout"),
    Stage(kind="repair", title="Repairs timing", priority=9, measure="layout"),
    Stage(kind="clock_tree", title="Builds the clock tree", priority=9, measure="layout"),
    Stage(kind="global_route", title="Routes through tiles", priority=9, measure="layout"),
    Stage(kind="detailed_route", title="Lays every wire", priority=9, measure="layout"),
    Stage(kind="extract", title="Extracts the wires", priority=9, measure="layout"),
    Stage(kind="signoff", title="Times the layout", priority=9, measure="layout"),
    Stage(kind="fmax_search", title="Tightens the clock", priority=9, measure="layout"),
    Stage(kind="gatesim", title="Builds the gate-level engine", priority=5, measure="energy"),
    Stage(kind="activity", title="Replays each call on the netlist", priority=8, measure="energy"),
    Stage(kind="energy", title="Prices each call's toggles", priority=7, measure="energy"),
    Stage(kind="trace", title="Records a waveform", priority=1, measure=None),
)

STAGES: dict[str, Stage] = {stage.kind: stage for stage in _IN_FLOW_ORDER}

LAYOUT_KINDS = tuple(stage.kind for stage in _IN_FLOW_ORDER if stage.measure == "layout")

_PLACES = {kind: place for place, kind in enumerate(STAGES)}
_AFTER_ALL = 1 + max(stage.priority for stage in _IN_FLOW_ORDER)


def flow_order(kind: str) -> int:
    """A sort key. A stored step may be of a kind that is no longer declared, and then comes last."""
    return _PLACES.get(kind, len(_PLACES))


def priority(kind: str) -> int:
    """A sort key, in which a kind that is not declared comes last."""
    return STAGES[kind].priority if kind in STAGES else _AFTER_ALL
