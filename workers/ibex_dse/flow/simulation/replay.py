"""Runs a simulated call again, to record the core's ports for the gate-level replay."""

from pathlib import Path

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.simulate import SimulateResult, SimulateSpec
from ibex_dse.flow.simulation.bench import Bench
from ibex_dse.flow.simulation.port_trace import PortTrace, read_port_trace, states_path
from ibex_dse.flow.simulation.reference import load_case
from ibex_dse.flow.step import Context


def record_ports(context: Context, path: Path, *, states: bool = False) -> PortTrace:
    """The step must need `verilate`, `compile` and `simulate`."""
    simulated = context.needs["simulate"]
    bench = Bench(context, context.needs["verilate"], context.needs["compile"], simulated.spec(SimulateSpec))
    (called,) = bench.call(
        [load_case(simulated.folder)], port_trace=path, model_states=states_path(path) if states else None
    )
    if called.problem or called.run.cycles != simulated.result(SimulateResult).cycles:
        raise StepError(f"the call did not run the same way twice: {called.problem or 'its cycles differ'}")
    return read_port_trace(path)
