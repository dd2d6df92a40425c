import pytest

from ibex_dse.reporting.archive.differences import differences
from tests.support.reports import made_up, points_of


def tally(archived, here):
    found = differences(archived, here)
    return found.identical, found.pending, found.unmeasured, [each.field for each in found.results]


@pytest.mark.parametrize(
    ("archived", "here", "expected"),
    [
        ("cancelled", "done", (0, 0, 1, [])),
        ("running", "done", (0, 0, 1, [])),
        ("done", "cancelled", (0, 0, 1, [])),
        ("done", "queued", (0, 1, 0, [])),
        ("failed", "failed", (0, 0, 1, [])),
        ("done", "failed", (0, 0, 0, ["status"])),
    ],
)
def test_only_a_point_that_both_sides_measured_can_differ(catalog, archived, here, expected):
    (point,) = points_of(catalog, {})
    assert tally([made_up(point, archived)], [made_up(point, here)]) == expected


def test_what_was_added_here_is_no_difference(catalog):
    (cycles,) = points_of(catalog, {"measure": "cycles"})
    energy, other = points_of(catalog, {"workload": ["zigbee", "ipv6"]})
    here = [made_up(energy, cycles=5, energy_nj=1.0), made_up(other, cycles=9)]
    assert tally([made_up(cycles, cycles=5)], here) == (1, 0, 0, [])
    assert tally([made_up(cycles, cycles=6)], here) == (0, 0, 0, ["cycles"])
    assert tally([made_up(energy, cycles=5, energy_nj=2.0)], here) == (0, 0, 0, ["energy_nj"])
    assert tally([made_up(cycles, cycles=5)], here[1:]) == (0, 0, 0, ["point"])


def test_a_difference_is_named_by_all_that_sets_its_point_apart(catalog):
    points = points_of(catalog, {"clock_gating": [False, True], "alignment": [0, 1]})
    found = differences(*([made_up(point, cycles=cycles) for point in points] for cycles in (1, 2)))
    assert len({each.point for each in found.results}) == 4
