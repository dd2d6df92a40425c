"""What stands in for wires and the clock tree until a netlist is laid out."""

from typing import Annotated

from pydantic import Field

from ibex_dse.domain.values import Frozen

Amount = Annotated[float, Field(ge=0)]


class Line(Frozen):
    """A quantity that grows with the sinks of a net."""

    per_net: Amount
    per_sink: Amount

    def at(self, sinks: float) -> float:
        return self.per_net + self.per_sink * sinks if sinks else 0.0

    def times(self, factor: float) -> "Line":
        return Line(per_net=self.per_net * factor, per_sink=self.per_sink * factor)


class ClockTreeModel(Frozen):
    """For each clock net: the root, and the branch behind each clock gate."""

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
