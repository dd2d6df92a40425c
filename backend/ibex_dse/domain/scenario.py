"""A device as a study describes it: its calls with their rates, how its core idles, and its battery."""

from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import BeforeValidator, Field

from ibex_dse.domain.algorithm import Compiler, Optimisation, Rewrite
from ibex_dse.domain.compiler_options import CompilerDefaults, as_option_set
from ibex_dse.domain.lenient import Many, Name, NotBoolean, Request, one_of
from ibex_dse.domain.requests import Assignments, WorkloadRequest, as_level

Idle = Literal["wfi", "clock-stopped"]

MAX_CALLS = 32
_JOULES_PER_MILLIWATT_HOUR = 3.6

Amount = Annotated[float, Field(ge=1e-12, le=1e12), NotBoolean]


class Battery(Request):
    mah: Amount
    volts: Amount

    @property
    def joules(self) -> float:
        return self.mah * self.volts * _JOULES_PER_MILLIWATT_HOUR


class CallRequest(Request):
    """One job that the device does again and again. Firmware that it does not name is left to the sweeps."""

    other_spellings: ClassVar[dict[str, str]] = {"impl": "implementation", "optimization": "optimisation"}

    algorithm: Name
    operation: Name | None = None
    workload: Name | WorkloadRequest | None = None
    per_second: Amount
    implementation: Name | None = None
    options: Assignments = {}
    optimisation: Annotated[Optimisation, BeforeValidator(as_level)] | None = None
    compiler: Annotated[Compiler, one_of(get_args(Compiler), "compiler")] | None = None
    flags: Annotated[Name, BeforeValidator(as_option_set)] | None = None
    compiler_defaults: CompilerDefaults | None = None
    rewrite: Annotated[Rewrite, one_of(get_args(Rewrite), "rewrite")] | None = None
    compressed: bool | None = None

    def as_axes(self) -> dict[str, Any]:
        """What it states, as a sweep holds that."""
        stated = self.model_dump(exclude={"per_second", "options"}, exclude_defaults=True)
        return {name: (getattr(self, name),) for name in stated}


class Scenario(Request):
    other_spellings: ClassVar[dict[str, str]] = {"call": "calls"}

    calls: Annotated[Many[CallRequest], Field(max_length=MAX_CALLS)]
    idle: Annotated[Idle, one_of(get_args(Idle), "idle state")] = "wfi"
    battery: Battery | None = None
