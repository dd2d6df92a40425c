"""The record of a search, from which its course goes on after any interruption."""

from collections.abc import Iterable

from pydantic import BaseModel

from ibex_dse.domain.metrics import METRICS
from ibex_dse.domain.search_report import Ending, Extent
from ibex_dse.domain.values import Frozen
from ibex_dse.reporting.subjects import Subject

WORK = ("cycles", "duty_cycle")
"""How long the core is busy, with a call or in a device."""

START = -1
"""The turn of what the search had for free, and of its first scouts."""


class Result(Frozen):
    metrics: dict[str, float]
    competes: bool
    """It is done, meets its clock and keeps up."""
    lack: str | None = None
    """Why it has no value for an objective or a limit, if it has none."""


class Trial(BaseModel):
    turn: int
    design: int
    """Its number in the space."""
    scout: bool = False
    """For cycles and memory alone."""
    netlist: int | None = None
    """Numbers the netlists of this search."""
    syntheses: int = 0
    """What it takes from the budget."""
    point: int | None = None
    """Its point's position in the study. None until the budget lets it begin."""
    result: Result | None = None

    @property
    def is_free(self) -> bool:
        return self.turn == START and not self.scout


class Record(BaseModel):
    space: Extent
    trials: list[Trial] = []
    turns: int = 0
    ending: Ending | None = None
    """Set once it chooses nothing more. Some trials may still be running."""
    notice: str | None = None

    @property
    def begun(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.point is not None]

    @property
    def running(self) -> list[Trial]:
        return [trial for trial in self.begun if trial.result is None]

    @property
    def syntheses(self) -> int:
        return sum(trial.syntheses for trial in self.begun)

    @property
    def points(self) -> int:
        return len({trial.point for trial in self.begun if not trial.is_free})


def result_of(subject: Subject, needed: Iterable[str], *, scout: bool) -> Result:
    """From a point that has ended. A scout sees only cycles and memory, whatever its point gains later."""
    names = [name for name in needed if not scout or METRICS[name].measure == "cycles"]
    metrics = {name: subject.metrics[name] for name in (*names, *WORK) if name in subject.metrics}
    ran = any(name in metrics for name in WORK)
    competes = ran and bool(subject.metrics.get("keeps_up", 1)) if scout else subject.competes
    lack = next((f"{name}: {subject.why_missing(name)}" for name in names if name not in metrics), None)
    return Result(metrics=metrics, competes=competes and lack is None, lack=lack)
