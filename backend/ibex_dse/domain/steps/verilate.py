"""Building a core's simulator."""

from ibex_dse.domain.core import Hardware
from ibex_dse.domain.unit_register import UnitRegister
from ibex_dse.domain.values import Frozen


class VerilateSpec(Frozen):
    hardware: Hardware
    waveform: bool = False
    """A model that can write waveforms builds and runs more slowly."""


class VerilateResult(Frozen):
    """What the testbench must know of the core."""

    bus_ecc: bool
    writeback_stage: bool
    cache_ram_widths: tuple[int, ...]
    unit_registers: tuple[UnitRegister, ...] = ()
    """Those whose power-up value a job can set, by their index."""
