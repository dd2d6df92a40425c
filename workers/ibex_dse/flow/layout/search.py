"""Chooses the clocks of an Fmax search."""

from collections.abc import Sequence

from ibex_dse.domain.steps.fmax_search import Trial

MOST_TRIALS = 10
_STRIDE = 1.15
_CLOSE_ENOUGH = 1.02


def next_clock_mhz(start_mhz: float, trials: Sequence[Trial]) -> float | None:
    """Tightens the clock until timing fails, and then halves the gap. None ends the search."""
    met = max((trial for trial in trials if not trial.cause), key=lambda t: t.clock_mhz, default=None)
    failed = min((trial for trial in trials if trial.cause), key=lambda t: t.clock_mhz, default=None)
    if len(trials) == MOST_TRIALS:
        return None
    if met and failed:
        if failed.clock_mhz <= met.clock_mhz * _CLOSE_ENOUGH:
            return None
        clock = (met.clock_mhz + failed.clock_mhz) / 2
    elif met:
        clock = (met.fmax_mhz or met.clock_mhz) * _STRIDE
    elif failed:
        clock = min(failed.clock_mhz, failed.fmax_mhz or failed.clock_mhz) / _STRIDE
    else:
        clock = start_mhz
    return float(f"{clock:.4g}")
