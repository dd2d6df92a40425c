"""Building the simulator and the firmware, and running one on the other."""

from ibex_dse.domain.algorithm import Optimisation, Procedure
from ibex_dse.domain.core import Hardware
from ibex_dse.domain.extension import ExtensionUse
from ibex_dse.domain.report import Verification
from ibex_dse.domain.values import Frozen, Scalar, Source
from ibex_dse.domain.workload import Workload


class VerilateSpec(Frozen):
    hardware: Hardware


class VerilateResult(Frozen):
    pass


class CompileSpec(Frozen):
    sources: tuple[Source, ...]
    headers: tuple[Source, ...]
    defines: dict[str, Scalar]
    flags: tuple[str, ...]
    optimisation: Optimisation
    march: str
    mabi: str
    extensions: tuple[ExtensionUse, ...]
    procedure: Procedure


class CompileResult(Frozen):
    code_bytes: int
    data_bytes: int


class SimulateSpec(Frozen):
    algorithm: str
    procedure: Procedure
    model: str | None
    message_from: str | None
    workload: Workload
    settings: dict[str, Scalar]
    """The core's run-time parameters."""
    timing_check: int


class SimulateResult(Frozen):
    verification: Verification
    output_hex: str
    cycles: int
    instructions: int
    fetched_bytes: int
    loaded_bytes: int
    stored_bytes: int
    stack_bytes: int
