"""Prices the toggles that the activity step counted, and writes them as SAIF."""

from ibex_dse.cells.liberty import read_text
from ibex_dse.domain.netlist_files import LAYOUT_SPEF, NETLIST_JSON
from ibex_dse.domain.steps.activity import COUNTS_FILE, ROUTED_ACTIVITY
from ibex_dse.domain.steps.energy import SAIF_FILE, EnergyResult, EnergySpec, PowerTrace
from ibex_dse.flow.gates.activity import load_activity
from ibex_dse.flow.gates.clocks import CLOCK_PORT
from ibex_dse.flow.gates.recent import shared_netlist
from ibex_dse.flow.gates.saif import write_saif
from ibex_dse.flow.layout.spef import wire_capacitances_pf
from ibex_dse.flow.power.sums import add_up
from ibex_dse.flow.step import Context, StepDefinition


def run(spec: EnergySpec, context: Context) -> EnergyResult:
    layout = context.needs.get("signoff")
    design = layout or context.needs["synthesise"]
    replayed = context.needs[ROUTED_ACTIVITY if layout else "activity"]
    netlist = shared_netlist(design.folder / NETLIST_JSON, map(context.path, spec.liberty))
    activity = load_activity(replayed.folder / COUNTS_FILE)
    (clock,) = netlist.inputs[CLOCK_PORT]
    if layout:
        wires_pf = wire_capacitances_pf(netlist, read_text(layout.folder / LAYOUT_SPEF))
        sums = add_up(netlist, activity, clock, spec.clock_mhz, "built", wires_pf)
    else:
        sums = add_up(netlist, activity, clock, spec.clock_mhz, "estimated")
    write_saif(netlist, activity, 1000 / spec.clock_mhz, context.folder / SAIF_FILE)
    wire_load = None if layout else netlist.library.default_wire_load
    return EnergyResult(
        cycles=activity.cycles,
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
