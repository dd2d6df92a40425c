"""What place and route needs to know of a technology, beyond its LEF and Liberty files."""

from typing import Annotated

from pydantic import Field, model_validator

from ibex_dse.domain.values import Frozen, matching

Name = Annotated[
    str,
    matching(
        r"[A-Za-z_][A-Za-z0-9_.*]{0,127}",
        "write up to 128 letters, digits and _ . *, and start with a letter or _",
    ),
]
"""Of a cell, a pin, a layer or a site. It goes into Tcl as it is."""
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Layer(Frozen):
    name: Name
    ohm_per_um: Positive
    ff_per_um: Positive
    """Both stand in for extraction until the wires have been routed in detail."""
    reserve: float = Field(default=0.25, ge=0, lt=1)
    """The share of its tracks that global routing leaves for the detailed router."""


class Strap(Frozen):
    layer: Name
    width_um: Positive
    pitch_um: Positive


class Physical(Frozen):
    site: Name
    utilisation: float = Field(default=60, ge=5, le=99)
    """The default, in percent."""
    margin_um: Positive
    """Between the rows and the edge of the die."""
    layers: tuple[Layer, ...] = Field(min_length=2)
    """Those that signals are routed on, from the bottom."""
    signal_layer: Name
    clock_layer: Name
    """The layers whose figures wires take before they are routed. The clock keeps to its own and above."""
    horizontal_pin_layers: tuple[Name, ...] = Field(min_length=1)
    vertical_pin_layers: tuple[Name, ...] = Field(min_length=1)
    power_pins: tuple[Name, ...] = Field(min_length=1)
    ground_pins: tuple[Name, ...] = Field(min_length=1)
    rail_layer: Name
    rail_width_um: Positive
    straps: tuple[Strap, ...] = Field(min_length=1)
    """From the bottom. Each is joined to the one below it, and the first to the rails."""
    tap_cell: Name | None = None
    tap_distance_um: Positive = 100
    diode_cell: Name | None = None
    """With one, antenna violations are repaired and counted."""
    filler_cells: tuple[Name, ...] = ()
    clock_buffers: tuple[Name, ...] = Field(min_length=1)
    dont_use: tuple[Name, ...] = ()
    """Cells that repairs must not bring in, besides those that synthesis must not use."""
    hold_margin_ns: float = Field(default=0.02, ge=0, le=10)

    @model_validator(mode="after")
    def _names_its_own_layers(self) -> "Physical":
        known = [layer.name for layer in self.layers]
        pins = (*self.horizontal_pin_layers, *self.vertical_pin_layers)
        for name in (self.signal_layer, self.clock_layer, *pins):
            if name not in known:
                raise ValueError(f"{name} is not among the layers, which are {', '.join(known)}")
        return self
