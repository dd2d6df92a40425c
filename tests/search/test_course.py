import pytest

from ibex_dse.domain.search import Budget, Start
from tests.support.searching import SWEEP, Played, figures, space_of

LIMITED = {"objectives": "energy_nj", "limits": {"area_kge": 22.5}}


@pytest.fixture(scope="module")
def space(catalog):
    return space_of(catalog)


@pytest.fixture(scope="module")
def played(space):
    return Played(space).play()


def test_it_spends_its_budget_on_several_netlists_at_once(played):
    assert len({point.ibex.label for point in played.in_full}) == played.report.spent.syntheses == 8
    assert played.most_at_once == 4
    assert (played.report.ending, played.report.verdict) == ("budget", "best found")
    assert played.report.summary.startswith(
        "Measured 8 of 32 designs, on 8 of 32 netlists, and only the cycles"
    )


@pytest.mark.parametrize("order", [1, 2])
def test_neither_the_order_of_results_nor_restarts_change_its_points(space, played, order):
    assert list(Played(space).play(order=order, forgetting=order == 2).points.points) == list(
        played.points.points
    )


def test_more_budget_ends_where_the_larger_budget_would(space, played):
    resumed = Played(space).play(Budget(syntheses=3))
    assert len(resumed.in_full) == 3
    resumed.play()
    assert sorted(map(repr, resumed.points.points)) == sorted(map(repr, played.points.points))


def test_it_finds_the_front_with_a_quarter_of_the_syntheses(space, played):
    whole = Played(space).play(Budget(syntheses=32))
    assert (whole.report.ending, whole.report.verdict, len(whole.in_full)) == ("exhausted", "optimal", 32)
    ends = [(each.best()[0], each.best()[-1]) for each in (played, whole)]
    assert ends[0] == ends[1]


def test_it_finds_the_best_within_a_limit(catalog):
    space = space_of(catalog, **LIMITED)
    within = (each.point for each in space.sample if figures(each.point)["area_kge"] <= 22.5)
    assert Played(space).play().best() == [min(within, key=lambda point: figures(point)["energy_nj"])]


def test_with_nothing_within_the_limits_it_names_the_closest(catalog):
    played = Played(space_of(catalog, objectives="energy_nj", limits={"area_kge": 5})).play()
    (found,) = played.report.found
    assert found.points == ()
    assert played.points.points[found.nearest].ibex.label == "small RV32M=none RegFile=latch"


def test_a_failed_design_leaves_even_an_exhausted_space_at_best_found(space):
    played = Played(space, model=lambda point: None if point.ibex.label == "small" else figures(point))
    report = played.play(Budget(syntheses=32)).report
    assert (report.ending, report.verdict) == ("exhausted", "best found")


def test_it_gives_up_where_no_design_has_its_objective(catalog):
    report = Played(space_of(catalog, objectives="luts", budget={"syntheses": 30})).play().report
    assert report.ending == "stuck" and "No design has a value for luts" in report.notice
    assert report.spent.syntheses < 20


def test_what_was_cached_is_free_and_steers(space, played):
    first = [trial.design for trial in played.record.trials if not trial.scout]
    start = Start(designs=tuple(first[:6]), netlists=(first[6],))
    report = Played(space, start).play(Budget(syntheses=3)).report
    assert report.spent.syntheses == 3
    assert report.seen.netlists - report.seen.free_netlists == 3
    assert report.seen.free_netlists >= 6


def test_firmware_is_tried_on_netlists_that_exist_and_the_impossible_costs_nothing(catalog):
    space = space_of(catalog, SWEEP | {"implementation": "all"}, budget={"syntheses": 6})
    assert space.extent.designs < space.extent.combinations
    played = Played(space).play()
    assert len({point.ibex.label for point in played.in_full}) == 6 < len(played.in_full)


def test_each_workload_has_its_own_front_unless_it_may_compete(catalog):
    sweep = SWEEP | {"workload": ["zigbee", "ipv6"], "clock_gating": [False, True]}
    report = Played(space_of(catalog, sweep, across="clock_gating", budget={"syntheses": 4})).play().report
    assert sorted(found.group for found in report.found if found.points) == ["ipv6", "zigbee"]
    assert report.spent.syntheses == 4


def test_budgets_of_points_and_of_minutes(catalog):
    played = Played(space_of(catalog, budget={"points": 5})).play()
    assert len(played.points.points) == len(played.in_full) == 5
    late = Played(space_of(catalog, budget={"minutes": 2})).play(minutes=2)
    assert (late.report.ending, len(late.points.points)) == ("budget", 0)


def test_an_objective_in_cycles_needs_no_netlist(catalog):
    played = Played(space_of(catalog, objectives="cycles", budget={"points": 6})).play()
    assert {point.measure for point in played.points.points} == {("cycles",)}


def test_a_vast_space_is_never_expanded(catalog):
    counters = {"MHPMCounterNum": list(range(30)), "MHPMCounterWidth": list(range(1, 65))}
    sweep = SWEEP | {"set": SWEEP["set"] | counters, "clock_mhz": {"from": 1, "to": 10_000}}
    space = space_of(catalog, sweep, across="clock_mhz", budget={"syntheses": 6}, **LIMITED)
    played = Played(space).play()
    assert played.report.space.model_dump() == {
        "combinations": 614_400_000,
        "designs": None,
        "netlists": None,
    }
    assert space.design.cache_info().misses < 5_000
    assert figures(played.best()[0])["energy_nj"] < figures(space.design(0).point)["energy_nj"] / 2
