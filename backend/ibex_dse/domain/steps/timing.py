"""Timing a mapped netlist."""

from ibex_dse.domain.values import Frozen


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
