"""Short steps are claimed and stored together. No tool runs: each test says how a step ends."""

import pytest

from ibex_dse.service import monitoring
from ibex_dse.service.queue import claims
from ibex_dse.service.queue.claims import Failure
from ibex_dse.worker import batch as batches
from ibex_dse.worker.batch import Batch
from tests.support.service import BUILT, NAMED_TOOLS, HandWorker, get, sizes, submit


def with_builds(api, worker, *message_bytes):
    """A study whose simulations are all ready to run."""
    study = submit(api, workload=sizes(*message_bytes))
    while claim := worker.claim("verilate", "compile"):
        worker.end(claim, BUILT)
    return study


def simulations(api, study, field="status"):
    return [step[field] for step in get(api, f"{study}/steps", kind="simulate")["items"]]


def test_a_batch_is_of_one_study_and_takes_up_one_slot(api, worker):
    first, second = with_builds(api, worker, 1, 2, 3), with_builds(api, worker, 4, 5)
    one, two = worker.claim_up_to(10), worker.claim_up_to(10)
    assert sorted([[claim.key for claim in one], [claim.key for claim in two]], key=len) == [
        simulations(api, second, "key"),
        simulations(api, first, "key"),
    ]
    queue = get(api, "/queue")
    assert (queue["workers"][0]["busy"], len(queue["running"])) == (2, 2)
    assert [step["key"] for step in get(api, f"{first}/progress")["running"]] == simulations(
        api, first, "key"
    )[:1]


def test_each_step_of_a_batch_ends_in_its_own_way(api, worker, service):
    study = with_builds(api, worker, 1, 2, 3, 4)
    batch = Batch(service, worker.claim_up_to(10), 1)
    for outcome in (BUILT, Failure("wrong output"), Failure("killed", transient=True)):
        batch.end(batch.unstarted.popleft(), outcome, 0.01)
    batch.settle()
    assert simulations(api, study) == ["done", "failed", "queued", "queued"]
    assert simulations(api, study, "attempts")[2:] == [1, 0]


def test_a_long_step_holds_up_neither_the_results_before_it_nor_the_steps_after(
    api, worker, service, monkeypatch
):
    study = with_builds(api, worker, 1, 2, 3)
    batch = Batch(service, worker.claim_up_to(10), 1)
    batch.end(batch.unstarted.popleft(), BUILT, 0.01)
    long = batch.unstarted.popleft()
    monkeypatch.setattr(batches, "SECONDS", -1)
    batch.settle_if_overdue()
    assert simulations(api, study) == ["done", "running", "queued"]
    assert [step["key"] for step in get(api, "/queue")["running"]] == [long.key]
    batch.end(long, BUILT, 100)
    batch.settle()
    assert simulations(api, study) == ["done", "done", "queued"]


@pytest.mark.parametrize(("seconds", "size"), [(0.0001, 100), (0.14, 10), (1, 1), (100, 1)])
def test_only_short_steps_are_claimed_together(api, worker, service, seconds, size):
    with_builds(api, worker, 1)
    batch = Batch(service, worker.claim_up_to(1), 1)
    batch.end(batch.unstarted.popleft(), BUILT, seconds)
    assert batch.next_size() == size


def test_a_step_that_kills_workers_takes_none_of_its_batch_down(api, worker, service):
    study = with_builds(api, worker, 1, 2, 3)
    _, deadly, _ = late = worker.claim_up_to(10)
    claims.requeue_stale(service.database, -1)
    assert claims.finish(service.database, dict.fromkeys(late, BUILT)) == set()
    while claimed := worker.claim_up_to(10):
        (claim,) = claimed
        if claim.key == deadly.key:
            claims.requeue_stale(service.database, -1)
        else:
            worker.end(claim, BUILT)
    assert simulations(api, study) == ["done", "failed", "done"]


def test_a_cancel_takes_back_only_the_steps_of_a_batch_that_no_other_study_wants(api, worker, service):
    first = with_builds(api, worker, 1, 2)
    claimed = worker.claim_up_to(10)
    second = with_builds(api, worker, 2)
    api.post(f"{first}/cancel")
    assert claims.finish(service.database, dict.fromkeys(claimed, BUILT)) == {claimed[1].step_id}
    assert (simulations(api, first), simulations(api, second)) == (["cancelled"] * 2, ["done"])


def test_one_step_finds_for_all_that_their_input_was_pruned(api, worker):
    study = with_builds(api, worker, 1, 2, 3)
    (compiled,) = get(api, f"{study}/steps", kind="compile")["items"]
    worker.end(worker.claim(), Failure("pruned", transient=True, lost_needs=(compiled["key"],)))
    assert simulations(api, study) == ["waiting"] * 3
    worker.end(worker.claim(), BUILT)
    assert simulations(api, study) == ["queued"] * 3


def test_health_says_when_no_worker_can_run_what_is_queued(api, service):
    HandWorker(service, {kind: NAMED_TOOLS[kind] for kind in ("compile", "simulate")})
    before = monitoring.health(service).problems
    submit(api)
    assert monitoring.health(service).problems == [
        *before,
        "No worker has the tools for the verilate steps that are queued.",
    ]
