from hypothesis import given
from hypothesis import strategies as st

from ibex_dse.reporting.rates import RateLine, leads_among

figures = st.integers(1, 12).map(float)


@given(st.lists(st.tuples(figures, figures, figures), min_size=1, max_size=6))
def test_the_leader_has_the_least_power_of_those_that_keep_up(designs):
    lines = [
        RateLine(point=point, idle_power_uw=idle, call_uj=call, most_per_second=most)
        for point, (idle, call, most) in enumerate(designs)
    ]
    leads = list(leads_among(lines))
    assert [lead.from_per_second for lead in leads] == [0, *(lead.to_per_second for lead in leads[:-1])]
    assert leads[-1].to_per_second == max(line.most_per_second for line in lines)
    for lead in leads:
        for share in (0.01, 0.5, 0.99):
            rate = lead.from_per_second + share * (lead.to_per_second - lead.from_per_second)
            least = min(line.power_uw(rate) for line in lines if line.most_per_second >= rate)
            assert lines[lead.point].power_uw(rate) <= least + 1e-9
