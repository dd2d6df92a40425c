"""The cache, exercised with the cheapest real step: a compile."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ibex_dse.domain import checksums
from ibex_dse.domain.cache_layout import MANIFEST, CacheLayout
from ibex_dse.domain.cache_lock import holder, try_lock
from ibex_dse.domain.study_file import validate_study
from ibex_dse.flow import cache
from ibex_dse.flow.runner import NeedsMissing, execute
from ibex_dse.flow.toolchain import detect
from ibex_dse.planning.expand import expand
from ibex_dse.planning.plan.point import plan
from ibex_dse.settings import Settings


@pytest.fixture(scope="module")
def steps(catalog):
    study = validate_study(
        {"sweep": {"algorithm": "ascon-128", "implementation": "rv32i-size", "measure": "cycles"}}
    )
    return plan(catalog, expand(catalog, study).points[0], detect())


@pytest.fixture
def empty(tmp_path):
    return Settings(home=tmp_path, cache_dir=tmp_path / "a cache with spaces")


def test_workers_that_want_one_step_build_it_once(steps, empty):
    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(lambda _: execute(steps["compile"], empty), range(4)))
    assert [outcome.status for outcome in outcomes] == ["done"] * 4
    assert sorted(outcome.cached for outcome in outcomes) == [False, True, True, True]


def flip_a_byte(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize(
    "damage",
    [
        lambda entry: flip_a_byte(next(entry.glob("*.elf"))),
        lambda entry: next(entry.glob("*.elf")).unlink(),
        lambda entry: (entry / MANIFEST).write_text(""),
        lambda entry: (entry / MANIFEST).write_text(
            (entry / MANIFEST).read_text().replace('"code_bytes": ', '"code_bytes": 1')
        ),
    ],
)
def test_a_damaged_entry_is_a_miss(steps, empty, damage):
    first = execute(steps["compile"], empty)
    damage(CacheLayout(empty.cache).entry(steps["compile"].key))
    second = execute(steps["compile"], empty)
    assert (second.cached, second.result) == (False, first.result)


def test_damage_is_seen_in_an_entry_whose_checksums_are_remembered(steps, empty, monkeypatch):
    monkeypatch.setattr(checksums, "_SETTLED_SECONDS", 0.05)
    layout, key = CacheLayout(empty.cache), steps["compile"].key
    execute(steps["compile"], empty)
    time.sleep(0.1)
    assert cache.load(layout, key)
    elf = next(layout.entry(key).glob("*.elf"))
    before = elf.stat()
    flip_a_byte(elf)
    os.utime(elf, ns=(before.st_atime_ns, before.st_mtime_ns))
    time.sleep(0.1)
    assert cache.load(layout, key) is None


def test_a_step_leaves_only_its_entry_and_its_log(steps, empty):
    execute(steps["compile"], empty)
    with pytest.raises(NeedsMissing):
        execute(steps["simulate"], empty)
    keys = [step.key for step in steps.values()]
    left = {path.parent.name for path in empty.cache.rglob("*") if path.name.startswith(tuple(keys))}
    assert left == {"entries", "logs"}


def test_readers_share_a_lock_and_keep_out_a_writer_of_that_key_alone(empty):
    layout = CacheLayout(empty.cache)
    with holder(layout) as writer:
        with holder(layout) as one, holder(layout) as two:
            assert try_lock(one, "key", shared=True) and try_lock(two, "key", shared=True)
            assert not try_lock(writer, "key")
            assert try_lock(writer, "another key")
            assert not try_lock(one, "another key", shared=True)
        assert try_lock(writer, "key")


def test_a_step_names_the_inputs_that_were_pruned(steps, empty):
    execute(steps["compile"], empty)
    with pytest.raises(NeedsMissing) as missing:
        execute(steps["simulate"], empty)
    assert missing.value.keys == [steps["verilate"].key]


def test_a_source_that_changed_after_planning_fails_and_caches_nothing(steps, empty):
    spec = steps["compile"].spec
    stale = spec | {"sources": [source | {"sha256": "0" * 64} for source in spec["sources"]]}
    step = steps["compile"].model_copy(update={"spec": stale})
    outcome = execute(step, empty)
    layout = CacheLayout(empty.cache)
    assert outcome.status == "failed"
    assert "has changed since this point was planned" in outcome.error
    assert outcome.error in layout.log(step.key).read_text()
    assert not layout.entry(step.key).exists()


def test_a_step_planned_for_other_tools_is_not_run(steps, empty):
    step = steps["compile"].model_copy(update={"tools": steps["compile"].tools | {"gcc": "99.1"}})
    assert "not those it was planned with" in execute(step, empty).error
