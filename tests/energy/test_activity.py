"""Counts come back from the cache as they went in."""

import numpy as np
import pytest

from ibex_dse.flow.gates.activity import Activity, Glitches, load_activity, save_activity


@pytest.mark.parametrize("most", [0, 255, 256, 65_535, 65_536, 2**32 - 1])
@pytest.mark.parametrize("bin_count", [1, 200])
def test_saved_counts_are_loaded_unchanged(tmp_path, most, bin_count):
    rng = np.random.default_rng(1)
    distinct = rng.integers(0, most, (bin_count, 5), np.uint32, endpoint=True)
    distinct[0, 3] = most
    bins = distinct[:, [0, 1, 1, 2, 3, 0, 4]]
    probes = np.array([0, 1, 2, 3, 4, 5, 6, 2, 0])
    toggles = bins.sum(axis=0, dtype=np.int64)[probes]
    saved = Activity(2**33, toggles, rng.integers(0, 2**34, len(probes)), 7, 3, probes, bins)

    save_activity(saved, tmp_path / "counts.npz")
    loaded = load_activity(tmp_path / "counts.npz")

    for name, value in vars(saved).items():
        assert np.array_equal(getattr(loaded, name), value), name
    prices = rng.random(len(probes))
    assert loaded.over_time(prices).tolist() == saved.over_time(prices).tolist()


def test_saved_glitches_are_loaded_unchanged(tmp_path):
    rng, ones = np.random.default_rng(1), np.ones(3, int)
    glitches = Glitches(5, rng.random(3), rng.random(3), rng.random(2), 0.25)
    saved = Activity(9, ones, ones, 5, 1, 0 * ones, np.ones((2, 1), np.uint32), glitches)
    save_activity(saved, tmp_path / "counts.npz")
    loaded = load_activity(tmp_path / "counts.npz").glitches
    for name, value in vars(glitches).items():
        assert np.array_equal(getattr(loaded, name), value), name
