"""Places and globally routes one netlist at ever tighter clocks, to find the highest that closes."""

from ibex_dse.domain.steps.fmax_search import SearchResult, Trial
from ibex_dse.domain.steps.layout_stage import StageSpec
from ibex_dse.domain.steps.timing import TimingResult
from ibex_dse.flow.layout.outcome import Unroutable
from ibex_dse.flow.layout.program import OPENROAD
from ibex_dse.flow.layout.search import next_clock_mhz
from ibex_dse.flow.layout.stage import Stages, scripts
from ibex_dse.flow.layout.timing import fmax_mhz, require_timing
from ibex_dse.flow.step import Context, StepDefinition

_STAGES = ("place", "repair", "clock_tree", "global_route", "signoff")


def run(spec: StageSpec, context: Context) -> SearchResult:
    stages = Stages(context)
    start_mhz = context.needs["timing"].result(TimingResult).fmax_mhz
    trials: list[Trial] = []
    while clock_mhz := next_clock_mhz(start_mhz, trials):
        trials.append(_try(stages, spec, clock_mhz))
        context.log(f"=== {clock_mhz:g} MHz: {trials[-1].cause or 'closed'}")
    result = SearchResult(trials=tuple(trials))
    if result.closed_mhz is None:
        raise Unroutable(
            f"no clock closed; at {trials[-1].clock_mhz:g} MHz, {trials[-1].cause}", "Lower the utilisation"
        )
    return result


def _try(stages: Stages, spec: StageSpec, clock_mhz: float) -> Trial:
    design, figures = stages.given(), {}
    try:
        for stage in _STAGES:
            design = stages.run(stage, spec.model_copy(update={"clock_mhz": clock_mhz}), design)
        area_um2 = design.metrics["design__instance__area__stdcell"]
        figures = {"fmax_mhz": fmax_mhz(design.metrics), "area_um2": area_um2}
        require_timing(design.metrics, clock_mhz)
    except Unroutable as error:
        return Trial(clock_mhz=clock_mhz, cause=error.cause, **figures)
    return Trial(clock_mhz=clock_mhz, cause=None, **figures)


STEP = StepDefinition(
    StageSpec, SearchResult, run, (OPENROAD,), scripts(*_STAGES), memory_mb=1000, time_factor=8
)
