"""Runs cases while the testbench follows their secrets. hw/sim/taint.h reads the plan, and reports."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from ibex_dse.domain.steps.verilate import VerilateSpec
from ibex_dse.domain.timing_check import Kind, Secret
from ibex_dse.domain.values import Frozen
from ibex_dse.flow.simulation import harness
from ibex_dse.flow.simulation.bench import Bench, Called
from ibex_dse.flow.simulation.memory_map import INPUT, Span
from ibex_dse.flow.simulation.reference import Case

SOURCES: dict[Secret, int] = {"key": 1, "message": 2, "input": 4, "marked": 8, "randomness": 16}
"""A bit for each secret."""
THROUGH_EXTENSION = 5
"""The same bit, this many places higher, says that the secret may have come through an extension."""
CERTAIN = 0x1F
PUBLIC = 0x400
"""No secret, but differs between runs: a ciphertext that is to be decrypted, or what `dse_public` names."""
_SECRET_OF: dict[str, Secret] = {"message": "message", "randomness": "randomness"}
_LENGTH_BYTES = 4


class Site(NamedTuple):
    """What one instruction did in one run: on secrets when called from one place, or on public values."""

    pc: int
    caller: int
    kind: Kind
    sources: int
    word: int
    executions: int
    effects: int
    """A hash of its directions, addresses or latencies, in order."""
    operands: int
    """A hash of the values that it read."""
    ways: int
    """Of a branch: 1 if it fell through, plus 2 if it was taken."""
    callers: tuple[int, ...]


class _Report(Frozen):
    marked: bool
    used: int
    sites: tuple[Site, ...]


SiteKey = tuple[int, int, Kind, bool]


@dataclass(frozen=True)
class Followed:
    case: Case
    called: Called
    finished: bool
    refused: bool
    marked: bool
    """The firmware marked memory as secret."""
    used: int
    """The sources of all that the window worked on."""
    sites: dict[SiteKey, Site]

    @cached_property
    def public_course(self) -> Hashable:
        """What public values made the run do. Only runs that agree in this can be compared."""
        steered = (site for site in self.sites.values() if site.sources == PUBLIC)
        return self.refused, frozenset((site.pc, site.kind, site.effects) for site in steered)


def secrets_in(sources: int) -> tuple[Secret, ...]:
    return tuple(name for name, bit in SOURCES.items() if (sources | sources >> THROUGH_EXTENSION) & bit)


def source_of(name: str) -> int:
    """Of a secret input. A key's seed counts as the key."""
    return SOURCES[_SECRET_OF.get(name, "key")]


def follow(bench: Bench, cases: Sequence[Case], names: Sequence[str], **changes: Any) -> list[Followed]:
    """The cases have the same sizes. `names` are their secret inputs, and `changes` fields of `Options`."""
    if not cases:
        return []
    plan, report = bench.context.scratch / "taint-plan.txt", bench.context.scratch / "taint.jsonl"
    plan.write_text("".join(f"{line}\n" for line in _plan(bench, cases[0], names)))
    report.unlink(missing_ok=True)
    calls = bench.call(cases, taint_plan=plan, taint_report=report, **changes)
    # The bench may have run them more than once, to find the window.
    reports = map(_Report.model_validate_json, report.read_bytes().splitlines()[-len(cases) :])
    checks_tag = bench.spec.contract.checks and bench.spec.procedure.returns_status
    return [
        Followed(
            case,
            called,
            finished=called.run.fault is None and called.run.instructions > 0,
            refused=bool(checks_tag and called.run.returned),
            marked=found.marked,
            used=found.used,
            sites={
                (site.pc, site.caller, site.kind, site.sources & ~PUBLIC != 0): site for site in found.sites
            },
        )
        for case, called, found in zip(cases, calls, reports, strict=True)
    ]


def _plan(bench: Bench, case: Case, names: Sequence[str]) -> Iterator[str]:
    for source, span in _followed_memory(bench, case, names):
        yield f"secret {span.start} {span.size} {source}"
    hardware = bench.verilated.spec(VerilateSpec).hardware
    if hardware.parameters.get("RV32M", "").endswith("RV32MSlow"):
        yield "slow_multiplier"
    modules = [extension.module for extension in hardware.extensions]
    for extension in hardware.extensions:
        unit = modules.index(extension.module)
        if extension.size:
            yield f"device {extension.base} {extension.size} {unit}"
        wide = sum(1 << register for register in extension.registers)
        # A standard extension has no state and a fixed time, so it is followed like the core's own ALU.
        for instruction in () if extension.march else extension.instructions:
            has = " ".join(f"{name in instruction.operands:d}" for name in ("rs1", "rs2", "rd"))
            encoding = f"{instruction.mask} {instruction.match}"
            yield f"custom {encoding} {unit} {has} {wide} {instruction.replaces_state:d}"


def _followed_memory(bench: Bench, case: Case, names: Sequence[str]) -> Iterator[tuple[int, Span]]:
    """Each span with its source. A later one overrides an earlier one."""
    if bench.spec.procedure.program:
        yield SOURCES["input"], Span(INPUT.start + _LENGTH_BYTES, len(case.inputs.message))
        return
    contract, buffers = bench.spec.contract, harness.lay_out(bench.program, bench.spec, case).buffers
    for name in names:
        yield source_of(name), buffers[name]
        for part in contract.parts.get(name, ()):
            if part.role == "public":
                yield PUBLIC, Span(buffers[name].start + part.start, part.stop - part.start)
    for name in contract.inputs:
        if name in contract.made_by and name not in names:
            yield PUBLIC, buffers[name]
