"""The spec that every stage of place and route shares, and what one hands to the next."""

from ibex_dse.domain.physical import Physical
from ibex_dse.domain.values import Frozen, Source


class StageSpec(Frozen):
    """A stage is given only what it reads, so that points which differ later share the stages before."""

    physical: Physical
    utilisation: float | None = None
    clock_mhz: float | None = None
    seed: int | None = None
    extraction: Source | None = None


class StageResult(Frozen):
    metrics: dict[str, float]
    """From OpenROAD's metrics JSON, of this stage and of those before it. The latest value stands."""
