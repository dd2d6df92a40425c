from collections import defaultdict

from ibex_dse.domain.stages import STAGES
from ibex_dse.planning.plan.point import plan
from tests.support.reports import points_of

EVERY_TOOL = {kind: {kind: "1"} for kind in STAGES}


def test_steps_read_alike_only_if_they_are_one_step(catalog):
    options = {"cache_round_0": [False, True], "cache_round_1": [False, True]}
    points = points_of(
        catalog,
        {
            "algorithm": "aes-128-ctr",
            "implementation": "ooijen-opt2",
            "options": options,
            "optimisation": ["O2", "Os"],
        },
        {"core": ["small", "micro"], "extensions": [[], ["zbkb"]], "implementation": ["portable", "zbkb"]},
        {
            "extensions": "zbkb",
            "set": {"zbkb.rotate_cycles": [1, 2], "WaitStates": [0, 1], "RegFile": ["ff", "latch"]},
        },
        {
            "compressed": [True, False],
            "alignment": [0, 1],
            "operation": ["encrypt", "decrypt"],
            "timing_check": 2,
        },
        {"strategy": ["area", "speed"], "clock_mhz": [40, 50], "clock_gating": [False, True], "repeats": 2},
        {"delays": ["timed", "zero"], "sram_kib": [16, 64]},
    )
    keys, titles = defaultdict(set), defaultdict(set)
    for point in points:
        for step in plan(catalog, point, EVERY_TOOL).values():
            keys[step.kind, step.title].add(step.key)
            titles[step.key].add(step.title)
    assert [title for title, found in keys.items() if len(found) > 1] == []
    # A step that points share has one title, so it must be true of them all.
    assert [found for found in titles.values() if len(found) > 1] == []
    assert ("compile", "ascon-128/zbkb encrypt -O2, for rv32imc_zbkb zbkb.rotate_cycles=2") in keys
