"""Runs jobs on a built simulator. hw/sim/job.cc reads the script that this writes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Literal

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.verilate import VerilateResult
from ibex_dse.flow.simulation.call_tree import code_commands
from ibex_dse.flow.simulation.memory_map import Span
from ibex_dse.flow.simulation.outcome import Run
from ibex_dse.flow.simulation.program import Program
from ibex_dse.flow.step import Built, Context

Hook = Literal["fatal", "exit", "sbrk", "start-trigger", "stop-trigger"]


@dataclass(frozen=True)
class Options:
    """What holds for every job. The fields are those of `Settings` in hw/sim/job.h."""

    cycle_limit: int
    window: Literal["call", "regions", "program", "whole"] = "whole"
    """One call; the stretches that the code marks; those, or else the call; or everything from reset."""
    call_site: int | None = None
    """The call is the one made from this address,"""
    call_target: int | None = None
    """or, if this is set, the first one to this address from then on."""
    setup_site: int | None = None
    """The calls made from this address set the program up."""
    hooks: Sequence[tuple[int, Hook]] = ()
    """Functions, by address, whose calls mean something."""
    watches: Sequence[Span] = ()
    """In order, and with no overlap."""
    wait_states: int = 0
    jitter_seed: int = 0
    """Not 0: each grant and each answer comes after a random wait, the answer's up to `wait_states`."""
    allow_traps: bool = False
    profile: bool = False
    port_trace: Path | None = None
    model_states: Path | None = None
    instruction_trace: Path | None = None
    waveform: Path | None = None
    taint_plan: Path | None = None
    taint_report: Path | None = None
    trace_skip: int = 0
    trace_cycles: int = 0


@dataclass(frozen=True)
class Job:
    """One run from reset, on a fresh core and the program's own memory image."""

    writes: Sequence[tuple[int, bytes]] = ()
    writable: Sequence[Span] = ()
    """If there are any, a store to the RAM outside these, the stack and the heap is a fault."""
    reads: Sequence[Span] = ()
    stack: Span | None = None
    """All that the stack and the heap may take."""
    first_count: int = 0
    """No trace calls a cycle measured until the count has restarted this often."""
    power_up_seed: int = 0
    power_up_only: Sequence[int] = ()
    """As `PowerUp` in hw/sim/job.h."""


def phase_names(program: Program) -> list[str]:
    """The testbench's phase n is the name at index n - 1."""
    return sorted(set(program.phases.values()))


def write_script(
    path: Path, verilated: Built, program: Program, options: Options, jobs: Iterable[Job]
) -> int:
    """Returns the number of jobs."""
    with path.open("w") as file:
        file.writelines(f"{line}\n" for line in _preamble(verilated.result(VerilateResult), program, options))
        count = 0
        for job in jobs:
            file.writelines(f"{line}\n" for line in _commands(job))
            count += 1
    return count


def run_jobs(
    context: Context, verilated: Built, program: Program, options: Options, jobs: Iterable[Job]
) -> list[Run]:
    script, results = context.scratch / "script.txt", context.scratch / "results.jsonl"
    count = write_script(script, verilated, program, options, jobs)
    finished = context.run([verilated.folder / "simulator", script.name, results.name], check=False)
    if "did not converge" in finished.output:
        raise StepError("the simulation does not settle: the design has a combinational loop")
    lines = results.read_bytes().splitlines() if results.exists() else []
    if finished.status or len(lines) != count:
        cause = finished.output.strip().splitlines()[-3:] or [f"exit status {finished.status}"]
        raise StepError("the simulator stopped: " + "\n".join(cause))
    return [Run.model_validate_json(line) for line in lines]


def _preamble(core: VerilateResult, program: Program, options: Options) -> Iterator[str]:
    yield f"bus_ecc {core.bus_ecc:d}"
    yield f"writeback_stage {core.writeback_stage:d}"
    if core.cache_ram_widths:
        yield "ram_widths " + " ".join(map(str, core.cache_ram_widths))
    for field in fields(options):
        match value := getattr(options, field.name):
            case None:
                pass
            case tuple() | list():
                yield from (f"{field.name} {first} {second}" for first, second in value)
            case int():
                yield f"{field.name} {value:d}"
            case _:
                yield f"{field.name} {value}"
    names = phase_names(program)
    yield from (f"phase {address} {names.index(name) + 1}" for address, name in program.phases.items())
    if options.profile:
        yield from code_commands(program)
    yield from (f"load {address} {data.hex()}" for address, data in program.image if data)


def _commands(job: Job) -> Iterator[str]:
    yield from (f"write {address} {data.hex()}" for address, data in job.writes if data)
    yield from (f"writable {span.start} {span.size}" for span in job.writable)
    yield from (f"read {span.start} {span.size}" for span in job.reads)
    yield "stack {} {}".format(*job.stack or (0, 0))
    yield f"first_count {job.first_count}"
    yield f"power_up {job.power_up_seed}"
    yield from (f"power_up_only {index}" for index in job.power_up_only)
    yield "run"
