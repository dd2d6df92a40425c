"""A cell library, unpacked for the tools."""

from dataclasses import dataclass

from ibex_dse.cells.areas import Sized, check_areas
from ibex_dse.cells.lef import cell_areas
from ibex_dse.cells.liberty import LibertyError, Library, read_library, read_text
from ibex_dse.cells.roles import RoleError, Roles, infer_roles, is_usable
from ibex_dse.cells.wires import model_without_a_fit
from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.synthesise import CellLibrary
from ibex_dse.domain.wires import WireModel
from ibex_dse.flow.step import Context
from ibex_dse.flow.synthesis.netlist import Netlist


@dataclass(frozen=True)
class Cells:
    library: Library
    roles: Roles
    areas_um2: dict[str, float]
    files: tuple[str, ...]
    """Plain Liberty files in the scratch folder."""
    forbidden: tuple[str, ...]
    """Cells that the tools would use unless told not to."""
    wires: WireModel

    @property
    def pin_load_pf(self) -> float:
        """The load of one NAND input."""
        return self.library.cells[self.roles.nand2.cell].inputs[0].capacitance_pf

    def count(self, storage: str, netlist: Netlist) -> int:
        """The flip-flops or the latches of a netlist, other than those inside clock-gate cells."""
        kinds = {
            name
            for name, cell in self.library.cells.items()
            if not cell.clock_gate and any(store.kind == storage for store in cell.storage)
        }
        return sum(cell.type in kinds for cell in netlist.cells)


def _unpack(spec: CellLibrary, context: Context) -> tuple[str, ...]:
    """Plain copies in the scratch folder, by names that need no quoting."""
    files = tuple(f"cells{index}.lib" for index in range(len(spec.liberty)))
    for source, file in zip(spec.liberty, files, strict=True):
        (context.scratch / file).write_text(read_text(context.path(source)))
    return files


def load_cells(spec: CellLibrary, context: Context) -> Cells:
    footprints: dict[str, float] = {}
    for source in spec.lef:
        footprints |= cell_areas(read_text(context.path(source)))
    try:
        as_stated = read_library(map(context.path, spec.liberty))
        sized = check_areas(as_stated, footprints)
        library = sized.library
        roles = infer_roles(library, _chosen_roles(spec, as_stated, sized), spec.dont_use)
    except (LibertyError, RoleError) as error:
        raise StepError(str(error)) from None
    # The mapper would take logic with no known area for free.
    forbidden = tuple(
        name
        for name, cell in library.cells.items()
        if not cell.dont_use and not (is_usable(cell, spec.dont_use) and (cell.area or cell.storage))
    )
    areas = {name: cell.area for name, cell in library.cells.items()}
    wires = spec.wires or model_without_a_fit(library, areas[roles.nand2.cell], spec.other_wires)
    return Cells(library, roles, areas, _unpack(spec, context), forbidden, wires)


def _chosen_roles(spec: CellLibrary, as_stated: Library, sized: Sized) -> dict[str, str]:
    """A technology that was stored before areas were checked names cells that only seemed the smallest."""
    if (spec.resized, spec.doubted) == (sized.resized, sized.doubted):
        return spec.cells
    return {
        role: cell
        for role, cell in spec.cells.items()
        if cell != infer_roles(as_stated, _without(spec.cells, role), spec.dont_use).names().get(role)
    }


def _without(cells: dict[str, str], role: str) -> dict[str, str]:
    return {other: cell for other, cell in cells.items() if other != role}
