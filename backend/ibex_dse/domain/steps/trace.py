"""Recording the waveform and the instructions of a call."""

from pydantic import Field

from ibex_dse.domain.steps.simulate import SimulateSpec
from ibex_dse.domain.values import Frozen


class TraceSpec(Frozen):
    call: SimulateSpec
    first_cycle: int = Field(default=0, ge=0)
    cycles: int = Field(default=20_000, ge=1, le=1_000_000)
    """The stretch of the measured window that is traced."""


class TraceResult(Frozen):
    first_cycle: int
    cycles: int
    instructions: int
    fault: str | None
    """A run that fails is traced as far as it got."""
