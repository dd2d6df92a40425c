"""What a replay counted, and how it is kept for pricing."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ibex_dse.flow.gates.netlist import Nets


@dataclass(frozen=True)
class Activity:
    """What each net did in the measured window."""

    cycles: int
    toggles: NDArray[np.int64]
    high_phases: NDArray[np.int64]
    """Half cycles spent at 1."""
    bin_cycles: int
    passes: int
    """A measure of the engine's work: at worst one for every 64 cycles, at best one for every 4096."""
    probes: Nets
    """For each net, its column of `bins`. Nets that always toggle together may share one."""
    bins: NDArray[np.unsignedinteger]
    """The toggles in every `bin_cycles` of the window, as `[bin, probe]`."""

    @property
    def duty(self) -> NDArray[np.float64]:
        return self.high_phases / (2 * self.cycles)

    def over_time(self, per_toggle: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each bin of `bin_cycles`, the sum over nets of toggles times `per_toggle`."""
        weights = np.bincount(self.probes, per_toggle)
        return np.array([(row * weights).sum() for row in self.bins])


def save_activity(activity: Activity, path: Path) -> None:
    """About half of the probes repeat another's series of bins, so each series is kept once."""
    numbers: dict[bytes, int] = {}
    narrowest = np.min_scalar_type(int(activity.bins.max()))
    by_probe = np.ascontiguousarray(activity.bins.T, narrowest)
    series_of_probe = [numbers.setdefault(series.tobytes(), len(numbers)) for series in by_probe]
    np.savez_compressed(
        path,
        cycles=activity.cycles,
        toggles=activity.toggles,
        high_phases=activity.high_phases,
        bin_cycles=activity.bin_cycles,
        passes=activity.passes,
        probes=activity.probes,
        series=np.frombuffer(b"".join(numbers), narrowest).reshape(len(numbers), -1),
        series_of_probe=series_of_probe,
    )


def load_activity(path: Path) -> Activity:
    with np.load(path) as stored:
        return Activity(
            cycles=int(stored["cycles"]),
            toggles=stored["toggles"],
            high_phases=stored["high_phases"],
            bin_cycles=int(stored["bin_cycles"]),
            passes=int(stored["passes"]),
            probes=stored["probes"],
            bins=stored["series"][stored["series_of_probe"]].T,
        )
