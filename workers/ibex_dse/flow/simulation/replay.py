"""Runs a simulated call again, to record the core's ports for the gate-level replay."""

import signal
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.simulate import SimulateResult, SimulateSpec
from ibex_dse.flow.simulation.bench import Bench
from ibex_dse.flow.simulation.port_trace import PortTrace, read_port_trace, states_path
from ibex_dse.flow.simulation.reference import load_case
from ibex_dse.flow.simulation.testbench import run_jobs, write_script
from ibex_dse.flow.step import Context, ToolKilled

_TO_READER, _FROM_SIMULATOR = Path("/dev/fd/3"), Path("/dev/stdin")
# What the design prints goes to the log. The status is the reader's, or if that is 0 the simulator's.
_PIPELINE = '"$1" "$2" /dev/null 3>&1 >&2 | "${@:3}"'
_BY_SIGNAL = 128


class Recorder:
    """The step must need `verilate`, `compile` and `simulate`."""

    def __init__(self, context: Context) -> None:
        simulated = context.needs["simulate"]
        spec = simulated.spec(SimulateSpec)
        self._context = context
        self._bench = Bench(context, context.needs["verilate"], context.needs["compile"], spec)
        called, self._options, self._job = self._bench.rehearse(load_case(simulated.folder))
        self.measured_cycles = called.run.cycles
        if called.problem or called.run.cycles != simulated.result(SimulateResult).cycles:
            cause = called.problem or "its cycles differ"
            raise StepError(f"the call did not run the same way twice: {cause}")

    def record(self, path: Path, *, states: bool = False, most_cycles: int | None = None) -> PortTrace:
        """Into a file, which takes some 40 bytes a cycle."""
        options = replace(
            self._options,
            cycle_limit=most_cycles or self._options.cycle_limit,
            port_trace=path,
            model_states=states_path(path) if states else None,
        )
        run_jobs(self._context, self._bench.verilated, self._bench.program, options, [self._job])
        return read_port_trace(path)

    def streamed_trace(self) -> PortTrace:
        """The trace as a reader of `stream` finds it."""
        layout = self.record(self._context.scratch / "first-cycle.ports", most_cycles=1)
        return replace(layout, path=_FROM_SIMULATOR, states=_FROM_SIMULATOR, cycles=0)

    def stream(self, reader: Sequence[str | Path]) -> None:
        """Runs the call with a program that reads its trace as it comes, so that none of it is stored."""
        script, verilated = self._context.scratch / "stream.txt", self._bench.verilated
        options = replace(self._options, port_trace=_TO_READER, model_states=_TO_READER)
        write_script(script, verilated, self._bench.program, options, [self._job])
        simulator = verilated.folder / "simulator"
        shell = ["bash", "-o", "pipefail", "-c", _PIPELINE, "replay"]
        finished = self._context.run([*shell, simulator, script, *reader], check=False, name="the replay")
        # In the sandbox, a signal that the shell reports comes back as a negative status.
        ended_by = -finished.status if finished.status < 0 else finished.status - _BY_SIGNAL
        if ended_by == signal.SIGKILL:
            raise ToolKilled("the replay was killed from outside, perhaps for lack of memory")
        # A reader that has found a fault stops reading, and says so itself.
        if finished.status and ended_by != signal.SIGPIPE:
            cause = finished.output.strip().splitlines()[-3:] or [f"exit status {finished.status}"]
            raise StepError("the replay stopped: " + "\n".join(cause))
