"""Prices what the activity step found, and writes it as SAIF."""

from ibex_dse.domain.steps.activity import COUNTS_FILE
from ibex_dse.domain.steps.energy import SAIF_FILE, EnergyResult, EnergySpec, PowerTrace, Sampling
from ibex_dse.flow.gates.activity import load_activity
from ibex_dse.flow.gates.saif import write_saif
from ibex_dse.flow.power.design import load_design
from ibex_dse.flow.power.electrical import supply_volts
from ibex_dse.flow.power.prices import price
from ibex_dse.flow.power.sums import add_up
from ibex_dse.flow.power.tables import Floats
from ibex_dse.flow.step import Context, StepDefinition


def run(spec: EnergySpec, context: Context) -> EnergyResult:
    netlist, electrical = load_design(context, spec.liberty)
    (counts,) = (path for each in context.needs.values() if (path := each.folder / COUNTS_FILE).exists())
    activity = load_activity(counts)
    sums = add_up(netlist, price(netlist, electrical, activity), activity, spec.clock_mhz)
    write_saif(netlist, activity, 1000 / spec.clock_mhz, context.folder / SAIF_FILE)
    glitches = activity.glitches
    return EnergyResult(
        cycles=activity.cycles,
        toggles=int(activity.all_toggles.sum()),
        voltage_v=supply_volts(netlist),
        blocks=sums.blocks,
        clock_tree=sums.clock,
        clock_buffer=electrical.clock_buffer,
        clock_buffers=round(sum(tree.buffers for tree in electrical.trees.values())),
        sampling=Sampling(cycles=glitches.timed_cycles, error_nj=glitches.error_pj / 1000)
        if glitches
        else None,
        trace=PowerTrace(
            bin_cycles=activity.bin_cycles,
            power_mw=_rounded(sums.power_mw),
            glitch_mw=_rounded(sums.glitch_mw) if glitches else (),
        ),
    )


def _rounded(values: Floats) -> tuple[float, ...]:
    return tuple(float(f"{value:.5g}") for value in values)


STEP = StepDefinition(EnergySpec, EnergyResult, run, memory_mb=768)
