"""Algorithms and their firmware, as the manifests under `firmware/algorithms` declare them."""

from typing import Any, Literal

from pydantic import Field, model_validator

from ibex_dse.domain.contract import Contract
from ibex_dse.domain.names import either
from ibex_dse.domain.parameter import Parameter, Requirement
from ibex_dse.domain.values import Frozen, Identifier, Scalar, Source
from ibex_dse.domain.workload import MAX_DATA_BYTES

Level = Literal["O0", "O1", "O2", "O3", "Os"]
Optimisation = Literal[Level, "best", "fastest", "smallest"]
"""A level, or a choice among several builds."""
Compiler = Literal["gcc", "clang"]
Rewrite = Literal["own", "all", "none"]
Keccak = Literal["xkeccak", "zbkb", "rv32i", "portable"]
"""One of our implementations of SHA-3."""
ProgramKind = Literal["source", "elf"]


class Size(Frozen):
    """The valid values of one size: a list whose first is the default, or a range."""

    choices: tuple[int, ...] = ()
    min: int = 0
    max: int = MAX_DATA_BYTES
    step: int = 1
    default: int

    @model_validator(mode="before")
    @classmethod
    def _from_list(cls, value: Any) -> Any:
        return {"choices": value, "default": value[0]} if isinstance(value, list) and value else value

    def allows(self, value: int) -> bool:
        if self.choices:
            return value in self.choices
        return self.min <= value <= self.max and value % self.step == 0

    def valid_values(self) -> str:
        if self.choices:
            return either(sorted(self.choices))
        span = f"{self.min} to {self.max}"
        return span if self.step == 1 else f"a multiple of {self.step} from {span}"


MAX_ARGUMENTS = 10


class Call(Frozen):
    function: Identifier
    arguments: tuple[Identifier, ...] = Field(default=(), max_length=MAX_ARGUMENTS)
    """Inputs and outputs, each also as NAME_bytes for its length; `tag_bytes`, `rounds` and `state`."""


class Procedure(Frozen):
    """How the harness performs an operation. Only `call` is measured."""

    call: Call
    before: tuple[Call, ...] = ()
    after: tuple[Call, ...] = ()
    returns_status: bool = False
    window: str | None = None
    """A global function that `call` calls: only its first call is measured and sized."""
    region: str | None = None
    """Set if `call` marks the measured region itself: the function that runs there, whose size counts."""
    program: ProgramKind | None = None
    """A whole program: its input is the message, its output is what it prints, and it may mark regions."""
    adapter: Literal["lwc", "pqc"] | None = None
    """The file of firmware/adapters that has `call`, for a package with another project's interface."""
    overhead_bytes: int | None = None
    """Set if the call reports the length of its output: the most by which that exceeds the message's."""

    @property
    def calls(self) -> tuple[Call, ...]:
        return (*self.before, self.call, *self.after)

    @property
    def measured(self) -> str:
        """The function whose size counts."""
        return self.window or self.region or self.call.function


class Operation(Procedure, Contract):
    help: str
    model: str | None = None
    """`module.function` in `flow.models`; none for a program, which checks itself if it returns a status."""
    sizes: dict[str, Size] = {}
    """Every size that the operation takes, the algorithm's included."""
    per_byte: bool = True
    seeds: int = 1
    """More if its time varies so much with the input that one call would mislead."""
    energy_on_request: bool = False
    """It runs so long that energy is measured only where a sweep names it."""

    @property
    def contract(self) -> Contract:
        return Contract(**{name: getattr(self, name) for name in Contract.model_fields})

    @property
    def procedure(self) -> Procedure:
        return Procedure(**{name: getattr(self, name) for name in Procedure.model_fields})


class Reference(Frozen):
    """A user's reference implementation which is built for RV32 and run under QEMU."""

    sources: tuple[Source, ...]
    headers: tuple[Source, ...]
    defines: dict[str, Scalar] = {}
    adapter: Literal["lwc", "pqc"] = "lwc"
    needs_sha3: bool = False
    is_itself: bool = False
    """It is the very code that is measured, so it can make inputs, but is no second opinion."""


class Implementation(Frozen):
    name: str
    help: str
    operations: tuple[str, ...]
    rank: int
    tuning: Literal["speed", "size", "stack", "paper", "reference"] = "speed"
    extensions: tuple[str, ...] = ()
    requires: tuple[Requirement, ...] = ()
    sources: tuple[Source, ...]
    headers: tuple[Source, ...] = ()
    """What the sources include, directly or not."""
    ibex_sources: tuple[str, ...] = ()
    """Further sources, from the Ibex package."""
    defines: dict[str, Scalar] = {}
    optimisation: Optimisation = "O2"
    stock_options: bool = False
    """It is built as its paper built it: without our options for Ibex, and our string routines."""
    compressed: bool = True
    flags: tuple[str, ...] = ()
    options: dict[str, Parameter] = {}
    include_dirs: tuple[str, ...] = ()
    """A built-in implementation has its own folder."""
    procedures: dict[str, Procedure] = {}
    """By operation, for code that has NIST's interface in place of the algorithm's own."""
    known_answers: dict[str, Source] = {}
    """By operation."""
    reference: Reference | None = None
    needs_sha3: bool = False
    """It includes a fips202.h that it lacks, and gets ours."""
    cycle_limit: int | None = None
    uploaded: bool = False
    """Other people's code: the build decides which of `sources` it needs,"""
    listed: bool = False
    """unless its manifest lists them."""
    sizes: dict[str, dict[str, int]] = {}
    """By operation: those that this code fixes, where the algorithm allows others too."""


class Algorithm(Frozen):
    name: str
    family: str
    title: str
    help: str
    kind: Literal["aead", "hash", "xof", "block", "mode", "kem", "signature", "program"]
    defines: dict[str, Scalar] = {}
    operations: dict[str, Operation]
    """The first is the default."""
    implementations: dict[str, Implementation]
    """In order of rank."""
