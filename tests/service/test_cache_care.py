"""Damaged files, the cap, and what deleted studies leave behind."""

import os
import subprocess

import pytest
from sqlalchemy import select

from ibex_dse.db.queue import StepRecord
from ibex_dse.domain.cache_layout import MANIFEST, CacheLayout
from ibex_dse.service import cache
from ibex_dse.service.queue.claims import Failure
from tests.support.cache import put_entry
from tests.support.service import BUILT, error, get, sizes, submit


def stored_kinds(service):
    with service.database.read() as session:
        return sorted(session.scalars(select(StepRecord.kind)))


def steps_of(api, point):
    return {step["role"]: step for step in get(api, f"/points/{point['id']}")["steps"]}


def du(*paths):
    lines = subprocess.check_output(["du", "--summarize", "--total", "--block-size=1", *paths]).splitlines()
    return int(lines[-1].split()[0])


@pytest.mark.slow
def test_a_damaged_file_is_not_served_and_rebuild_mends_it(api, real_worker, service):
    submit(api)
    real_worker.run_all()
    (point,) = get(api, "/points")["items"]
    key = steps_of(api, point)["simulate"]["key"]
    entry, url = CacheLayout(service.settings.cache).entry(key), f"/steps/{key}/artifacts/case.json"
    whole = api.get(url).content
    for damage in (
        lambda: os.truncate(entry / "case.json", len(whole) // 2),
        lambda: (entry / "case.json").write_bytes(bytes(len(whole))),
        lambda: (entry / "case.json").unlink(),
        lambda: os.truncate(entry / MANIFEST, 100),
    ):
        damage()
        assert "Rebuild" in error(api.get(url), 404)["message"]
        assert steps_of(api, point)["simulate"]["pruned"]
        assert api.post(f"/points/{point['id']}/rebuild").status_code == 202
        assert real_worker.run_all() == ["simulate"]
        assert api.get(url).content == whole
    assert get(api, "/points")["items"] == [point]


def test_a_log_that_was_cut_short_is_served_from_the_database(api, worker, service):
    submit(api)
    claim = worker.claim("compile")
    log = CacheLayout(service.settings.cache).log(claim.key)
    log.parent.mkdir(parents=True)
    log.write_text(BUILT.log[:2])
    assert get(api, f"/steps/{claim.key}/log")["text"] == BUILT.log[:2]
    worker.end(claim, BUILT)
    assert get(api, f"/steps/{claim.key}/log")["text"] == BUILT.log


def test_the_cap_counts_the_disk_that_small_entries_and_the_logs_of_failures_take(service):
    layout = CacheLayout(service.settings.cache)
    layout.logs.mkdir(parents=True)
    for number in range(20):
        put_entry(service.settings, f"built{number}", {"case.json": b"{}"})
        for key in (f"built{number}", f"failed{number}"):
            layout.log(key).write_text("a log")

    def taken():
        return du(*layout.entries.iterdir(), *layout.logs.iterdir())

    before = taken()
    assert sum(entry.bytes for entry in cache.entries(service.settings)) >= before
    cache.prune(service, before // 2)
    assert 0 < taken() <= before // 2


def test_pruning_corrects_the_sizes_that_an_earlier_release_stored(api, worker, service):
    submit(api)
    claim = worker.claim("compile")
    worker.end(claim, BUILT)
    entry = put_entry(service.settings, claim.key, {"firmware.elf": b"small"})
    old_lock = service.settings.cache / "locks" / claim.key
    old_lock.parent.mkdir()
    old_lock.touch()
    assert cache.prune(service, 2**30) == []
    with service.database.read() as session:
        assert session.scalar(select(StepRecord.disk_bytes).where(StepRecord.key == claim.key)) >= du(entry)
    assert not old_lock.parent.exists()


def test_steps_that_never_ran_go_with_the_last_study_that_had_them(api, worker, service):
    first, second = submit(api, workload=sizes(1, 2, 3)), submit(api, workload=sizes(1))
    built, failed = worker.claim("verilate"), worker.claim("compile")
    worker.end(built, BUILT)
    put_entry(service.settings, built.key, {"simulator": b""})
    worker.end(failed, Failure("broken", "a log"))
    log = CacheLayout(service.settings.cache).log(failed.key)
    log.parent.mkdir()
    log.write_text("a log")

    api.delete(first)
    cache.prune_if_over(service)
    assert stored_kinds(service) == ["compile", "simulate", "verilate"]
    assert get(api, f"{second}/steps")["total"] == 3 and log.exists()
    api.delete(second)
    cache.prune_if_over(service)
    assert stored_kinds(service) == ["verilate"] and not log.exists()
    cache.prune(service, 0)
    assert stored_kinds(service) == []
    submit(api)
    assert worker.claim("verilate").key == built.key


def test_a_cancelled_study_keeps_its_steps(api, worker, service):
    study = submit(api)
    api.post(f"{study}/cancel")
    cache.prune(service, 0)
    assert get(api, f"{study}/steps", status="cancelled")["total"] == 3
