"""Properties of comparisons over random studies that mix everything. Their figures are made up."""

import random

from hypothesis import given, settings
from hypothesis import strategies as st

from ibex_dse.domain.flags import Flag
from ibex_dse.domain.study import Study
from ibex_dse.planning.expand import expand
from ibex_dse.reporting.baselines import Choice, choose_again, choose_baselines
from ibex_dse.reporting.best import find_best
from ibex_dse.reporting.fronts import find_fronts, read_objectives
from ibex_dse.reporting.missing import baseline_sweeps
from ibex_dse.reporting.question import read_question
from ibex_dse.reporting.ratios import compare_reports
from ibex_dse.reporting.subjects import subject_of
from tests.support.reports import made_up, points_of

GIVEN = [{"read_fj_per_bit": figure, "write_fj_per_bit": 1} for figure in (1, 2)]
CHOICES = {
    "algorithm": ["ascon-128", "chacha20-poly1305"],
    "operation": ["encrypt", "decrypt"],
    "core": ["small", "maxperf"],
    "optimisation": ["O2", "Os"],
    "workload": ["zigbee", "ipv6", {"preset": "zigbee", "seed": 1}],
    "alignment": [0, 1],
    "technology": ["osu018", "xc7"],
    "clock_mhz": [50, 25],
    "strategy": ["area", "speed"],
    "clock_gating": [False, True],
    "sram_kib": [16, 64],
    "memory_energy": ["technology", "moura-28nm", *GIVEN],
    "repeats": [1, 2],
    "measure": ["energy", "cycles", "area"],
    "WaitStates": [0, 2],
    "RegFile": ["ff", "latch"],
}


@st.composite
def sweeps(draw):
    """Each departs from one usual point on a few axes, so that some points have a baseline and some not."""
    extensions = draw(st.sampled_from([[[], ["zbkb"]], [[]], [["zbkb"]], [["zbkb"], ["zbkb", "xascon"]]]))
    sweep = {"extensions": extensions, "set": {}}
    for key in draw(st.lists(st.sampled_from(list(CHOICES)), max_size=3, unique=True)):
        values = draw(st.lists(st.sampled_from(CHOICES[key]), min_size=1, max_size=2, unique_by=repr))
        if key in ("WaitStates", "RegFile"):
            sweep["set"][key] = values
        else:
            sweep[key] = values[0] if key in ("repeats", "measure") else values
    return sweep


STUDIES = st.lists(sweeps(), min_size=1, max_size=3)
SEEDS = st.integers(0, 1000)


def measured(points, seed):
    chance, reports = random.Random(seed), []
    for point in points:
        figures = {"cycles": chance.randint(90, 99), "memory_bytes": chance.randint(1, 9)}
        report = made_up(point, "failed" if chance.random() < 0.1 else "done", **figures)
        if chance.random() < 0.1:
            late = Flag.model_validate({"code": "timing-not-met", "message": ""})
            report = report.model_copy(update={"flags": (late,)})
        reports.append(report)
    return reports


def circumstances(report):
    """Written out here, and not taken from the declarations that are under test."""
    job = (report.operation, report.workload, report.message_bytes, report.seed, report.alignment)
    silicon = (report.technology, report.clock_mhz, report.strategy, report.clock_gating, report.repeats)
    return (*job, *silicon, report.sram_kib, report.parameters.get("WaitStates", 0))


def same_memory(first, second):
    return None in (first.memory_energy, second.memory_energy) or first.memory_energy == second.memory_energy


@settings(max_examples=150)
@given(STUDIES, SEEDS)
def test_no_default_ratio_crosses_a_condition(catalog, study, seed):
    points = compare_reports(measured(points_of(catalog, *study), seed))
    extensions_vary = len({point.extensions for point in points}) > 1
    for point in points:
        twins = [
            other
            for other in points
            if (other.algorithm, circumstances(other)) == (point.algorithm, circumstances(point))
            and (other.core, other.parameters, other.extensions) == (point.core, point.parameters, ())
            and other.memory_energy == point.memory_energy
        ]
        if point.baseline is None:
            assert point.speed_up is None and "no point on" in point.missing_ratios["speed_up"]
            assert not (extensions_vary and twins)
            continue
        base = points[point.baseline - 1]
        assert (base.algorithm, circumstances(base)) == (point.algorithm, circumstances(point))
        assert same_memory(base, point)
        assert point.speed_up == base.metrics["cycles"] / point.metrics["cycles"]
        if extensions_vary:
            assert (base.core, base.parameters, base.extensions) == (point.core, point.parameters, ())
            assert all(base.metrics["cycles"] <= twin.metrics["cycles"] for twin in twins)


