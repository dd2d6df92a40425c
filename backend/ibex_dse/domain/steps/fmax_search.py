"""What the search for a layout's highest clock gives."""

from ibex_dse.domain.values import Frozen


class Trial(Frozen):
    clock_mhz: float
    cause: str | None
    """Why it failed, if it did."""
    fmax_mhz: float | None = None
    area_um2: float | None = None


class SearchResult(Frozen):
    trials: tuple[Trial, ...]

    @property
    def closed_mhz(self) -> float | None:
        return max((trial.clock_mhz for trial in self.trials if trial.cause is None), default=None)
