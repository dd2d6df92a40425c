"""A cell library with its memory energy, or an FPGA family."""

from typing import Literal

from ibex_dse.domain.physical import Physical
from ibex_dse.domain.steps.synthesise import CellLibrary
from ibex_dse.domain.values import Frozen, Source

DEFAULT_SRAM_KIB = 16


class MemoryEnergy(Frozen):
    name: str
    read_fj_per_bit: float
    write_fj_per_bit: float
    leakage_mw: float | None = None
    node_nm: float | None = None
    voltage_v: float | None = None
    """Figures that were given name no node or supply, and need not include leakage."""
    origin: str
    """Where the figures come from, in a phrase that fits a methods paragraph."""
    extrapolated: bool = False
    caveat: str | None = None
    """Set when the memory is of another node or supply than the core."""


class Technology(Frozen):
    name: str
    title: str
    help: str
    kind: Literal["asic", "fpga"] = "asic"
    origin: Literal["system", "download", "added"] = "system"
    """`download` comes with `tech install`, `added` with `tech add`."""
    version: str | None = None
    """Of an added one: a hash of its files and settings."""
    installed: bool = True
    remedy: str | None = None
    """How to get it, when it is not installed."""
    advice: str | None = None
    """What to tell someone who has it as their default."""
    credit: str = ""
    clock_mhz: float
    node_nm: float | None = None
    voltage_v: float | None = None
    library: CellLibrary | None = None
    """The corner for mapping and timing."""
    power_liberty: tuple[Source, ...] = ()
    """The corner for energy, which is the same files unless another was given."""
    no_energy: str | None = None
    """Why this technology gives no energy, if it gives none."""
    memory_energy: MemoryEnergy | None = None
    """Of a 16 KiB SRAM, unless a sweep chooses another."""
    memory_energy_choices: dict[str, str] = {}
    """The names that a sweep may choose, with a line on each."""
    sram_um2_per_bit: float | None = None
    disk_bytes: int = 0
    physical: Physical | None = None
    """Without it, there is no layout."""
    extraction: Source | None = None
    """OpenRCX's rules. Without them, a layout ends at global routing."""
