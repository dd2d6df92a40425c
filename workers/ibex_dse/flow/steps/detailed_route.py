"""Routes every wire on its track."""

from ibex_dse.domain.steps.layout_stage import StageResult, StageSpec
from ibex_dse.flow.layout.outcome import misses_timing, too_dense
from ibex_dse.flow.layout.program import OPENROAD
from ibex_dse.flow.layout.stage import Stages, keep, scripts
from ibex_dse.flow.step import Context, StepDefinition

# Extracted wires may win back a little of the period, but not this share of it.
_HOPELESS = 0.1
# A few violations are flagged, since they hardly move a figure. With more, the wires are not a design's.
_MOST_VIOLATIONS = 100


def run(spec: StageSpec, context: Context) -> StageResult:
    stages = Stages(context)
    before = stages.given()
    slack_ns = before.metrics["timing__setup__ws"]
    if spec.clock_mhz and -slack_ns > _HOPELESS * 1000 / spec.clock_mhz:
        why = f"its slack after global routing is {slack_ns:.3f} ns, which detailed routing cannot mend"
        raise misses_timing(why)
    routed = stages.run("detailed_route", spec, before)
    if (violations := routed.metrics["route__drc_errors"]) > _MOST_VIOLATIONS:
        raise too_dense(f"detailed routing left {violations:,.0f} rule violations")
    return keep(routed, context, "violations.txt")


STEP = StepDefinition(
    StageSpec, StageResult, run, (OPENROAD,), scripts("detailed_route"), memory_mb=3000, time_factor=8
)
