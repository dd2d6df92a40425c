"""One fully resolved design point. Stored as it is, and enough to read its steps' results."""

from typing import Literal

from ibex_dse.domain.algorithm import Optimisation
from ibex_dse.domain.core import Core
from ibex_dse.domain.technology import MemoryEnergy
from ibex_dse.domain.values import Frozen, Scalar
from ibex_dse.domain.workload import Workload

Measure = Literal["cycles", "area", "energy", "layout"]
Strategy = Literal["area", "speed"]
Effort = Literal["global", "detailed"]
"""How far the wires are routed."""


class Point(Frozen):
    core: Core
    algorithm: str
    implementation: str
    options: dict[str, Scalar] = {}
    optimisation: Optimisation
    compressed: bool
    operation: str
    per_byte: bool = True
    workload_label: str
    workload: Workload
    timing_check: int = 0
    """How many further seeded inputs are run to see whether the cycles vary."""
    technology: str
    clock_mhz: float
    strategy: Strategy = "area"
    clock_gating: bool = False
    repeats: int = 1
    """How many perturbed syntheses show the noise in area."""
    sram_kib: int = 16
    sram_um2_per_bit: float | None = None
    memory_energy: MemoryEnergy | None = None
    utilisation: float | None = None
    """In percent. Like the next three, it is set only if layout is measured."""
    effort: Effort | None = None
    layout_seed: int | None = None
    fmax_search: bool | None = None
    measure: tuple[Measure, ...]
    uploads: tuple[str, ...] = ()
    """The version of each upload that the names above stand for."""
    unmeasured: dict[Measure, str] = {}
    """Why each kind of measurement that is not in `measure` is absent."""
