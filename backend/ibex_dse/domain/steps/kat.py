"""Running an upload's known-answer file on the RTL."""

from ibex_dse.domain.steps.simulate import SimulateSpec
from ibex_dse.domain.values import Frozen, Source


class KatSpec(Frozen):
    call: SimulateSpec
    """With no workload, so that all workloads share one run of the file."""
    operation: str
    file: Source


class KatResult(Frozen):
    calls: int
