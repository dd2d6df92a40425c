"""A cell library with its memory energy, or an FPGA family."""

from typing import Literal

from ibex_dse.domain.values import Frozen, Source


class MemoryEnergy(Frozen):
    name: str
    read_fj_per_bit: float
    write_fj_per_bit: float
    origin: str
    """Where the figures come from, in a phrase that fits a methods paragraph."""


class Technology(Frozen):
    name: str
    title: str
    help: str
    kind: Literal["asic", "fpga"] = "asic"
    installed: bool = True
    clock_mhz: float
    liberty: tuple[Source, ...] = ()
    no_energy: str | None = None
    """Why this technology gives no energy, if it gives none."""
