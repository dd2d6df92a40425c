"""A point, written as a sweep, is that point again: "Route these" depends on it."""

import pytest

from ibex_dse.catalog.examples import load_examples
from ibex_dse.catalog.expand import expand
from ibex_dse.catalog.restate import as_sweep
from ibex_dse.domain.study_file import validate_study

UNUSUAL = {
    "sweep": [
        {
            "algorithm": "ascon-128",
            "extensions": "zbkb",
            "set": {"RegFile": "latch", "zbkb.rotate_cycles": 2},
            "workload": [
                {"message_bytes": 0, "ad_bytes": 0, "fill": "zero"},
                {"preset": "ipv6", "seed": 3},
                {"key": "00" * 16, "message": "", "expected": "ab" * 16},
                {"operation": "decrypt", "message": "cd" * 20},
            ],
            "alignment": 1,
            "timing_check": True,
            "strategy": "speed",
            "clock_gating": True,
            "repeats": 2,
            "sram_kib": 64,
            "memory_energy": ["technology", "moura-28nm", {"read_fj_per_bit": 1, "write_fj_per_bit": 2}],
        }
    ]
}


@pytest.mark.parametrize("name", [*load_examples(), "unusual"])
def test_a_restated_point_expands_to_itself(catalog, name):
    study = load_examples().get(name) or validate_study(UNUSUAL)
    points = expand(catalog, study).points
    for point in points[:: 1 + len(points) // 40]:
        (again,) = expand(catalog, validate_study({"sweep": as_sweep(catalog, point)})).points
        assert again.model_dump(exclude={"unmeasured"}) == point.model_dump(exclude={"unmeasured"})
