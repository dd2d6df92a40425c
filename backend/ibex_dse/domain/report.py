"""A point as users read it: in JSON, in tables and in exports."""

from typing import ClassVar, Literal

from ibex_dse.domain.build import Build
from ibex_dse.domain.call_tree import CallNode
from ibex_dse.domain.flags import Flag
from ibex_dse.domain.measure import Measure
from ibex_dse.domain.parts import DeviceReport, OverSeeds
from ibex_dse.domain.point import PointInputs
from ibex_dse.domain.step import Status
from ibex_dse.domain.steps.simulate import Verification
from ibex_dse.domain.steps.timing import PathStage
from ibex_dse.domain.timing_check import TimingEvidence
from ibex_dse.domain.workload import Fill

Method = Literal["synthesis-estimate", "routed"]


class PointReport(PointInputs):
    only_with: ClassVar[dict[str, Measure]] = PointInputs.only_with | {"method_version": "area"}

    status: Status
    error: str | None
    label: str
    """The core with its extensions and overrides, such as `small+zbkb RegFile=latch`."""
    ad_bytes: int
    message_bytes: int
    key_bytes: int
    nonce_bytes: int
    tweak_bytes: int
    tag_bytes: int
    output_bytes: int
    rounds: int
    context_bytes: int = 0
    fill: Fill
    seed: int | None
    """None for a range of seeds, and for a device."""
    method: Method | None
    """How area, timing and energy were found; null for a point that has only cycles. It is
    `routed` only once the layout has been finished and checked."""
    method_version: int | None = 1
    """Of our methods for area, timing and energy. Figures of two versions are not comparable."""
    wires: str | None = None
    """Where the estimate of wires and clock tree comes from."""
    sram_grown: bool = False
    """The default SRAM was too small for the firmware, and `sram_kib` is the size that holds it."""
    build: Build | None = None
    """Null for a device, whose calls each have one, for a prebuilt program, and in earlier results."""
    verification: Verification | None
    output_hex: str | None
    metrics: dict[str, int | float | None]
    estimates: dict[str, int | float] = {}
    """For a routed point, what synthesis gave for each metric that the layout has replaced."""
    missing: dict[str, str]
    """The reason for each metric that is null."""
    flags: tuple[Flag, ...]
    breakdowns: dict[str, dict[str, float]]
    """Parts that add up to a metric, such as `area_kge` by block."""
    spread: dict[str, tuple[float, float]] = {}
    """The lowest and highest value of each metric that stands for repeated syntheses, or several seeds."""
    over_seeds: OverSeeds | None = None
    device: DeviceReport | None = None
    """For a design in a scenario."""
    noise: dict[str, float] = {}
    """In place of a metric's usual `noise`, where this core has more."""
    critical_path: tuple[PathStage, ...] = ()
    call_tree: tuple[CallNode, ...] = ()
    """Each node is followed by its callees, the costliest first."""
    timing_evidence: TimingEvidence | None = None
    """What the timing check found, if the point has one that followed its secrets."""
    tools: dict[str, str]
