"""One firmware build on one simulator: makes its call with any inputs, and judges what comes back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.compile import FirmwareResult
from ibex_dse.domain.steps.simulate import SimulateSpec
from ibex_dse.flow.simulation import faults, harness, hooks, reference, verdict
from ibex_dse.flow.simulation.firmware import Firmware, shared_firmware
from ibex_dse.flow.simulation.hook_names import RANDOM_SOURCE
from ibex_dse.flow.simulation.outcome import Run
from ibex_dse.flow.simulation.own_reference import own_case
from ibex_dse.flow.simulation.pqc_reference import package_case
from ibex_dse.flow.simulation.program import Program
from ibex_dse.flow.simulation.reference import Case
from ibex_dse.flow.simulation.testbench import Job, Options, run_jobs
from ibex_dse.flow.step import Built, Context

# Several times what the slowest firmware needs on the slowest core, and a few seconds to reach.
_BASE_CYCLES, _CYCLES_PER_BYTE, _CYCLES_PER_ROUND = 20_000_000, 20_000, 4_000_000
_PROGRAM_CYCLES = 50_000_000
# An unlucky signature takes ten times the usual attempts, and a core may have no multiplier.
_PUBLIC_KEY_CYCLES = 2_000_000_000
_CALLS_WHEN_WARM = 3
_PROLOGUE_INSTRUCTIONS = 32
# These options write as the run goes, so the way to run must be known first.
_RECORDINGS = frozenset({"port_trace", "instruction_trace", "waveform"})


@dataclass(frozen=True)
class Called:
    run: Run
    problem: str | None
    """Why the call cannot be trusted: a fault, or an answer that is not the expected one."""

    output: bytes
    first: Run
    """The same as `run`, unless the code sets itself up on its first call: then `run` is a later one."""
    options: Options = field(compare=False)
    job: Job = field(compare=False)
    """These two repeat `run`."""

    @property
    def setup_cycles(self) -> int:
        return self.first.setup_cycles + max(self.first.cycles - self.run.cycles, 0)


@dataclass(frozen=True)
class _Pass:
    options: Options
    layouts: Sequence[harness.Layout]
    runs: Sequence[Run]

    @property
    def layouts_to_record(self) -> list[harness.Layout]:
        """With the window shut until the count's last restart."""
        return [
            replace(layout, job=replace(layout.job, first_count=run.restarts))
            for layout, run in zip(self.layouts, self.runs, strict=True)
        ]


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
    def is_deterministic(self) -> bool:
        """FIPS 204 lets a signer take zeros for its randomness. The build then has no source of any."""
        is_signer = self.spec.procedure.adapter == "pqc" and "signature" in self.spec.contract.outputs
        return is_signer and RANDOM_SOURCE not in self.program.addresses

    def case(self) -> Case:
        spec, workload = self.spec, self.spec.workload
        if self.is_deterministic:
            if int(workload.randomness or "0", 16):
                raise StepError("this code draws no randomness, so it cannot sign with the given one")
            workload = workload.model_copy(update={"randomness": "00" * spec.contract.lengths["randomness"]})
        if spec.own_check:
            own = package_case if spec.procedure.adapter == "pqc" else own_case
            case = own(self.context, spec, workload)
        else:
            case = reference.make_case(spec, reference.make_inputs(spec, workload))
        return case if workload.expected is None else self._expecting(case, bytes.fromhex(workload.expected))

    def _expecting(self, case: Case, expected: bytes) -> Case:
        contract, by_reference = self.spec.contract, case.basis in ("model", "known-answer")
        if by_reference and case.expected != expected:
            right = f"refuses the {contract.proof}"
            if case.expected is not None:
                right = verdict.difference_in(contract, case.expected, expected)
            raise StepError(f"the expected output cannot be right: the reference {right}")
        procedure = self.spec.procedure
        if not procedure.program and procedure.overhead_bytes is None and len(expected) != case.output_bytes:
            raise StepError(f"the output has {case.output_bytes} bytes, and the expected one {len(expected)}")
        return case if by_reference else Case(case.inputs, expected, "known-answer")

    def call(self, cases: Sequence[Case], *, steady: bool = True, **changes: Any) -> list[Called]:
        """All cases run in one process. `changes` are fields of `Options`.

        Without `steady`, each is a first call, even of code that sets itself up then.
        """
        records = not _RECORDINGS.isdisjoint(changes)
        first, chosen = self._choose(cases, steady, {} if records else changes)
        if records:
            chosen = self._run(replace(chosen.options, **changes), chosen.layouts_to_record)
        calls = zip(chosen.runs, cases, chosen.layouts, first.runs, strict=True)
        return [self._judge(*each, chosen.options) for each in calls]

    def rehearse(self, case: Case) -> tuple[Called, Options, Job]:
        """The call, with the options and the job that make it again in one run, to be recorded."""
        first, chosen = self._choose([case], True, {})
        called = self._judge(chosen.runs[0], case, chosen.layouts[0], first.runs[0], chosen.options)
        return called, chosen.options, chosen.layouts_to_record[0].job

    def _choose(self, cases: Sequence[Case], steady: bool, changes: Mapping[str, Any]) -> tuple[_Pass, _Pass]:
        """The first call after reset, and the one that counts."""
        layouts = [harness.lay_out(self.program, self.spec, case) for case in cases]
        first = chosen = self._run(replace(self._options(cases), **changes), layouts)
        if self.spec.procedure.program:
            first = chosen = self._with_a_window(first)
        elif steady and not self.spec.procedure.region:
            chosen = self._in_the_steady_state(cases, first)
        return first, chosen

    def _run(self, options: Options, layouts: Sequence[harness.Layout]) -> _Pass:
        jobs = [layout.job for layout in layouts]
        return _Pass(options, layouts, run_jobs(self.context, self.verilated, self.program, options, jobs))

    def _with_a_window(self, made: _Pass) -> _Pass:
        """A program that only switches the counter off, as it starts, marks nothing by that."""
        if not all(run.implied and run.instructions <= _PROLOGUE_INSTRUCTIONS for run in made.runs):
            return made
        if any(run.fault and run.fault.kind == "cycle-limit" for run in made.runs):
            return made
        calls_main = any(run.windows for run in made.runs)
        return self._run(replace(made.options, window="call" if calls_main else "whole"), made.layouts)

    def _in_the_steady_state(self, cases: Sequence[Case], first: _Pass) -> _Pass:
        """Only code that writes to its own variables can do less on a later call."""
        if not any(run.kept_state for run in first.runs) or self._has_problem(cases, first):
            return first
        options = replace(first.options, cycle_limit=_CALLS_WHEN_WARM * first.options.cycle_limit)
        later = self._run(
            options, [harness.lay_out(self.program, self.spec, each, warm=True) for each in cases]
        )
        same = [run.instructions for run in later.runs] == [run.instructions for run in first.runs]
        return first if same and not self._has_problem(cases, later) else later

    def _has_problem(self, cases: Sequence[Case], made: _Pass) -> bool:
        calls = zip(made.runs, cases, made.layouts, made.runs, strict=True)
        return any(self._judge(*each, made.options).problem for each in calls)

    def _options(self, cases: Sequence[Case]) -> Options:
        procedure, addresses = self.spec.procedure, self.program.addresses
        wait_states = int(self.spec.settings.get("WaitStates", 0))
        ample = _PROGRAM_CYCLES if procedure.program else max(map(_ample_cycles, cases), default=1)
        prebuilt = procedure.program == "elf"
        return Options(
            cycle_limit=self.spec.cycle_limit or ample * (1 + wait_states),
            window="program" if procedure.program else "regions" if procedure.region else "call",
            call_site=None if prebuilt else addresses[harness.CALL_SITE],
            call_target=addresses.get("main" if prebuilt else procedure.window or ""),
            setup_site=addresses.get(harness.SETUP_SITE),
            hooks=hooks.of(self.program),
            wait_states=wait_states,
        )

    def _judge(self, run: Run, case: Case, layout: harness.Layout, first: Run, options: Options) -> Called:
        output = harness.output_of(self.spec.procedure, run)
        if run.fault:
            problem = faults.describe(run, self.program, self.listing, layout.buffers)
        else:
            status = verdict.status_of(self.spec.procedure, self.program, run, void_main=self._void_main)
            problem = verdict.problem(self.spec, self.program, run, case, output, status)
        if problem and run.heap_refused:
            problem += "; before that, the heap had run out of RAM"
        if problem and run.total_cycles > first.total_cycles and not first.fault:
            problem += "; the first call after reset is right, and this is a later one"
        return Called(run, problem, output, first, options, layout.job)

    @cached_property
    def _void_main(self) -> bool:
        return bool(self.spec.procedure.program) and self.compiled.result(FirmwareResult).void_main


def _ample_cycles(case: Case) -> int:
    inputs = case.inputs
    if inputs.key_seed or inputs.public_key or inputs.secret_key:
        return _PUBLIC_KEY_CYCLES
    size = len(inputs.ad) + len(inputs.message) + inputs.output_bytes
    return _BASE_CYCLES + _CYCLES_PER_BYTE * size + _CYCLES_PER_ROUND * inputs.rounds
