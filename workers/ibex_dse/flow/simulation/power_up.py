"""Finds registers of uploaded extensions whose power-up value changes what a run does.

Every measured run starts them at zero. Silicon does not, so the run is repeated from other values.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.verilate import VerilateResult
from ibex_dse.domain.unit_register import UnitRegister
from ibex_dse.flow.simulation.outcome import Run
from ibex_dse.flow.simulation.program import Program
from ibex_dse.flow.simulation.testbench import Job, Options, run_jobs
from ibex_dse.flow.step import Built, Context

_ZEROS, _ONES = 0, 1
"""Seeds. The higher ones give random bits, in pairs that try both values of each."""
_FEWEST_SEEDS, _MOST_SEEDS = 3, 63
_AMPLE_CYCLES = 1_000_000
"""A short run is repeated with more seeds, until they add up to this."""
_MOST_NAMED = 4

Effect = Callable[[Run, Run], str | None]
"""Given the run from zeros and another, what depends on the power-up value. None if nothing does."""


def any_effect(usual: Run, other: Run) -> str | None:
    """A result that the firmware never uses has none, as when an instruction only loads a register."""
    faults = {run.fault.kind for run in (usual, other) if run.fault}
    if usual.fault != other.fault and "stuck" in faults:
        return "the handshake"
    if usual.fault != other.fault and "alert" in faults:
        return "the agreement of the two lockstep cores"
    ended = all(run.fault is None for run in (usual, other))
    if ended and (usual.console, usual.returned, usual.memory) != (
        other.console,
        other.returned,
        other.memory,
    ):
        return "the result"
    if usual.behaviour != other.behaviour or usual.fault != other.fault:
        return "the result" if usual.total_cycles == other.total_cycles else "the number of cycles"
    return None


@dataclass(frozen=True)
class Trials:
    """Repeats one job."""

    context: Context
    verilated: Built
    program: Program
    options: Options
    job: Job
    effect: Effect = any_effect

    def check(self, usual: Run) -> None:
        """Fails the step if there are findings."""
        if findings := self.findings(usual):
            raise StepError("\n".join(findings))

    def findings(self, usual: Run) -> list[str]:
        """`usual` is the job's run from zeros. If another differs, these lines name the registers."""
        registers = self.verilated.result(VerilateResult).unit_registers
        if not registers:
            return []
        unset = self._left_unset(len(registers))
        if not unset:
            self.context.log("The reset gives every register of the uploads its value.")
            return []
        # Another run may take much longer and still end, or wait for ever.
        limit = min(self.options.cycle_limit, 2 * usual.total_cycles + _AMPLE_CYCLES // 4)
        if usual.fault and usual.fault.kind == "cycle-limit":
            limit = min(limit, _AMPLE_CYCLES)
            (usual,) = self._run(limit, [(_ZEROS, ())])
        count = max(_FEWEST_SEEDS, min(_AMPLE_CYCLES // usual.total_cycles, _MOST_SEEDS)) | 1
        seeds = range(_ONES, count + 1)
        # One that fails usually does so at once, and a hang is slow to show.
        for some in (seeds[:1], seeds[1:3], seeds[3:]):
            for seed, run in zip(some, self._run(limit, [(seed, ()) for seed in some]), strict=True):
                if self.effect(usual, run):
                    return list(self._blame(usual, limit, seed, unset, registers))
        names = ", ".join(registers[index].name for index in unset)
        self.context.log(f"No reset sets {names}. {count} other power-up values made no difference.")
        return []

    def _run(self, limit: int, starts: Sequence[tuple[int, Sequence[int]]]) -> list[Run]:
        """Each start is a seed, and the registers that it is for. If it names none, it is for all."""
        if not starts:
            return []
        options = replace(self.options, cycle_limit=limit, profile=False)
        jobs = [replace(self.job, power_up_seed=seed, power_up_only=only) for seed, only in starts]
        return run_jobs(self.context, self.verilated, self.program, options, jobs)

    def _left_unset(self, count: int) -> list[int]:
        runs = self._run(1, [(seed, ()) for seed in range(_MOST_SEEDS + 1)])
        return [index for index in range(count) if len({run.after_reset[index] for run in runs}) > 1]

    def _blame(
        self, usual: Run, limit: int, seed: int, unset: list[int], registers: Sequence[UnitRegister]
    ) -> Iterator[str]:
        def effect_of(chosen: Sequence[int]) -> str | None:
            return self.effect(usual, self._run(limit, [(seed, chosen)])[0]) if chosen else None

        # While the reset takes hold, one register can pass its power-up value on to another.
        suspects = unset if effect_of(unset) else list(range(len(registers)))
        named = 0
        while named < _MOST_NAMED and effect_of(suspects):
            culprits = _fewest(suspects, effect_of)
            first = registers[culprits[0]]
            names = " and ".join(registers[index].name for index in culprits[:_MOST_NAMED])
            cause = f"{effect_of(culprits)} depends on the power-up value of {names}"
            yield f"{first.place}: {cause}, in {first.extension}"
            suspects = [index for index in suspects if index not in culprits]
            named += len(culprits)
        yield (
            "In silicon a register starts at any value, whatever its declaration or an `initial` block says. "
            "Reset it, or write it before it is read."
        )


def _fewest(suspects: list[int], has_effect: Callable[[list[int]], object]) -> list[int]:
    """Drops halves, then quarters and so on, for as long as the others still have an effect."""
    kept, size = suspects, len(suspects)
    while size > 1:
        size = (size + 1) // 2
        for part in [kept[start : start + size] for start in range(0, len(kept), size)][::-1]:
            others = [index for index in kept if index not in part]
            if has_effect(others):
                kept = others
    return kept
