"""The clocks that an Fmax search tries."""

from hypothesis import given
from hypothesis import strategies as st

from ibex_dse.domain.steps.fmax_search import SearchResult, Trial
from ibex_dse.flow.layout.search import MOST_TRIALS, next_clock_mhz


def search(start_mhz, trial_at):
    trials = []
    while clock := next_clock_mhz(start_mhz, trials):
        trials.append(trial_at(clock))
    return SearchResult(trials=trials)


@given(limit=st.floats(20, 2000), start=st.floats(0.5, 1.7), spare=st.floats(1, 1.3))
def test_it_ends_within_two_percent_of_the_limit(limit, start, spare):
    def trial_at(clock):
        reached = min(limit, clock * spare)
        return Trial(clock_mhz=clock, cause=None if clock <= limit else "too fast", fmax_mhz=reached)

    found = search(limit * start, trial_at)
    assert limit / 1.02 <= found.closed_mhz <= limit
    assert len({trial.clock_mhz for trial in found.trials}) == len(found.trials)


def test_it_gives_up_when_nothing_closes():
    found = search(100, lambda clock: Trial(clock_mhz=clock, cause="too dense"))
    assert (found.closed_mhz, len(found.trials)) == (None, MOST_TRIALS)
