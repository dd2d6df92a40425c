"""Pricing a call's activity with a cell library, at a clock."""

from ibex_dse.domain.values import Frozen, Source

SAIF_FILE = "activity.saif.gz"
"""In the energy step's folder, since its times depend on the clock."""


class EnergySpec(Frozen):
    liberty: tuple[Source, ...]
    """The corner that gives power."""
    clock_mhz: float


class EnergyParts(Frozen):
    internal_nj: float
    pins_nj: float
    """Switching energy of the pins that nets drive."""
    wires_nj: float
    """Switching energy of the wires."""
    leakage_nj: float
    glitch_nj: float = 0
    """The part of the first three that glitches cause."""

    @property
    def total_nj(self) -> float:
        return self.internal_nj + self.pins_nj + self.wires_nj + self.leakage_nj


class PowerTrace(Frozen):
    """Core power through the call. The last bin may be shorter than the others."""

    bin_cycles: int
    power_mw: tuple[float, ...]
    glitch_mw: tuple[float, ...] = ()
    """The part of it that glitches cause. Empty without delays."""


class Sampling(Frozen):
    cycles: int
    """Those that were timed."""
    error_nj: float
    """The half-width of the 95% interval."""


class EnergyResult(Frozen):
    """`blocks` and `clock_tree` add up to the core's energy."""

    cycles: int
    toggles: int
    """Of all nets together."""
    voltage_v: float
    blocks: dict[str, EnergyParts]
    clock_tree: EnergyParts
    clock_buffer: str | None
    clock_buffers: int
    """The cell that the estimated clock tree is made of, and how many it takes."""
    sampling: Sampling | None = None
    """None without delays."""
    trace: PowerTrace

    @property
    def total_nj(self) -> float:
        return self.clock_tree.total_nj + sum(block.total_nj for block in self.blocks.values())

    @property
    def glitch_nj(self) -> float:
        return self.clock_tree.glitch_nj + sum(block.glitch_nj for block in self.blocks.values())
