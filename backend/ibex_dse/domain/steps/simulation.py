"""Building the simulator and the firmware, and running one on the other."""

from typing import Literal

from pydantic import Field

from ibex_dse.domain.algorithm import Optimisation, Procedure
from ibex_dse.domain.core import Hardware
from ibex_dse.domain.extension import ExtensionUse
from ibex_dse.domain.report import Verification
from ibex_dse.domain.values import Frozen, Scalar, Source
from ibex_dse.domain.workload import Workload


class VerilateSpec(Frozen):
    hardware: Hardware
    waveform: bool = False
    """A model that can write waveforms builds and runs more slowly."""


class VerilateResult(Frozen):
    """What the testbench must know of the core."""

    bus_ecc: bool
    writeback_stage: bool
    cache_ram_widths: tuple[int, ...]


class CompileSpec(Frozen):
    sources: tuple[Source, ...]
    headers: tuple[Source, ...]
    include_dirs: tuple[str, ...] = ()
    ibex_sources: tuple[str, ...] = ()
    defines: dict[str, Scalar]
    flags: tuple[str, ...]
    optimisation: Optimisation
    march: str
    mabi: str
    extensions: tuple[ExtensionUse, ...]
    procedure: Procedure


class SymbolSize(Frozen):
    name: str
    kind: Literal["code", "data"]
    bytes: int


class CompileResult(Frozen):
    code_bytes: int
    data_bytes: int
    symbols: tuple[SymbolSize, ...] = ()
    """Largest first. With padding and unnamed constants, they add up to the two sizes."""


class OwnCheck(Frozen):
    """How an uploaded algorithm that has no model of ours is checked, besides by its reference."""

    operation: str
    known_answers: Source | None


class SimulateSpec(Frozen):
    algorithm: str
    procedure: Procedure
    model: str | None
    message_from: str | None
    workload: Workload
    settings: dict[str, Scalar]
    """The core's run-time parameters."""
    timing_check: int = 0
    cycle_limit: int | None = None
    """The default grows with the workload and the wait states."""
    own_check: OwnCheck | None = None


class KatSpec(Frozen):
    call: SimulateSpec
    """With no workload, so that all workloads share one run of the file."""
    operation: str
    file: Source


class KatResult(Frozen):
    calls: int


class ReferenceResult(Frozen):
    pass


class Share(Frozen):
    """The cycles spent in one function or phase itself, without those of the ones that it calls."""

    name: str
    cycles: int
    instructions: int
    calls: int


class Profile(Frozen):
    functions: tuple[Share, ...]
    phases: tuple[Share, ...]
    """A phase of a function that was called from another phase is named `outer/inner`."""
    classes: dict[str, int]
    mnemonics: dict[str, int]
    stalls: dict[str, int]
    """Cycles in which no instruction retired, by cause."""


class TimingCheck(Frozen):
    inputs: int
    min_cycles: int
    max_cycles: int


class SimulateResult(Frozen):
    verification: Verification
    output_hex: str | None
    """None for a program that checks itself, and for a decryption that refused its tag."""
    refused: bool = False
    cycles: int
    instructions: int
    fetched_bytes: int
    loaded_bytes: int
    stored_bytes: int
    cache_read_bits: int
    cache_written_bits: int
    stack_bytes: int | None
    """None for a prebuilt program whose stack cannot be found."""
    profile: Profile
    unused_extensions: tuple[str, ...] = ()
    timing_check: TimingCheck | None = None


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
