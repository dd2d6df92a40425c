"""Replays a simulated call into the mapped or the routed netlist, and prices its toggles."""

from ibex_dse.catalog.liberty import LibertyError, read_text
from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.energy import SAIF_FILE, EnergyResult, EnergySpec, PowerTrace
from ibex_dse.domain.steps.layout import LAYOUT_SPEF
from ibex_dse.domain.steps.simulation import SimulateResult
from ibex_dse.domain.steps.synthesis import NETLIST_JSON
from ibex_dse.flow.gates.engine import replay
from ibex_dse.flow.gates.recent import shared_netlist
from ibex_dse.flow.gates.saif import write_saif
from ibex_dse.flow.gates.wiring import wire
from ibex_dse.flow.layout.spef import wire_capacitances_pf
from ibex_dse.flow.power.sums import add_up
from ibex_dse.flow.simulation.replay import record_ports
from ibex_dse.flow.step import Context, StepDefinition
from ibex_dse.flow.steps.gatesim import ENGINE


def run(spec: EnergySpec, context: Context) -> EnergyResult:
    layout = context.needs.get("signoff")
    folder = (layout or context.needs["synthesise"]).folder
    try:
        netlist = shared_netlist(folder / NETLIST_JSON, map(context.path, spec.liberty))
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

    wires_pf = wire_capacitances_pf(netlist, read_text(folder / LAYOUT_SPEF)) if layout else None
    sums = add_up(
        netlist, activity, wiring.clock, spec.clock_mhz, "built" if layout else "estimated", wires_pf
    )
    write_saif(netlist, activity, 1000 / spec.clock_mhz, context.folder / SAIF_FILE)
    wire_load = None if layout else netlist.library.default_wire_load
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