@settings(max_examples=60)
@given(STUDIES, SEEDS, st.booleans())
def test_whatever_differs_from_a_chosen_baseline_is_named(catalog, study, seed, everywhere):
    reports = measured(points_of(catalog, *study), seed)
    points = compare_reports(reports, Choice(1 + seed % len(reports), everywhere=everywhere))
    fields = [key for key in CHOICES if key not in ("measure", "memory_energy", "WaitStates", "RegFile")]
    for point in points:
        base = points[point.baseline - 1]
        for name in (*fields, "extensions", "implementation"):
            assert (name in point.baseline_differs) == (getattr(point, name) != getattr(base, name))
        for name in ("WaitStates", "RegFile"):
            differs = point.parameters.get(name) != base.parameters.get(name)
            assert (f"set.{name}" in point.baseline_differs) == differs


@settings(max_examples=60)
@given(STUDIES, SEEDS)
def test_fronts_and_answers_hold_only_sound_points_under_one_set_of_conditions(catalog, study, seed):
    reports = measured(points_of(catalog, *study), seed)
    subjects = [subject_of(number, report) for number, report in enumerate(reports)]
    sound = [report for report in reports if report.status == "done" and not report.flags]

    def costs(report):
        return report.metrics["cycles"], report.metrics["memory_bytes"]

    def rivals(report):
        key = (circumstances(report), report.memory_energy)
        return [costs(other) for other in sound if (circumstances(other), other.memory_energy) == key]

    for front in find_fronts(subjects, read_objectives("cycles,memory_bytes", "")):
        members = [reports[point] for point in front.points]
        assert all(member in sound for member in members)
        assert all(circumstances(each) == circumstances(members[0]) for each in members)
        assert all(same_memory(first, second) for first in members for second in members)
        for cycles, memory in map(costs, members):
            beaten_by = [other for other in rivals(members[0]) if other[0] <= cycles and other[1] <= memory]
            assert set(beaten_by) <= {(cycles, memory)}
    for answer in find_best(subjects, read_question("fastest under 5 B")):
        if answer.best is not None:
            best = reports[answer.best]
            assert best in sound and best.metrics["memory_bytes"] <= 5
            assert all(best.metrics["cycles"] <= cycles for cycles, memory in rivals(best) if memory <= 5)


@settings(max_examples=60)
@given(STUDIES, SEEDS, st.sampled_from(["default", "chosen", "pinned"]))
def test_baselines_chosen_before_the_results_catch_up_with_them(catalog, study, seed, way):
    points = points_of(catalog, *study)
    one = seed % len(points)
    choice = {"default": Choice(), "chosen": Choice(one), "pinned": Choice(pinned=frozenset({one}))}[way]
    queued = [subject_of(number, made_up(point, "queued")) for number, point in enumerate(points)]
    ended = [subject_of(number, report) for number, report in enumerate(measured(points, seed))]

    early = choose_baselines(queued, choice)
    caught_up = choose_again(early, range(len(points)), lambda numbers: [ended[each] for each in numbers])
    fresh = choose_baselines(ended, choice)
    assert (caught_up.of, caught_up.wanted, caught_up.splits) == (fresh.of, fresh.wanted, fresh.splits)


@settings(max_examples=60)
@given(STUDIES)
def test_measuring_the_missing_baselines_leaves_none_missing(catalog, study):
    def baselines_of(points):
        # More measurements give more figures.
        figures = {"cycles": {}, "area": {"area_kge": 1}, "energy": {"area_kge": 1, "energy_nj": 1}}
        reports = (made_up(point, cycles=100, **figures[point.measure[-1]]) for point in points)
        return choose_baselines(subject_of(number, report) for number, report in enumerate(reports))

    points = points_of(catalog, *study)
    added, impossible = baseline_sweeps(
        catalog, dict(enumerate(points)), baselines_of(points), range(len(points))
    )
    assert not impossible
    whole = [*points, *(expand(catalog, Study(sweep=tuple(added))).points if added else ())]
    after = baselines_of(whole)
    assert not after.wanted
    assert all(
        set(point.measure) <= set(whole[after.of[number]].measure) for number, point in enumerate(whole)
    )
