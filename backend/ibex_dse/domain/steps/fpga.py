"""Mapping a core to an FPGA family."""

from typing import Literal

from ibex_dse.domain.core import Hardware
from ibex_dse.domain.values import Frozen


class FpgaSpec(Frozen):
    hardware: Hardware
    family: Literal["xc7"]


class FpgaResult(Frozen):
    logic_luts: int
    memory_luts: int
    flip_flops: int
    """Latches included: they take a flip-flop's place."""
    dsps: int
    block_rams: float
    """In 36 Kibit tiles; an 18 Kibit RAM is half of one."""
    cell_counts: dict[str, int]
    method_version: int = 1
