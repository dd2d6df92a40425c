"""Judges a routed design's timing."""

from collections.abc import Mapping

from ibex_dse.domain.values import spell
from ibex_dse.flow.layout.outcome import OTHER_SEED, misses_timing


def fmax_mhz(metrics: Mapping[str, float]) -> float:
    return 1000 / metrics["timing__shortest_period"]


def require_timing(metrics: Mapping[str, float], clock_mhz: float) -> None:
    if (slack := 1000 / clock_mhz - metrics["timing__shortest_period"]) < 0:
        raise misses_timing(
            f"it reaches {fmax_mhz(metrics):.1f} MHz, not {spell(clock_mhz)}, with a slack of {slack:.3f} ns"
        )
    if (hold := metrics["timing__hold__ws"]) < 0:
        raise misses_timing(f"a hold time is broken by {-hold:.3f} ns", OTHER_SEED)
