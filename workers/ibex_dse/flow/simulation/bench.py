"""One firmware build on one simulator: makes its call with any inputs, and judges what comes back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ibex_dse.domain.steps.simulation import SimulateSpec
from ibex_dse.flow.simulation import faults, harness, reference
from ibex_dse.flow.simulation.listing import LISTING, read_listing
from ibex_dse.flow.simulation.memory_map import STACK
from ibex_dse.flow.simulation.outcome import Run
from ibex_dse.flow.simulation.program import ELF, Program, read_program
from ibex_dse.flow.simulation.reference import Case
from ibex_dse.flow.simulation.testbench import Options, run_jobs
from ibex_dse.flow.step import Built, Context

# Several times what the slowest firmware needs on the slowest core, and a few seconds to reach.
_BASE_CYCLES, _CYCLES_PER_BYTE, _CYCLES_PER_ROUND = 20_000_000, 20_000, 4_000_000
_SHOWN_BYTES = 16


@dataclass(frozen=True)
class Called:
    run: Run
    problem: str | None
    """Why the call cannot be trusted: a fault, or an answer that is not the expected one."""

    @property
    def output(self) -> bytes:
        return self.run.memory[0]


@dataclass(frozen=True)
class Bench:
    context: Context
    verilated: Built
    compiled: Built
    spec: SimulateSpec

    @cached_property
    def program(self) -> Program:
        return read_program(self.compiled.folder / ELF)

    @cached_property
    def listing(self) -> dict[int, str]:
        return read_listing(self.compiled.folder / LISTING)

    def case(self, seed_offset: int = 0) -> Case:
        """The point's own inputs, or with an offset others of the same sizes."""
        workload = reference.reseeded(self.spec.workload, seed_offset) if seed_offset else self.spec.workload
        return reference.make_case(self.spec, reference.make_inputs(self.spec, workload))

    def call(self, cases: Sequence[Case], **changes: Any) -> list[Called]:
        """All cases run in one process. `changes` are fields of `Options`."""
        spec = self.spec
        layouts = [
            harness.lay_out(self.program, spec.procedure, case, spec.workload.alignment, spec.settings)
            for case in cases
        ]
        wait_states = int(spec.settings.get("WaitStates", 0))
        options = Options(
            cycle_limit=spec.cycle_limit or max(map(_ample_cycles, cases), default=1) * (1 + wait_states),
            window="regions" if spec.procedure.region else "call",
            call_site=self.program.addresses[harness.CALL_SITE],
            call_target=self.program.addresses[spec.procedure.window] if spec.procedure.window else None,
            stack=STACK,
            wait_states=wait_states,
        )
        jobs = (layout.job for layout in layouts)
        runs = run_jobs(self.context, self.verilated, self.program, replace(options, **changes), jobs)
        return [
            Called(run, self._problem(run, case, layout))
            for run, case, layout in zip(runs, cases, layouts, strict=True)
        ]

    def _problem(self, run: Run, case: Case, layout: harness.Layout) -> str | None:
        if run.fault:
            return faults.describe(run, self.program, self.listing, layout.buffers)
        procedure = self.spec.procedure
        function = procedure.call.function
        if procedure.window and not run.windows:
            return f"{function} never called {procedure.window}, which is what this operation measures"
        if self.spec.model and not run.call_returned:
            return f"the program halted at pc {self.program.locate(run.last_pc)} before {function} returned"
        if not run.instructions:
            return f"{function} marked no region to measure" if procedure.region else f"{function} never ran"
        wrong = _wrong_answer(run, case, procedure.returns_status, checks_itself=self.spec.model is None)
        return wrong and f"{wrong}; {function} ended at pc {self.program.locate(run.last_pc)}"


def _ample_cycles(case: Case) -> int:
    inputs = case.inputs
    size = len(inputs.ad) + len(inputs.message) + inputs.output_bytes
    return _BASE_CYCLES + _CYCLES_PER_BYTE * size + _CYCLES_PER_ROUND * inputs.rounds


def _wrong_answer(run: Run, case: Case, returns_status: bool, *, checks_itself: bool) -> str | None:
    refused = returns_status and run.returned != 0
    if case.expected is None:
        return None if refused else "wrong output: a forged tag was accepted"
    if refused:
        status = int.from_bytes(run.returned.to_bytes(4), signed=True)
        what = "the program's own check failed" if checks_itself else "a valid tag was refused"
        return f"wrong output: {what} (status {status})"
    output, expected = run.memory[0], case.expected
    if output == expected:
        return None
    first = next(index for index, pair in enumerate(zip(output, expected, strict=True)) if pair[0] != pair[1])
    shown = slice(first, first + _SHOWN_BYTES)
    return (
        f"wrong output from byte {first} of {len(expected)}: "
        f"got {output[shown].hex()}, and the reference model gives {expected[shown].hex()}"
    )
