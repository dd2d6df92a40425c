"""The sample of timed cycles: its estimate, and whether its error is what it says."""

import numpy as np
import pytest

from ibex_dse.domain.cache_layout import CacheLayout
from ibex_dse.domain.steps.activity import COUNTS_FILE, ActivitySpec
from ibex_dse.flow import cache
from ibex_dse.flow.gates import sampling
from ibex_dse.flow.gates.activity import load_activity
from ibex_dse.flow.gates.glitches import time_every_cycle
from ibex_dse.flow.power.design import load_design
from ibex_dse.flow.power.prices import price
from ibex_dse.flow.steps import activity
from tests.support.rtl import scratch_context

SEEDS = 200
CALLS = {
    "cipher": {"algorithm": "ascon-128", "implementation": "rv32i", "workload": {"message_bytes": 400}},
    "coremark": {"algorithm": "coremark", "workload": {"rounds": 1}},
    "co-processor": {
        "algorithm": "ascon-128",
        "extensions": ["ascon-coproc"],
        "workload": {"message_bytes": 65536},
    },
}


def estimates(strata, prices, settled, seeds=SEEDS):
    """What each seed would find, from the price of every cycle."""
    sizes, by_stratum = np.bincount(strata), prices[np.argsort(strata, kind="stable")]
    starts = sizes.cumsum() - sizes
    return [
        sampling.estimate(sizes, settled, lambda draw: by_stratum[starts[draw.strata] + draw.ranks], seed)
        for seed in range(seeds)
    ]


def assert_honest(found, true, settled):
    """In 200 fair trials, 182 to 197 succeed 99 times in 100."""
    held = sum(abs(each.total - true) <= each.error for each in found)
    errors = [each.error / (settled + each.total) for each in found]
    print(f"held {held} times in {len(found)}; error {np.mean(errors):.2%}; {len(found[0].values)} cycles")
    assert 182 <= held <= 197
    assert 0 < min(errors) <= max(errors) <= 0.005


def test_rare_and_heavy_cycles_are_not_missed():
    rng = np.random.default_rng(1)
    strata = rng.choice([3, 4, 9, 40], 300_000, p=[0.6, 0.3, 0.098, 0.002])
    prices = rng.exponential(strata**2)
    assert_honest(estimates(strata, prices, 1e6), prices.sum(), 1e6)


def test_cycles_that_vary_too_much_to_sample_are_all_timed():
    prices = np.random.default_rng(1).exponential(1, 20_000) ** 4
    (found,) = estimates(np.zeros(len(prices), int), prices, 0, seeds=1)
    assert found.error <= 0.005 * found.total
    assert len(found.values) > 0.95 * len(prices)


def test_a_call_without_glitches_has_no_error():
    (found,) = estimates(np.repeat([0, 2], 20_000), np.zeros(40_000), 5.0, seeds=1)
    assert (found.total, found.error) == (0, 0)


@pytest.mark.slow
@pytest.mark.parametrize("name", CALLS)
def test_the_interval_holds_the_figure_of_every_cycle_95_times_in_100(
    evaluate, settings, exhaustive, monkeypatch, name
):
    if name != "cipher" and not exhaustive:
        pytest.skip("a long call: run with --exhaustive")
    (point,) = evaluate(**CALLS[name], measure="energy")
    step, layout = point.plan["activity"], CacheLayout(settings.cache)
    needs = {role: cache.load(layout, key) for role, key in step.needs.items()}
    spec = ActivitySpec.model_validate(step.spec | {"delays": "every-cycle"})
    replays = []
    monkeypatch.setattr(
        activity,
        "time_every_cycle",
        lambda replay, *more: replays.append(replay) or time_every_cycle(replay, *more),
    )
    with scratch_context(settings, needs) as context:
        activity.run(spec, context)
        whole = load_activity(context.folder / COUNTS_FILE)
        sizes = replays[0].census.sum(axis=0)
        strata, ranks = np.repeat(np.arange(len(sizes)), sizes), np.concatenate(list(map(np.arange, sizes)))
        prices = replays[0].time(sampling.Draw(strata, ranks, np.ones(len(ranks)))).prices
        netlist, electrical = load_design(context, spec.liberty)
    per_toggle = price(netlist, electrical, whole).per_toggle(netlist.net_count)
    settled = (per_toggle * whole.toggles).sum()
    found = estimates(strata, prices, settled)
    assert prices.sum() == pytest.approx(whole.glitches.pj_by_bin.sum())
    assert_honest(found, prices.sum(), settled)

    # The point's own sample is the first of these, although the engine timed those cycles apart.
    metrics, sampled = point.report.metrics, load_activity(layout.entry(step.key) / COUNTS_FILE).glitches
    assert (whole.glitches.timed_cycles, whole.glitches.error_pj) == (metrics["cycles"], 0)
    assert sampled.timed_cycles == len(found[0].values) < metrics["cycles"]
    assert 1000 * metrics["energy_glitch_nj"] == pytest.approx(found[0].total, rel=1e-5)
    assert 1000 * metrics["energy_error_nj"] == pytest.approx(found[0].error, rel=1e-5)
    assert sampled.pj_by_bin.sum() == pytest.approx(found[0].total)
    # The sampled trace follows the whole one. A correlation would mostly measure how flat that is.
    (slope, _), covariance = np.polyfit(whole.glitches.pj_by_bin, sampled.pj_by_bin, 1, cov=True)
    assert abs(slope - 1) < 3 * np.sqrt(covariance[0, 0]) < slope
