"""Claims, sharing, fairness and recovery. No tool runs: each test says how a step ends."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from ibex_dse.service import housekeeping
from ibex_dse.service.queue import claims, workers
from ibex_dse.service.queue.claims import Failure
from ibex_dse.service.studies import planning
from tests.support.service import BUILT, NAMED_TOOLS, HandWorker, get, sizes, submit


def states(api, study):
    return {step["kind"]: step["status"] for step in get(api, f"{study}/steps")["items"]}


def test_a_step_waits_for_what_it_needs(api, worker):
    study = submit(api)
    assert worker.claim("simulate") is None
    worker.end(worker.claim("verilate"), BUILT)
    assert states(api, study) == {"verilate": "done", "compile": "queued", "simulate": "waiting"}
    assert get(api, study)["status"] == "running"


def test_points_share_steps(api, worker):
    study = submit(api, workload=sizes(1, 2, 3))
    totals = {kind["kind"]: kind["total"] for kind in get(api, f"{study}/progress")["kinds"]}
    assert totals == {"verilate": 1, "compile": 1, "simulate": 3}


def test_workers_that_claim_at_once_never_get_the_same_step(api, service):
    hands = [HandWorker(service, name=f"w{n}") for n in range(4)]
    submit(api, optimisation=["O1", "O2", "O3", "Os"], compressed=[True, False])
    with ThreadPoolExecutor(4) as pool:
        taken = [
            claim.key for each in pool.map(lambda hand: list(iter(hand.claim, None)), hands) for claim in each
        ]
    assert len(taken) == len(set(taken)) == 8 + 1


def test_cancelling_one_of_two_studies_leaves_their_shared_step_running(api, worker, service):
    first, second = submit(api), submit(api)
    claim = worker.claim("verilate")
    assert worker.claim("verilate") is None
    assert api.post(f"{first}/cancel").json()["counts"]["cancelled"] == 1
    assert claims.still_held(service.database, [claim.token]) == {(claim.token, claim.step_id)}
    assert states(api, second)["verilate"] == "running"

    api.post(f"{second}/cancel")
    assert claims.still_held(service.database, [claim.token]) == set()
    assert not worker.end(claim, BUILT)
    assert worker.claim() is None
    assert get(api, second)["status"] == "done"


def test_deleting_a_study_takes_back_its_claims(api, worker, service):
    study = submit(api)
    claim = worker.claim()
    assert api.delete(study).status_code == 204
    assert claims.still_held(service.database, [claim.token]) == set()
    assert worker.claim() is None


def test_a_failure_ends_only_the_points_that_need_the_step_and_retry_queues_them(api, worker):
    study = submit(api, optimisation=["O2", "Os"])
    worker.end(worker.claim("verilate"), BUILT)
    worker.end(worker.claim("compile"), Failure("kernel.S:3: unknown opcode", "the whole log"))
    failed, other = get(api, f"{study}/points")["items"]
    assert (failed["status"], failed["error"]) == ("failed", "kernel.S:3: unknown opcode")
    assert other["status"] == "running"
    (step,) = get(api, f"{study}/progress")["failed"]
    assert get(api, f"/steps/{step['key']}/log")["text"] == "the whole log"

    assert api.post(f"{study}/retry").json()["counts"]["failed"] == 0
    assert get(api, f"/points/{failed['id']}")["error"] is None
    assert worker.claim("verilate") is None
    assert worker.claim("compile").key == step["key"]


def test_a_retry_leaves_another_study_that_failed_as_it_was(api, worker):
    first, second = submit(api), submit(api)
    worker.end(worker.claim("compile"), Failure("broken"))
    worker.end(worker.claim("verilate"), BUILT)
    before = get(api, f"{second}/points")
    api.post(f"{first}/retry")
    assert worker.claim("compile")
    assert get(api, f"{second}/points") == before
    assert states(api, second) == {"verilate": "done", "compile": "failed", "simulate": "skipped"}


def test_a_stale_claim_is_requeued_and_its_late_result_refused(api, worker, service):
    submit(api)
    late = worker.claim("verilate")
    claims.requeue_stale(service.database, 1000)
    assert worker.claim("verilate") is None
    claims.requeue_stale(service.database, -1)
    current = worker.claim("verilate")
    assert current.key == late.key
    assert not worker.end(late, BUILT)
    assert worker.end(current, BUILT)


def test_a_step_that_keeps_killing_workers_fails_at_the_cap(api, worker, service):
    study = submit(api)
    worker.end(worker.claim("verilate"), BUILT)
    claims.give_back(service.database, [worker.claim("compile")])  # a clean stop is no attempt
    for _ in range(claims.MAX_ATTEMPTS):
        assert worker.claim("compile")
        claims.requeue_stale(service.database, -1)
    assert worker.claim() is None
    assert "Tried 3 times" in get(api, f"{study}/points")["items"][0]["error"]


def test_one_point_does_not_wait_behind_anothers_many_studies(client_of, worker):
    for level in ("O0", "O1", "O2", "O3"):
        submit(client_of("mo"), optimisation=level, compressed=[True, False])
    worker.end(worker.claim("compile"), Failure("ended"))
    small = submit(client_of("other"), optimisation="Os")
    worker.claim("compile")
    assert states(client_of("other"), small)["compile"] == "running"


def test_one_users_studies_take_turns(api, worker):
    submit(api, optimisation=["O0", "O1", "O2"])
    worker.end(worker.claim("compile"), Failure("ended"))
    small = submit(api, optimisation="Os")
    worker.claim("compile")
    assert states(api, small)["compile"] == "running"


def test_a_study_waits_for_its_first_worker_and_says_so(api, service):
    study = submit(api)
    assert "No worker" in get(api, f"{study}/progress")["notice"]
    assert get(api, f"{study}/table")["rows"][0]["inputs"]["algorithm"] == "ascon-128"
    assert HandWorker(service).claim()
    assert get(api, f"{study}/progress")["notice"] is None


def test_a_step_waits_for_a_worker_that_has_its_tools(api, service):
    partial = HandWorker(service, {kind: NAMED_TOOLS[kind] for kind in ("compile", "simulate")}, "partial")
    study = submit(api)
    assert partial.claim().kind == "compile"
    assert partial.claim() is None
    assert "verilate" in get(api, f"{study}/progress")["notice"]
    full = HandWorker(service)
    housekeeping.rescue_stranded(service)
    assert full.claim().kind == "verilate"


def test_differing_tool_versions_never_share_a_step(api, service):
    old = HandWorker(service, name="old", slots=2)
    new = HandWorker(service, NAMED_TOOLS | {"verilate": {"verilate": "2"}}, "new")
    study = submit(api)
    (planned,) = get(api, f"{study}/steps", kind="verilate")["items"]
    housekeeping.rescue_stranded(service)
    assert new.claim("verilate") is None

    workers.sign_off(service.database, old.id)
    housekeeping.rescue_stranded(service)
    assert new.claim("verilate").key != planned["key"]
    assert get(api, f"{study}/steps")["total"] == 3


def test_a_draining_worker_finishes_its_step_and_takes_no_more(api, worker):
    submit(api)
    claim = worker.claim()
    assert api.patch("/workers/hand", json={"draining": True}).json()["busy"] == 1
    assert worker.claim() is None
    assert worker.end(claim, BUILT)
    api.patch(f"/workers/{worker.id}", json={"draining": False})
    assert worker.claim()


def test_a_study_beyond_one_batch_is_planned_by_workers_and_cancels_whole(api, worker, monkeypatch):
    monkeypatch.setattr(planning, "BATCH", 4)
    study = submit(api, workload=sizes({"start": 1, "stop": 10}))
    assert get(api, f"{study}/progress")["unplanned_points"] == 6
    assert api.post(f"{study}/cancel").json()["counts"]["cancelled"] == 10
    assert {row["status"] for row in get(api, f"{study}/table")["rows"]} == {"cancelled"}
    api.post(f"{study}/retry")
    worker.catch_up()
    assert get(api, f"{study}/steps", kind="simulate", status="waiting")["total"] == 10
    assert get(api, study)["counts"]["queued"] == 10


def test_the_estimate_comes_from_past_steps(api, worker):
    study = submit(api, optimisation=["O1", "O2", "O3"])
    assert get(api, f"{study}/progress")["estimated_seconds"] is None
    worker.end(worker.claim("verilate"), BUILT)
    worker.end(worker.claim("compile"), BUILT)
    worker.end(worker.claim("simulate"), replace(BUILT, seconds=5.0))
    assert get(api, f"{study}/progress")["estimated_seconds"] == 2 * 2.0 + 2 * 5.0
