"""Points that an earlier version planned with other kinds of step, and left unfinished."""

import json

import pytest

from ibex_dse.domain.stages import STAGES
from ibex_dse.domain.steps.energy import EnergySpec
from ibex_dse.domain.values import Frozen
from ibex_dse.planning.plan import energy
from ibex_dse.service import housekeeping
from ibex_dse.service.queue import claims, workers
from tests.support.service import HandWorker, get, submit

TOOLS = {kind: {kind: "1"} for kind in STAGES}


@pytest.fixture(scope="module")
def results(evaluate):
    """Real results by kind, so that the point's report can be read."""
    (point,) = evaluate(algorithm="ascon-128", implementation="rv32i", workload="zigbee")
    return {point.plan[role].kind: json.dumps(outcome.result) for role, outcome in point.outcomes.items()}


def finish_all(worker, kinds, results):
    ran = []
    while claim := worker.claim(*kinds):
        worker.end(claim, claims.Success(results[claim.kind], "", 0, 1.0, cached=False))
        ran.append(claim.kind)
    return ran


@pytest.mark.slow
@pytest.mark.parametrize("old_kind", ["energy", "retired"])
def test_a_queued_step_of_an_earlier_flow_is_planned_anew_and_the_point_finishes(
    api, service, results, monkeypatch, old_kind
):
    def replay_and_price_in_one_step(builder, catalog, point):
        builder.add("gatesim", Frozen(), "The engine")
        spec = EnergySpec(liberty=(), clock_mhz=point.clock_mhz)
        builder.add(old_kind, spec, "Energy", ("verilate", "compile", "simulate", "synthesise", "gatesim"))

    unchanged = {kind: tools for kind, tools in TOOLS.items() if kind not in ("activity", "energy")}
    old = HandWorker(service, unchanged | {old_kind: {"scripts": "old"}}, "old")
    with monkeypatch.context() as patch:
        patch.setattr(energy, "plan", replay_and_price_in_one_step)
        study = submit(api, measure="energy")
        finish_all(old, unchanged, results)
    workers.sign_off(service.database, old.id)

    last = get(api, f"{study}/progress")["kinds"][-1]
    assert (last["kind"], last["queued"]) == (old_kind, 1)
    (point,) = get(api, f"{study}/points")["items"]
    assert get(api, f"/points/{point['id']}")["steps"][-1]["kind"] == old_kind

    new = HandWorker(service, TOOLS, "new")
    housekeeping.rescue_stranded(service)
    assert finish_all(new, TOOLS, results) == ["activity", "energy"]
    finished = get(api, f"/points/{point['id']}")
    assert finished["status"] == get(api, study)["status"] == "done"
    assert finished["metrics"]["energy_core_nj"] > 0
