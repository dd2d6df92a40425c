"""Replays a simulated call into the mapped or the routed netlist, checks it, and finds how its nets move."""

from dataclasses import replace

from ibex_dse.domain.steps.activity import COUNTS_FILE, ActivityResult, ActivitySpec
from ibex_dse.flow.gates.activity import save_activity
from ibex_dse.flow.gates.engine import Replay
from ibex_dse.flow.gates.glitches import time_a_sample, time_every_cycle
from ibex_dse.flow.gates.sampling import WHOLE_UP_TO
from ibex_dse.flow.gates.wiring import wire
from ibex_dse.flow.power.delays import delays_of
from ibex_dse.flow.power.design import load_design
from ibex_dse.flow.power.prices import price
from ibex_dse.flow.simulation.replay import Recorder
from ibex_dse.flow.step import Context, StepDefinition
from ibex_dse.flow.steps.gatesim import ENGINE


def run(spec: ActivitySpec, context: Context) -> ActivityResult:
    netlist, electrical = load_design(context, spec.liberty)
    recorder = Recorder(context)
    trace, cycles = recorder.streamed_trace(), recorder.measured_cycles
    wiring = wire(netlist, trace)
    replay = Replay(
        netlist,
        wiring,
        trace,
        cycles,
        engine=context.needs["gatesim"].folder / ENGINE,
        folder=context.scratch,
        run=context.run,
        run_on_trace=recorder.stream,
    )
    activity = replay.count()
    outputs = len(wiring.checks)
    context.log(
        f"{outputs} outputs match the RTL in {replay.checked_cycles} cycles ({activity.passes} passes)"
    )
    if spec.delays != "zero":
        per_toggle = price(netlist, electrical, activity).per_toggle(netlist.net_count)
        replay.give_delays(delays_of(netlist, electrical), per_toggle)
        if spec.delays == "every-cycle" or cycles <= WHOLE_UP_TO:
            glitches = time_every_cycle(replay, activity)
        else:
            glitches = time_a_sample(replay, float((per_toggle * activity.toggles).sum()), spec.seed)
        context.log(f"{glitches.timed_cycles} of the call's {cycles} cycles were timed")
        activity = replace(activity, glitches=glitches)
    save_activity(activity, context.folder / COUNTS_FILE)
    return ActivityResult(cycles=cycles, checked_outputs=len(wiring.checks))


# A long call takes up to some twenty times as long here as it took to simulate.
STEP = StepDefinition(ActivitySpec, ActivityResult, run, memory_mb=768, time_factor=32)
