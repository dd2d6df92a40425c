"""One fully resolved design point. Stored as it is, and enough to read its steps' results."""

from typing import Any, ClassVar

from pydantic import model_validator

from ibex_dse.domain.axes import AXES, Choices
from ibex_dse.domain.core import Core
from ibex_dse.domain.measure import Measure
from ibex_dse.domain.parts import Device
from ibex_dse.domain.requests import Span
from ibex_dse.domain.workload import Workload


class PointInputs(Choices):
    """What a point and its report have in common."""

    only_with: ClassVar[dict[str, Measure]] = {
        name: axis.only_with for name, axis in AXES.items() if axis.only_with and axis.absent is not None
    }

    workload_preset: str | None = None
    """Set if the workload has a preset's sizes."""
    workload_variant: str = ""
    """What sets the workload apart besides the lengths of its message and associated data."""
    uploads: tuple[str, ...] = ()
    """The version of each upload that the point's names stand for, as `name@version`."""
    library_version: str | None = None
    """Of a technology that was added, since two people's may have one name."""

    @model_validator(mode="before")
    @classmethod
    def _only_what_applies(cls, data: Any) -> Any:
        """A field that goes with a measurement is null without it, also where stored data lacks the field."""
        if not isinstance(data, dict):
            return data
        measured = data.get("measure", ())
        return data | {name: None for name, measure in cls.only_with.items() if measure not in measured}

    @property
    def ibex(self) -> Core:
        return Core(preset=self.core, extensions=self.extensions, overrides=self.parameters)


class Point(PointInputs):
    data: Workload
    """The sizes and bytes that the call works on."""
    per_byte: bool = True
    sram_um2_per_bit: float | None = None
    sram_stated: bool = False
    """The study gave `sram_kib` for this point's energy, so the memory may not grow."""
    unmeasured: dict[Measure, str] = {}
    """Why each kind of measurement that is not in `measure` is absent."""
    seeds: Span | None = None
    """The call is run with each of these, in place of the one in `data`."""
    device: Device | None = None
    """Set for a design in a scenario. Its `data` is empty, and its firmware names that of all its calls."""
