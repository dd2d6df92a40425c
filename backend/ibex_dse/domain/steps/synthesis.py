"""What synthesis, timing and FPGA mapping take and give."""

from typing import Literal

from ibex_dse.domain.core import Hardware
from ibex_dse.domain.values import Frozen, Source

NETLIST_JSON = "netlist.json"
NETLIST_VERILOG = "netlist.v"
CRITICAL_PATH = "critical-path.txt"


class CellLibrary(Frozen):
    liberty: tuple[Source, ...]
    lef: tuple[Source, ...] = ()
    """Gives the size of cells whose Liberty area is zero."""
    cells: dict[str, str] = {}
    """The cell for a role, such as `nand2`, where it is not left to be worked out."""
    dont_use: tuple[str, ...] = ()
    """Glob patterns."""


class SynthesiseSpec(Frozen):
    hardware: Hardware
    library: CellLibrary
    clock_mhz: float | None
    """The smallest netlist that meets this clock; with None, the fastest netlist."""
    clock_gating: bool = False
    perturbation: int = 0


class Macro(Frozen):
    """A cache RAM. Its pins are the netlist's ports NAME_req, _write, _addr, _wdata and _rdata."""

    name: str
    depth: int
    width: int


class SynthesiseResult(Frozen):
    top: str
    block_area_um2: dict[str, float]
    nand2_um2: float
    cell_counts: dict[str, int]
    unsized_cells: tuple[str, ...]
    """Cell types in the netlist that neither Liberty nor LEF gives an area."""
    flip_flops: int
    latches: int
    clock_gates: int
    macros: tuple[Macro, ...]
    roles: dict[str, str]
    """The cell for each role, such as `buffer`."""
    recipe: str

    @property
    def area_um2(self) -> float:
        return sum(self.block_area_um2.values())

    @property
    def cells(self) -> int:
        return sum(self.cell_counts.values())


class TimingSpec(Frozen):
    """The netlist alone decides its timing."""


class PathStage(Frozen):
    pin: str
    cell: str | None
    """The library cell; a port has none."""
    block: str | None
    arrival_ns: float


class TimingResult(Frozen):
    shortest_period_ns: float
    critical_path: tuple[PathStage, ...]
    """The path that sets Fmax: its start, each cell's output, and its end."""

    @property
    def fmax_mhz(self) -> float:
        return 1000 / self.shortest_period_ns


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
