"""Replays a simulated call into the mapped or the routed netlist, checks it, and counts its toggles."""

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.netlist_files import NETLIST_JSON
from ibex_dse.domain.steps.activity import COUNTS_FILE, ActivityResult, ActivitySpec
from ibex_dse.domain.steps.simulate import SimulateResult
from ibex_dse.flow.gates.activity import save_activity
from ibex_dse.flow.gates.engine import replay
from ibex_dse.flow.gates.recent import shared_netlist
from ibex_dse.flow.gates.wiring import wire
from ibex_dse.flow.simulation.replay import record_ports
from ibex_dse.flow.step import Context, StepDefinition
from ibex_dse.flow.steps.gatesim import ENGINE


def run(spec: ActivitySpec, context: Context) -> ActivityResult:
    design = context.needs.get("signoff") or context.needs["synthesise"]
    netlist = shared_netlist(design.folder / NETLIST_JSON, map(context.path, spec.liberty))
    trace = record_ports(context, context.scratch / "call.ports", states=True)
    wiring = wire(netlist, trace)
    engine = context.needs["gatesim"].folder / ENGINE
    activity = replay(netlist, wiring, trace, engine=engine, folder=context.scratch, run=context.run)
    context.log(
        f"{len(wiring.checks)} outputs match the RTL in {trace.cycles} cycles ({activity.passes} passes)"
    )
    cycles = context.needs["simulate"].result(SimulateResult).cycles
    if activity.cycles != cycles:
        raise StepError(f"the gate-level window has {activity.cycles} cycles, but the call took {cycles}")
    save_activity(activity, context.folder / COUNTS_FILE)
    return ActivityResult(cycles=cycles, checked_outputs=len(wiring.checks))


STEP = StepDefinition(ActivitySpec, ActivityResult, run, memory_mb=768)
