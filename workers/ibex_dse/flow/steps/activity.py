"""Replays a simulated call into the mapped or the routed netlist, checks it, and finds how its nets move."""

from dataclasses import replace

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.activity import COUNTS_FILE, ActivityResult, ActivitySpec
from ibex_dse.domain.steps.simulate import SimulateResult
from ibex_dse.flow.gates.activity import save_activity
from ibex_dse.flow.gates.engine import Replay
from ibex_dse.flow.gates.glitches import time_a_sample, time_every_cycle
from ibex_dse.flow.gates.sampling import WHOLE_UP_TO
from ibex_dse.flow.gates.wiring import wire
from ibex_dse.flow.power.delays import delays_of
from ibex_dse.flow.power.design import load_design
from ibex_dse.flow.power.prices import price
from ibex_dse.flow.simulation.replay import record_ports
from ibex_dse.flow.step import Context, StepDefinition
from ibex_dse.flow.steps.gatesim import ENGINE


def run(spec: ActivitySpec, context: Context) -> ActivityResult:
    netlist, electrical = load_design(context, spec.liberty)
    trace = record_ports(context, context.scratch / "call.ports", states=True)
    wiring = wire(netlist, trace)
    engine = context.needs["gatesim"].folder / ENGINE
    replay = Replay(netlist, wiring, trace, engine=engine, folder=context.scratch, run=context.run)
    activity = replay.count()
    context.log(
        f"{len(wiring.checks)} outputs match the RTL in {trace.cycles} cycles ({activity.passes} passes)"
    )
    cycles = context.needs["simulate"].result(SimulateResult).cycles
    if activity.cycles != cycles:
        raise StepError(f"the gate-level window has {activity.cycles} cycles, but the call took {cycles}")
    if spec.delays != "zero":
        per_toggle = price(netlist, electrical, activity).per_toggle(netlist.net_count)
        replay.give_delays(delays_of(netlist, electrical), per_toggle)
        if spec.delays == "every-cycle" or cycles <= WHOLE_UP_TO:
            glitches = time_every_cycle(replay, activity)
        else:
            glitches = time_a_sample(
                replay, activity, float((per_toggle * activity.toggles).sum()), spec.seed
            )
        context.log(f"{glitches.timed_cycles} of the call's {cycles} cycles were timed")
        activity = replace(activity, glitches=glitches)
    save_activity(activity, context.folder / COUNTS_FILE)
    return ActivityResult(cycles=cycles, checked_outputs=len(wiring.checks))


STEP = StepDefinition(ActivitySpec, ActivityResult, run, memory_mb=768)
