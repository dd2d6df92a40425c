"""Replays a simulated call into the mapped netlist, and prices its toggles."""

from ibex_dse.catalog.liberty import LibertyError
from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.energy import SAIF_FILE, EnergyResult, EnergySpec, PowerTrace
from ibex_dse.domain.steps.simulation import SimulateResult
from ibex_dse.flow.gates.engine import replay
from ibex_dse.flow.gates.netlist import read_netlist
from ibex_dse.flow.gates.saif import write_saif
from ibex_dse.flow.gates.wiring import wire
from ibex_dse.flow.power.sums import add_up
from ibex_dse.flow.simulation.replay import record_ports
from ibex_dse.flow.step import Context, StepDefinition
from ibex_dse.flow.steps.gatesim import ENGINE


def run(spec: EnergySpec, context: Context) -> EnergyResult:
    try:
        netlist = read_netlist(
            context.needs["synthesise"].folder / "netlist.json", map(context.path, spec.liberty)
        )
    except LibertyError as error:
        raise StepError(str(error)) from None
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

    sums = add_up(netlist, activity, wiring.clock, spec.clock_mhz)
    write_saif(netlist, activity, 1000 / spec.clock_mhz, context.folder / SAIF_FILE)
    wire_load = netlist.library.default_wire_load
    return EnergyResult(
        cycles=cycles,
        toggles=int(activity.toggles.sum()),
        voltage_v=sums.voltage_v,
        wire_load=wire_load.name if wire_load else None,
        blocks=sums.blocks,
        clock_tree=sums.clock,
        clock_buffer=sums.clock_buffer,
        clock_buffers=sums.clock_buffers,
        correlation_nj=sums.correlation_nj,
        trace=PowerTrace(
            bin_cycles=activity.bin_cycles, power_mw=tuple(float(f"{mw:.5g}") for mw in sums.power_mw)
        ),
    )


STEP = StepDefinition(EnergySpec, EnergyResult, run, memory_mb=768)
