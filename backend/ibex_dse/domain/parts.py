"""What a point has besides, if it stands for several runs: a range of seeds, or a device's calls."""

from math import fsum

from pydantic import Field

from ibex_dse.domain.algorithm import Compiler, Optimisation, Rewrite
from ibex_dse.domain.build import Build
from ibex_dse.domain.compiler_options import CompilerDefaults
from ibex_dse.domain.requests import Span
from ibex_dse.domain.scenario import Battery, Idle
from ibex_dse.domain.values import Frozen, Scalar
from ibex_dse.domain.workload import Workload


class CallInputs(Frozen):
    per_second: float
    algorithm: str
    operation: str
    implementation: str
    options: dict[str, Scalar]
    optimisation: Optimisation
    compiler: Compiler | None = "gcc"
    compiler_flags: str | None = ""
    compiler_defaults: CompilerDefaults | None = "stock"
    rewrite: Rewrite = "own"
    compressed: bool
    workload: str


class DeviceCall(CallInputs):
    """Besides its rate, the fields in which the call's own point differs from the device's."""

    workload_preset: str | None
    workload_variant: str
    data: Workload
    per_byte: bool
    seeds: Span | None


class Device(Frozen):
    calls: tuple[DeviceCall, ...]
    idle: Idle
    battery: Battery | None
    asked: dict[str, Scalar | dict[str, Scalar]]
    """What its sweep said of firmware, which each call has taken as far as it could."""


class CallReport(CallInputs):
    build: Build | None = None
    output_hex: str | None
    metrics: dict[str, int | float] = Field(description="Of one call, in the SRAM that the device needs")


class DeviceReport(Frozen):
    calls: tuple[CallReport, ...]
    idle: Idle
    battery: Battery | None

    @property
    def calls_per_second(self) -> float:
        return fsum(call.per_second for call in self.calls)


class Statistics(Frozen):
    mean: float
    median: float
    least: float
    most: float


class OverSeeds(Frozen):
    runs: int
    metrics: dict[str, Statistics] = Field(description="Of each metric that the inputs can change")
