"""A study as a user writes it. Lists multiply within a sweep; sweeps add up."""

import re
from typing import Annotated, Any, ClassVar, get_args

from pydantic import BeforeValidator, Field, StringConstraints, field_validator, model_validator

from ibex_dse.domain.algorithm import Optimisation
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.lenient import Hex, Many, NotBoolean, Request, Storable, listed, one_of
from ibex_dse.domain.point import Effort, Measure, Strategy
from ibex_dse.domain.values import Scalar
from ibex_dse.domain.workload import MAX_DATA_BYTES, Fill

MAX_POINTS = 100_000
MAX_SWEEPS = 1_000

Count = Annotated[int, Field(ge=0, le=2**31 - 1), NotBoolean]
Name = Annotated[str, StringConstraints(max_length=200), Storable]
Settings = dict[Name, Many[Scalar]]


class Span(Request):
    """Sizes from `start` to `stop`, both included: `step` apart, or each `factor` times the last."""

    other_spellings: ClassVar[dict[str, str]] = {"from": "start", "to": "stop"}

    start: Annotated[int, Field(ge=0, le=MAX_DATA_BYTES), NotBoolean]
    stop: Annotated[int, Field(ge=0, le=MAX_DATA_BYTES), NotBoolean]
    step: Annotated[int, Field(ge=1), NotBoolean] | None = None
    factor: Annotated[int, Field(ge=2), NotBoolean] | None = None

    @model_validator(mode="after")
    def _is_a_span(self) -> "Span":
        if self.stop < self.start:
            raise InputError(f"the range stops at {self.stop}, before its start at {self.start}")
        if self.factor and (self.step or not self.start):
            raise InputError("a range with a factor starts above 0 and has no step")
        return self

    def values(self) -> range | list[int]:
        if not self.factor:
            return range(self.start, self.stop + 1, self.step or 1)
        values = [self.start]
        while values[-1] * self.factor <= self.stop:
            values.append(values[-1] * self.factor)
        return values


class WorkloadRequest(Request):
    """Sizes or bytes. What is left out takes the preset's value, or else the algorithm's default."""

    preset: Name | None = None
    operation: Name | None = None
    ad_bytes: Many[Count | Span] | None = None
    message_bytes: Many[Count | Span] | None = None
    key_bytes: Many[Count | Span] | None = None
    nonce_bytes: Many[Count | Span] | None = None
    tweak_bytes: Many[Count | Span] | None = None
    tag_bytes: Many[Count | Span] | None = None
    output_bytes: Many[Count | Span] | None = None
    rounds: Many[Count | Span] | None = None
    key: Hex | None = None
    nonce: Hex | None = None
    tweak: Hex | None = None
    ad: Hex | None = None
    message: Hex | None = None
    expected: Hex | None = None
    """The point fails unless this is its output."""
    fill: Many[Annotated[Fill, one_of(get_args(Fill), "fill")]] = ("random",)
    seed: Many[Count] = (0,)


class MemoryEnergyRequest(Request):
    read_fj_per_bit: Annotated[float, Field(gt=0, le=1e9), NotBoolean]
    write_fj_per_bit: Annotated[float, Field(gt=0, le=1e9), NotBoolean]


def _extension_set(value: Any) -> Any:
    if isinstance(value, str):
        return [name for name in re.split(r"[+,\s]+", value) if name and name.lower() != "none"]
    return value


def _extension_sets(value: Any) -> Any:
    """A flat list of single names is one core that has them all."""
    items = listed(value)
    if all(isinstance(item, str) and len(_extension_set(item)) == 1 for item in items):
        return [[_extension_set(item)[0] for item in items]]
    return items


def _level(value: Any) -> Any:
    """`-O2`, `o2` and `2` are all `O2`."""
    if isinstance(value, str | int) and (match := re.fullmatch(r"-?o?(.)", str(value).strip().lower())):
        return f"O{match[1]}"
    return value


class LayoutAxes(Request):
    """They count only where layout is measured."""

    utilisation: Many[Annotated[float, Field(ge=5, le=99), NotBoolean]] | None = None
    """How full the synthesised cells make the rows, in percent. The default is the technology's."""
    effort: Many[Annotated[Effort, one_of(get_args(Effort), "effort")]] = ("global",)
    layout_seed: Many[Annotated[int, Field(ge=0, le=1_000_000), NotBoolean]] = (0,)
    fmax_search: bool = False
    """Also tighten the clock until timing fails."""

    @field_validator("utilisation", mode="before")
    @classmethod
    def _in_percent(cls, value: Any) -> Any:
        """`"60%"` is 60."""
        if value is None:
            return None
        items = [item.strip().removesuffix("%") if isinstance(item, str) else item for item in listed(value)]
        if any(re.fullmatch(r"0?\.\d+", str(item)) for item in items):
            raise InputError("the utilisation is in percent: write 60, not 0.6")
        return items


