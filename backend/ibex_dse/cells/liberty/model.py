"""What a library says, in ns, pF, pJ, nW and volts whatever units its files use."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

from ibex_dse.cells.liberty.expression import Expression


@dataclass(frozen=True)
class Units:
    """One of the file's own units, in ours: what a tool that reads the file will print."""

    time_ns: float
    capacitance_pf: float
    voltage_v: float
    leakage_nw: float

    @property
    def energy_pj(self) -> float:
        return self.capacitance_pf * self.voltage_v**2


@dataclass(frozen=True, slots=True)
class Table:
    """`values[i * len(loads_pf) + j]` holds at `slews_ns[i]` and `loads_pf[j]`. An unused axis is (0,)."""

    slews_ns: tuple[float, ...]
    loads_pf: tuple[float, ...]
    values: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class TimingArc:
    """A path to an output pin. Timing checks (set-up, hold) are not kept."""

    related_pin: str
    kind: str
    """Liberty's `timing_type`: combinational, rising_edge, clear, ..."""
    sense: str
    """positive_unate, negative_unate or non_unate."""
    rise_delay: Table | None
    fall_delay: Table | None
    rise_slew: Table | None
    fall_slew: Table | None


@dataclass(frozen=True, slots=True)
class InternalPower:
    """The energy of one rise and of one fall of a pin, in pJ, drawn from one supply."""

    related_pin: str | None
    when: Expression | None
    supply: str
    rise: Table | None
    fall: Table | None


@dataclass(frozen=True, slots=True)
class Leakage:
    when: Expression | None
    supply: str
    power_nw: float


@dataclass(frozen=True)
class Pin:
    name: str
    direction: str
    """input, output, inout or internal."""
    capacitance_pf: float
    rise_capacitance_pf: float
    fall_capacitance_pf: float
    max_capacitance_pf: float | None
    function: Expression | None
    """`function`, or else `state_function`."""
    three_state: Expression | None
    is_clock: bool
    clock_gate_role: Literal["clock", "enable", "test", "out"] | None
    timing: tuple[TimingArc, ...]
    internal_power: tuple[InternalPower, ...]


@dataclass(frozen=True)
class Storage:
    """An `ff` or `latch` group, or a node of a `statetable`."""

    kind: Literal["ff", "latch"]
    state: str
    inverted_state: str | None
    clock: Expression | None
    """A flip-flop samples when this rises; a latch is open while it is true."""
    data: Expression | None
    clear: Expression | None = None
    preset: Expression | None = None
    both: tuple[str, str] = ("", "")
    """The state and its inverse while clear and preset both hold: L, H, or another Liberty code."""

    def substitute(self, meanings: Mapping[str, Expression]) -> "Storage":
        clock, data, clear, preset = (
            each and each.substitute(meanings) for each in (self.clock, self.data, self.clear, self.preset)
        )
        return replace(self, clock=clock, data=data, clear=clear, preset=preset)

    def shows_inverse(self, function: Expression | None) -> bool | None:
        """None if the function is neither the stored bit nor its inverse."""
        literal = function.literal() if function else None
        if literal is None or literal[0] not in (self.state, self.inverted_state):
            return None
        name, inverted = literal
        return inverted == (name == self.state)


@dataclass(frozen=True)
class Cell:
    name: str
    area: float
    pins: Mapping[str, Pin]
    storage: tuple[Storage, ...]
    opaque: bool
    """It has buses, banks or a state table that `pins` and `storage` do not describe."""
    clock_gate: str | None
    """Liberty's `clock_gating_integrated_cell`, such as latch_posedge."""
    dont_use: bool
    special: bool
    """An isolation, level-shifter, always-on, retention, switch or pad cell."""
    footprint: str
    leakage_nw: float | None
    """`cell_leakage_power`: the leakage in states that `leakage` does not list."""
    leakage: tuple[Leakage, ...]

    @property
    def inputs(self) -> list[Pin]:
        return [pin for pin in self.pins.values() if pin.direction == "input"]

    @property
    def outputs(self) -> list[Pin]:
        return [pin for pin in self.pins.values() if pin.direction == "output"]


@dataclass(frozen=True)
class WireLoad:
    """The library's estimate of a wire from its number of sinks."""

    name: str
    capacitance_pf_per_length: float
    slope: float
    lengths: tuple[tuple[float, float], ...]
    """(fanout, length), by rising fanout."""

    def capacitance_pf(self, fanout: float) -> float:
        if fanout <= 0:
            return 0.0
        points = ((0.0, 0.0), *self.lengths)
        above = bisect_left(points, fanout, key=lambda point: point[0])
        low, length = points[above - 1]
        if above == len(points):
            length += (fanout - low) * self.slope
        else:
            length += (points[above][1] - length) * (fanout - low) / (points[above][0] - low)
        return length * self.capacitance_pf_per_length


@dataclass(frozen=True)
class Library:
    """The cells of one or more files of one corner. Its name and units are the first file's."""

    name: str
    units: Units
    voltage_v: float | None
    cells: Mapping[str, Cell]
    wire_loads: Mapping[str, WireLoad]
    default_wire_load: WireLoad | None

    @property
    def has_timing(self) -> bool:
        return any(pin.timing for cell in self.cells.values() for pin in cell.pins.values())

    @property
    def has_power(self) -> bool:
        return any(pin.internal_power for cell in self.cells.values() for pin in cell.pins.values())
