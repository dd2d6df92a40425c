"""Mapping a core to a cell library."""

from ibex_dse.domain.core import Hardware
from ibex_dse.domain.values import Frozen, Source
from ibex_dse.domain.wires import WireFit, WireModel


class CellLibrary(Frozen):
    liberty: tuple[Source, ...]
    lef: tuple[Source, ...] = ()
    """Gives each cell's footprint, which counts where its Liberty area is another."""
    resized: tuple[str, ...] = ()
    """Of an added technology: the cells whose footprint differs from their Liberty area."""
    doubted: tuple[str, ...] = ()
    """Of an added technology: the cells that are left out, since their Liberty area cannot be true."""
    cells: dict[str, str] = {}
    """The cell for a role, such as `nand2`, where it is not left to be worked out."""
    dont_use: tuple[str, ...] = ()
    """Glob patterns."""
    wires: WireModel | None = None
    """Fitted to layouts with this very library."""
    other_wires: tuple[WireFit, ...] = ()
    """Without a fit of its own, those that a model is scaled from."""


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
    wires: WireModel | None = None
    """What mapping took for the wires, and so what timing and energy take. Version 1 kept none."""
    method_version: int = 1

    @property
    def area_um2(self) -> float:
        return sum(self.block_area_um2.values())

    @property
    def cells(self) -> int:
        return sum(self.cell_counts.values())
