"""The one declaration of the kinds of step."""

from ibex_dse.domain.stages import STAGES, flow_order, priority
from ibex_dse.domain.step import Step
from ibex_dse.flow import toolchain
from ibex_dse.flow.local import run_steps


def test_the_stages_are_the_modules_of_the_flow():
    assert sorted(STAGES) == sorted(toolchain.kinds())


def test_a_kind_that_is_no_longer_declared_sorts_last():
    for order in (flow_order, priority):
        assert order("retired") > max(map(order, STAGES))


def test_steps_start_by_priority_and_one_of_a_retired_kind_only_fails(settings, tmp_path):
    kinds = ["retired", "activity", "energy", "synthesise", "verilate", "simulate", "trace"]
    # No machine has these tools, so each step fails as soon as it starts.
    steps = [Step(kind=kind, key=kind, title=kind, spec={}, tools={"none": "0"}) for kind in kinds]
    outcomes = run_steps(steps, settings.model_copy(update={"cache_dir": tmp_path}), jobs=1)
    assert list(outcomes) == ["trace", "simulate", "verilate", "synthesise", "energy", "activity", "retired"]
    assert outcomes["retired"].status == "failed"
    assert "retired" in outcomes["retired"].error
