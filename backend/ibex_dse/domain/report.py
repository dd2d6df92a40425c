"""A point as users read it: in JSON, in tables and in exports."""

from typing import Literal

from ibex_dse.domain.algorithm import Optimisation
from ibex_dse.domain.point import Effort, Strategy
from ibex_dse.domain.step import Status
from ibex_dse.domain.steps.simulate import Verification
from ibex_dse.domain.steps.timing import PathStage
from ibex_dse.domain.technology import MemoryEnergy
from ibex_dse.domain.values import Frozen, Scalar
from ibex_dse.domain.workload import Fill


class Flag(Frozen):
    """A caveat that goes wherever the point is shown."""

    code: str
    message: str


class PointReport(Frozen):
    status: Status
    error: str | None
    label: str
    """The core with its extensions and overrides, such as `small+zbkb RegFile=latch`."""
    core: str
    extensions: tuple[str, ...]
    parameters: dict[str, Scalar]
    """Only what differs from the preset."""
    algorithm: str
    implementation: str
    options: dict[str, Scalar]
    optimisation: Optimisation
    compressed: bool
    operation: str
    workload: str
    ad_bytes: int
    message_bytes: int
    key_bytes: int
    nonce_bytes: int
    tweak_bytes: int
    tag_bytes: int
    output_bytes: int
    rounds: int
    fill: Fill
    seed: int
    alignment: int
    timing_check: int
    technology: str
    clock_mhz: float
    strategy: Strategy
    clock_gating: bool
    repeats: int
    sram_kib: int
    memory_energy: MemoryEnergy | None
    utilisation: float | None = None
    effort: Effort | None = None
    layout_seed: int | None = None
    fmax_search: bool | None = None
    method: Literal["synthesis-estimate", "routed"] | None
    """How area, timing and energy were found; null for a point that has only cycles. It is
    `routed` only once the layout has been finished and checked."""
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
    """The lowest and highest value of each metric that is a mean over repeated syntheses."""
    critical_path: tuple[PathStage, ...] = ()
    uploads: tuple[str, ...] = ()
    """Each upload that the point used, as `name@version`."""
    tools: dict[str, str]
