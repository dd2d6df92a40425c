"""What a step writes does not grow with the call. The sandbox's limit is scaled down to show that."""

import random
from dataclasses import replace

import numpy as np
import pytest

from ibex_dse.catalog.uploads import local
from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.steps.activity import COUNTS_FILE, ActivitySpec
from ibex_dse.flow import cache, sandbox
from ibex_dse.flow.gates.activity import load_activity
from ibex_dse.flow.gates.glitches import time_every_cycle
from ibex_dse.flow.gates.timed_circuit import Delays
from ibex_dse.flow.steps import activity
from tests.support.clocked_design import design, stimulus
from tests.support.gates import replay_of, write_trace
from tests.support.rtl import scratch_context

pytestmark = pytest.mark.slow

PROGRAM = """
#include "dse.h"
static volatile unsigned state = 1;
static void stir(int rounds) { while (rounds--) state = (state << 3 ^ state >> 5) + rounds; }
int main(void) {
  stir(%d);
  dse_region_begin();
  stir(%d);
  dse_region_end();
  return 0;
}
"""
OUTPUT_BYTES = 20 * 2**20
"""The counts of `small` take 15 MB, however long the call. Its ports and states take 75 bytes a cycle."""


def assert_same(ours, theirs):
    for name, value in vars(theirs).items():
        if name == "glitches":
            assert_same(ours.glitches, value)
        else:
            assert np.array_equal(getattr(ours, name), value), name


@pytest.mark.parametrize(
    ("set_up", "measured", "cache_on"),
    [(0, 40_000, False), (40_000, 100, False), (0, 40_000, True)],
    ids=["a long window", "a long set-up", "a cache"],
)
def test_a_call_whose_trace_passes_the_output_limit_gets_the_same_counts(
    evaluate, settings, tmp_path, monkeypatch, exhaustive, set_up, measured, cache_on
):
    if cache_on and not exhaustive:
        pytest.skip("another core to build: run with --exhaustive")
    home = settings.model_copy(update={"home": tmp_path / "home"})
    (tmp_path / "stir.c").write_text(PROGRAM % (set_up, measured))
    upload = local.add_paths(home, [tmp_path / "stir.c"]).id
    core = {"set": {"ICache": True}} if cache_on else {}
    (point,) = evaluate(settings=home, algorithm=upload, implementation=upload, measure="energy", **core)
    step, layout = point.plan["activity"], CacheLayout(settings.cache)
    needs = {role: cache.load(layout, key) for role, key in step.needs.items()}

    monkeypatch.setattr(sandbox, "MAX_OUTPUT_BYTES", OUTPUT_BYTES)
    monkeypatch.setattr("ibex_dse.flow.gates.engine.MAX_NOTE_BYTES", 2**16)
    with scratch_context(home, needs) as context:
        confined = sandbox.Sandbox((context.scratch,), tuple(each.folder for each in needs.values()))
        activity.run(ActivitySpec.model_validate(step.spec), replace(context, sandbox=confined))
        counts = load_activity(context.folder / COUNTS_FILE)
        # Only a short window leaves its notes. Of a long one, timing has replayed the stream.
        assert (context.scratch / "notes").exists() == bool(set_up)
        checked = int((context.scratch / "log").read_text().split("match the RTL in ")[1].split()[0])
    assert 75 * checked > OUTPUT_BYTES
    assert_same(counts, load_activity(layout.entry(step.key) / COUNTS_FILE))


def test_every_cycle_of_a_broken_window_is_timed_alike_without_notes(engine, toy, tmp_path, monkeypatch):
    netlist, columns = toy(design(random.Random(1))), stimulus(random.Random(2), 2000)
    trace = write_trace(tmp_path / "ports", netlist, columns, {*range(128, 300), 640, *range(1023, 1990)})
    slow_nands = {("NAND2", pin, "Y"): np.full((1, 2, 2), ticks) for pin, ticks in (("A", 30.0), ("B", 50.0))}

    def glitches():
        replay = replay_of(engine, netlist, trace)
        counts = replay.count()
        replay.give_delays(Delays(slow_nands, {}, inputs=1), np.ones(netlist.net_count))
        return time_every_cycle(replay, counts)

    from_notes = glitches()
    monkeypatch.setattr("ibex_dse.flow.gates.engine.MAX_NOTE_BYTES", 1000)
    assert_same(glitches(), from_notes)
    assert from_notes.swings.sum() > 100
    assert not (tmp_path / "notes").exists()
