"""What a replay counted, and how it is kept for pricing."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ibex_dse.flow.gates.netlist import Nets


@dataclass(frozen=True)
class Glitches:
    """What delays add to the settled toggles, scaled up to the whole window if only a sample was timed."""

    timed_cycles: int
    toggles: NDArray[np.float64]
    """By net: further crossings of half the supply."""
    swings: NDArray[np.float64]
    """By net: the further distance that it travels, in full swings. This is what costs energy."""
    pj_by_bin: NDArray[np.float64]
    error_pj: float
    """The half-width of the 95% interval of their sum."""


@dataclass(frozen=True)
class Activity:
    """What each net did in the measured window."""

    cycles: int
    toggles: NDArray[np.int64]
    """From one settled value to the next."""
    high_phases: NDArray[np.int64]
    """Half cycles spent at 1."""
    bin_cycles: int
    passes: int
    """A measure of the engine's work: at worst one for every 64 cycles, at best one for every 4096."""
    probes: Nets
    """For each net, its column of `bins`. Nets that always toggle together may share one."""
    bins: NDArray[np.unsignedinteger]
    """The toggles in every `bin_cycles` of the window, as `[bin, probe]`."""
    glitches: Glitches | None = None

    @property
    def all_toggles(self) -> NDArray[np.int64]:
        """Glitches included."""
        return self.toggles + (np.rint(self.glitches.toggles).astype(np.int64) if self.glitches else 0)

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
    glitches = asdict(activity.glitches) if activity.glitches else {}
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
        **{f"glitch_{name}": value for name, value in glitches.items()},
    )


def load_activity(path: Path) -> Activity:
    with np.load(path) as stored:
        glitches = None
        if "glitch_toggles" in stored:
            glitches = Glitches(
                timed_cycles=int(stored["glitch_timed_cycles"]),
                toggles=stored["glitch_toggles"],
                swings=stored["glitch_swings"],
                pj_by_bin=stored["glitch_pj_by_bin"],
                error_pj=float(stored["glitch_error_pj"]),
            )
        return Activity(
            cycles=int(stored["cycles"]),
            toggles=stored["toggles"],
            high_phases=stored["high_phases"],
            bin_cycles=int(stored["bin_cycles"]),
            passes=int(stored["passes"]),
            probes=stored["probes"],
            bins=stored["series"][stored["series_of_probe"]].T,
            glitches=glitches,
        )
