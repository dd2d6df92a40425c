"""The cache, exercised with the cheapest real step: a compile."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from ibex_dse.domain.cache_layout import MANIFEST, CacheLayout
from ibex_dse.domain.study_file import validate_study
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
