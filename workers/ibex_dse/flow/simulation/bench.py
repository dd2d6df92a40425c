"""One firmware build on one simulator: makes its call with any inputs, and judges what comes back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.simulate import SimulateSpec
from ibex_dse.flow.simulation import faults, harness, reference, verdict
from ibex_dse.flow.simulation.firmware import Firmware, shared_firmware
from ibex_dse.flow.simulation.memory_map import STACK, Span
from ibex_dse.flow.simulation.outcome import Run
from ibex_dse.flow.simulation.own_reference import own_case
from ibex_dse.flow.simulation.program import Program
from ibex_dse.flow.simulation.reference import Case
from ibex_dse.flow.simulation.testbench import Options, run_jobs
from ibex_dse.flow.step import Built, Context

# Several times what the slowest firmware needs on the slowest core, and a few seconds to reach.
_BASE_CYCLES, _CYCLES_PER_BYTE, _CYCLES_PER_ROUND = 20_000_000, 20_000, 4_000_000
_PROGRAM_CYCLES = 50_000_000


@dataclass(frozen=True)
class Called:
    run: Run
    problem: str | None
    """Why the call cannot be trusted: a fault, or an answer that is not the expected one."""

    output: bytes


@dataclass(frozen=True)
class Bench:
    context: Context
    verilated: Built
    compiled: Built
    spec: SimulateSpec

    @cached_property
    def firmware(self) -> Firmware:
        return shared_firmware(self.compiled.folder)

    @property
    def program(self) -> Program:
        return self.firmware.program

    @property
    def listing(self) -> Mapping[int, str]:
        return self.firmware.listing

    @property
    def stack(self) -> Span | None:
        return harness.prebuilt_stack(self.program) if self.spec.procedure.program == "elf" else STACK

    def case(self, seed_offset: int = 0) -> Case:
        """The point's own inputs, or with an offset others of the same sizes."""
        workload = reference.reseeded(self.spec.workload, seed_offset) if seed_offset else self.spec.workload
        if self.spec.own_check:
            case = own_case(self.context, self.spec.own_check, workload)
        else:
            case = reference.make_case(self.spec, reference.make_inputs(self.spec, workload))
        return case if workload.expected is None else self._expecting(case, bytes.fromhex(workload.expected))

    def _expecting(self, case: Case, expected: bytes) -> Case:
        if case.checked and case.expected != expected:
            right = (
                "refuses the tag" if case.expected is None else verdict.difference(case.expected, expected)
            )
            raise StepError(f"the expected output cannot be right: the reference {right}")
        if not self.spec.procedure.program and len(expected) != case.output_bytes:
            raise StepError(f"the output has {case.output_bytes} bytes, and the expected one {len(expected)}")
        return case if case.checked else Case(case.inputs, expected, "known-answer")

    def call(self, cases: Sequence[Case], **changes: Any) -> list[Called]:
        """All cases run in one process. `changes` are fields of `Options`."""
        spec = self.spec
        layouts = [
            harness.lay_out(self.program, spec.procedure, case, spec.workload.alignment, spec.settings)
            for case in cases
        ]
        jobs = [layout.job for layout in layouts]
        options = replace(self._options(cases), **changes)
        runs = run_jobs(self.context, self.verilated, self.program, options, jobs)
        endless = any(run.fault and run.fault.kind == "cycle-limit" for run in runs)
        if spec.procedure.program and not endless and not any(run.windows for run in runs):
            # Only running a program shows that it marks no region.
            has_main = options.call_site or options.call_target
            whole = replace(options, window="call" if has_main else "whole")
            runs = run_jobs(self.context, self.verilated, self.program, whole, jobs)
        return [self._judge(*each) for each in zip(runs, cases, layouts, strict=True)]

    def _options(self, cases: Sequence[Case]) -> Options:
        procedure, addresses = self.spec.procedure, self.program.addresses
        wait_states = int(self.spec.settings.get("WaitStates", 0))
        ample = _PROGRAM_CYCLES if procedure.program else max(map(_ample_cycles, cases), default=1)
        prebuilt = procedure.program == "elf"
        return Options(
            cycle_limit=self.spec.cycle_limit or ample * (1 + wait_states),
            window="regions" if procedure.region or procedure.program else "call",
            call_site=None if prebuilt else addresses[harness.CALL_SITE],
            call_target=addresses.get("main" if prebuilt else procedure.window or ""),
            stack=self.stack,
            wait_states=wait_states,
        )

    def _judge(self, run: Run, case: Case, layout: harness.Layout) -> Called:
        output = run.console if self.spec.procedure.program else run.memory[0]
        if run.fault:
            return Called(run, faults.describe(run, self.program, self.listing, layout.buffers), output)
        return Called(run, verdict.problem(self.spec, self.program, run, case, output), output)


def _ample_cycles(case: Case) -> int:
    inputs = case.inputs
    size = len(inputs.ad) + len(inputs.message) + inputs.output_bytes
    return _BASE_CYCLES + _CYCLES_PER_BYTE * size + _CYCLES_PER_ROUND * inputs.rounds
