"""Running one call on the RTL, and checking it."""

from typing import Literal

from ibex_dse.domain.algorithm import Procedure
from ibex_dse.domain.call_tree import CallNode
from ibex_dse.domain.contract import Contract
from ibex_dse.domain.steps.compile import SymbolSize
from ibex_dse.domain.timing_check import TimingEvidence
from ibex_dse.domain.values import Frozen, Scalar, Source
from ibex_dse.domain.workload import Workload

Verification = Literal["model", "known-answer", "self-checked", "unverified"]


class OwnCheck(Frozen):
    """How an uploaded algorithm that has no model of ours is checked, besides by its reference."""

    operation: str
    known_answers: Source | None
    only_itself: bool = False
    """Its reference is its own code."""


class SimulateSpec(Frozen):
    algorithm: str
    procedure: Procedure
    model: str | None
    contract: Contract
    workload: Workload
    settings: dict[str, Scalar]
    """The core's run-time parameters."""
    timing_check: int = 0
    cycle_limit: int | None = None
    """The default grows with the workload and the wait states."""
    own_check: OwnCheck | None = None
    uploaded: bool = False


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
    inclusive: dict[str, int] = {}
    """Each function's cycles with those of the ones that it calls."""
    call_tree: tuple[CallNode, ...] = ()


class TimingCheck(Frozen):
    """In stored results only: the cycles of random inputs, with no secret followed."""

    inputs: int
    min_cycles: int
    max_cycles: int


class SimulateResult(Frozen):
    verification: Verification
    output_hex: str | None
    """None for a program that checks itself, and for a call that refused its tag or signature."""
    refused: bool = False
    proof: str = "tag"
    """What such a call refuses."""
    deterministic: bool = False
    """The operation takes randomness, and this code draws none."""
    cycles: int
    instructions: int
    fetched_bytes: int
    loaded_bytes: int
    stored_bytes: int
    cache_read_bits: int
    cache_written_bits: int
    stack_bytes: int | None
    """None for a prebuilt program whose stack cannot be found."""
    heap_bytes: int | None = None
    """None in a stored result that did not count it, and for a prebuilt program without symbols."""
    setup_cycles: int | None = None
    """None in a stored result that did not count it, and for a prebuilt program."""
    further_symbols: tuple[SymbolSize, ...] = ()
    """Code and data that the call used, although nothing that it reaches names them."""
    regions: int = 0
    """How many of its own a program marked."""
    discarded_cycles: int = 0
    """Of regions that the program threw away, by writing to mcycle."""
    missing_counters: tuple[int, ...] = ()
    """The numbers of the event counters that the program read, and the core lacks."""
    left_to_compiler: bool = False
    """It is an upload that names no extension, so it uses only what its compiler chose."""
    buffer_bytes: int = 0
    """The call's inputs and output, and its state if it takes one."""
    profile: Profile
    unused_extensions: tuple[str, ...] = ()
    timing_check: TimingCheck | None = None
    timing: TimingEvidence | None = None
