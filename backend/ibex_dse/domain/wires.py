"""What stands in for wires and the clock tree until a netlist is laid out."""

from typing import Annotated

from pydantic import Field

from ibex_dse.domain.values import Frozen

Amount = Annotated[float, Field(ge=0)]


class Branch(Frozen):
    """A clock net: the one from the port, or one behind a clock gate."""

    registers: int
    gates: int
    """Its sinks that pass the clock on."""
    is_root: bool


class Line(Frozen):
    """A quantity that grows with the sinks of a branch."""

    per_branch: Amount
    per_register: Amount
    per_gate: Amount = 0
    """Gates lie far apart, and the registers beside them must wait for the branches behind them."""
    at_root: Amount = 0

    def at(self, branch: Branch) -> float:
        sinks = self.per_register * branch.registers + self.per_gate * branch.gates
        return self.per_branch + sinks + (self.at_root if branch.is_root else 0)

    def times(self, factor: float) -> "Line":
        return Line(**{name: factor * amount for name, amount in self})


class ClockTreeModel(Frozen):
    buffer: str | None
    """The cell that the tree is made of. With None, one is chosen for the load."""
    buffers: Line
    wire_ff: Line


class WireModel(Frozen):
    origin: str
    """Where the figures come from, in a phrase that fits a methods paragraph."""
    signal_ff: tuple[Amount, ...] = Field(min_length=2)
    """The wire of a net with one sink, with two, and so on. The last step repeats beyond the end."""
    clock: ClockTreeModel

    def signal_pf(self, sinks: int) -> float:
        table = (0.0, *self.signal_ff)
        beyond = max(0, sinks - len(self.signal_ff))
        return (table[sinks - beyond] + beyond * (table[-1] - table[-2])) / 1000


class WireFit(Frozen):
    """A model that was fitted to layouts of one technology."""

    technology: str
    nand2_um2: float
    """Wires grow with the cells, so this is what the fit is scaled by for another library."""
    model: WireModel