class _Axes(Request):
    other_spellings: ClassVar[dict[str, str]] = {
        "cores": "core",
        "ext": "extensions",
        "extension": "extensions",
        "parameters": "set",
        "algorithms": "algorithm",
        "impl": "implementation",
        "implementations": "implementation",
        "operations": "operation",
        "workloads": "workload",
        "optimization": "optimisation",
        "utilization": "utilisation",
        "tech": "technology",
        "technologies": "technology",
    }

    core: Many[Name] = ("small",)
    extensions: Annotated[
        Many[Annotated[tuple[Name, ...], BeforeValidator(_extension_set)]], BeforeValidator(_extension_sets)
    ] = ((),)
    set: Settings = {}
    """Core parameters, and `extension.parameter` for the cores that have that extension."""
    algorithm: Many[Name]
    implementation: Many[Name] | None = None
    """Names, or `all`. The default is the first that each core can run."""
    options: Settings = {}
    """Options, for the implementations that have them."""
    optimisation: (
        Many[Annotated[Optimisation, one_of(get_args(Optimisation), "level"), BeforeValidator(_level)]] | None
    ) = None
    compressed: Many[bool] | None = None
    operation: Many[Name] | None = None
    workload: Many[Name | WorkloadRequest] | None = None
    alignment: Many[Annotated[int, Field(ge=0, le=3), NotBoolean]] = (0,)
    timing_check: Annotated[int, Field(ge=0, le=64)] = 0
    """How many further seeded inputs to run, to see whether the cycles vary; `true` is 8."""
    technology: Many[Name] | None = None
    clock_mhz: Many[Annotated[float, Field(ge=0.001, le=10_000), NotBoolean]] | None = None
    strategy: Many[Annotated[Strategy, one_of(get_args(Strategy), "strategy")]] = ("area",)
    clock_gating: Many[bool] = (False,)
    repeats: Annotated[int, Field(ge=1, le=16), NotBoolean] = 1
    sram_kib: Many[Annotated[int, Field(ge=1, le=1024), NotBoolean]] = (16,)
    memory_energy: Many[Name | MemoryEnergyRequest] | None = None
    measure: Many[Annotated[Measure, one_of(get_args(Measure), "measurement")]] | None = None

    @field_validator("set", "options", mode="before")
    @classmethod
    def _dotted_keys(cls, value: Any) -> Any:
        """TOML reads the unquoted key `zbkb.rotate_cycles` as a table."""
        if not isinstance(value, dict):
            return value
        flat: dict[str, Any] = {}
        for key, item in value.items():
            flat |= {f"{key}.{k}": v for k, v in item.items()} if isinstance(item, dict) else {key: item}
        return flat

    @field_validator("measure", mode="before")
    @classmethod
    def _comma_separated(cls, value: Any) -> Any:
        return re.findall(r"[^,\s]+", value) if isinstance(value, str) else value

    @field_validator("timing_check", mode="before")
    @classmethod
    def _switched_on(cls, value: Any) -> Any:
        return 8 if value is True else value


class Sweep(LayoutAxes, _Axes):
    """Every combination of these axes. An axis that is left out takes its default."""

    other_spellings: ClassVar[dict[str, str]] = _Axes.other_spellings


class Study(Request):
    other_spellings: ClassVar[dict[str, str]] = {"sweeps": "sweep", "description": "notes"}

    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200), Storable] = (
        "Untitled study"
    )
    notes: Annotated[str, StringConstraints(max_length=20_000), Storable] = ""
    paper: Name | None = None
    """The paper whose tables the results fill; see `ibex-dse reproduce`."""
    sweep: Many[Sweep]

    def on_technology(self, name: str) -> "Study":
        """With `name` for every sweep that names no technology."""
        sweeps = (each.model_copy(update={"technology": each.technology or (name,)}) for each in self.sweep)
        return self.model_copy(update={"sweep": tuple(sweeps)})

    @field_validator("sweep", mode="before")
    @classmethod
    def _not_too_many(cls, value: Any) -> Any:
        if isinstance(value, list) and len(value) > MAX_SWEEPS:
            raise InputError(f"{len(value):,} sweeps are more than the limit of {MAX_SWEEPS:,}")
        return value
