import pytest

from ibex_dse.domain.errors import InputError
from ibex_dse.domain.study_file import dump_study, parse_study, validate_study
from ibex_dse.search.space import Space
from tests.support.searching import SEARCH, SWEEP

CALLS = {"calls": [{"algorithm": "ascon-128", "per_second": 1}]}
DESIGNS = {"core": ["micro", "small"]}


@pytest.mark.parametrize(
    ("study", "field", "words"),
    [
        ({"search": {"objectives": "enrgy_nj"}}, "search.objectives", "Did you mean energy_nj"),
        ({"search": {"objectives": "speed_up"}}, "search.objectives", "use cycles"),
        ({"search": {"objectives": "cpi"}}, "search.objectives", "neither more nor less"),
        ({"search": {"objectives": "die_area_um2"}}, "search.objectives", "route the front"),
        ({"search": {"objectives": "battery_days"}}, "search.objectives", "needs a [scenario]"),
        ({"search": SEARCH | {"limits": {"area_kge": {}}}}, "search.limits", "a min or a max"),
        ({"search": SEARCH | {"limits": {"cycles": {"min": 2, "max": 1}}}}, "search.limits", "above the max"),
        ({"search": SEARCH | {"budget": {}}}, "search.budget", "syntheses, points or minutes"),
        ({"search": SEARCH | {"across": "technology"}}, "search.across", "within one technology"),
        ({"search": SEARCH | {"sweeps": 2}}, "search.sweeps", "only 1"),
        ({"search": SEARCH | {"start": {"designs": [1]}}}, "search.start", "other sweeps"),
        ({"sweep": SWEEP | {"repeats": 9}}, "sweep.0.repeats", "than the budget has"),
        ({"sweep": SWEEP | {"measure": "area"}}, "sweep.0.measure", "needs energy"),
        ({"sweep": SWEEP | {"set": {"RV32M": ["none", "fats"]}}}, "sweep.0.set", "fats"),
        ({"sweep": SWEEP | {"core": ["small", "smal"]}}, "sweep.0.core", "Did you mean small"),
        ({"sweep": SWEEP | {"implementation": ["rv32i", "rv23i"]}}, "sweep.0.implementation", "rv23i"),
        ({"sweep": SWEEP | {"implementation": "xasconp"}}, "sweep", "needs the extension xasconp"),
        ({"scenario": CALLS, "sweep": DESIGNS}, "search.objectives", "of one call"),
        (
            {"scenario": CALLS, "sweep": DESIGNS, "search": {"objectives": "battery_days"}},
            "search.objectives",
            "needs a battery",
        ),
    ],
)
def test_a_search_that_cannot_run_is_refused_with_its_cause(catalog, study, field, words):
    with pytest.raises(InputError) as refusal:
        Space(catalog, validate_study({"search": SEARCH, "sweep": SWEEP} | study))
    assert refusal.value.field.startswith(field) and words in refusal.value.message


def test_a_bare_limit_takes_its_metrics_direction_and_the_file_reads_back():
    search = {"Objectives": "Battery-Days, area_kge", "limits": {"area_kge": 35, "fmax_mhz": 50}, "seed": 3}
    study = validate_study({"search": search, "scenario": CALLS, "sweep": DESIGNS})
    assert study.search.objectives == ("battery_days", "area_kge")
    assert (study.search.limits["area_kge"].max, study.search.limits["fmax_mhz"].min) == (35, 50)
    assert parse_study(dump_study(study)) == study
