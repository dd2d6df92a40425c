"""Works out from their functions which cells of a library play the parts that synthesis needs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from fnmatch import fnmatchcase
from itertools import permutations, product

from ibex_dse.cells.liberty import Cell, Library

BUFFER_FANOUT = 16
"""The loads that one buffer of a tree drives."""


class RoleError(ValueError):
    """The library lacks a cell that synthesis cannot do without, or a chosen cell does not fit."""


@dataclass(frozen=True)
class Role:
    """A cell, with its pins in the order that the role defines."""

    cell: str
    inputs: tuple[str, ...]
    output: str


@dataclass(frozen=True)
class Roles:
    nand2: Role
    inverter: Role
    buffer: Role
    and2: Role | None
    latch: Role | None
    """Inputs: data, enable."""
    latch_opens_low: bool
    latch_inverts: bool
    clock_gate: Role | None
    """Inputs: clock, enable, and a test enable if the cell has one."""
    tie_low: Role | None
    tie_high: Role | None

    def names(self) -> dict[str, str]:
        return {name: role.cell for name, role in vars(self).items() if isinstance(role, Role)}


ROLE_NAMES = tuple(field.name for field in fields(Roles) if field.type is not bool)


def is_usable(cell: Cell, dont_use: Sequence[str]) -> bool:
    """Whether logic may be mapped to the cell."""
    return not cell.dont_use and _is_plain(cell, dont_use)


def _is_plain(cell: Cell, dont_use: Sequence[str]) -> bool:
    return not (
        cell.special
        or cell.opaque
        or any(pin.three_state or pin.direction == "inout" for pin in cell.pins.values())
        or any(fnmatchcase(cell.name, pattern) for pattern in dont_use)
    )


def infer_roles(library: Library, chosen: Mapping[str, str], dont_use: Sequence[str] = ()) -> Roles:
    """The smallest fitting cell for each role, unless `chosen` names one."""
    usable = [cell for cell in library.cells.values() if is_usable(cell, dont_use)]
    # Libraries mark ties and clock gates dont_use to keep them from the mapper; we place them ourselves.
    plain = [cell for cell in library.cells.values() if _is_plain(cell, dont_use)]

    def pick(
        role: str,
        match: Callable[[Cell], Role | None],
        cells: Iterable[Cell] = usable,
        cost: Callable[[Cell], float] = lambda cell: cell.area,
    ) -> Role | None:
        if role in chosen:
            cell = library.cells.get(chosen[role])
            if cell is None:
                raise RoleError(f"the library has no cell {chosen[role]}, which is named as its {role}")
            if (found := match(cell)) is None:
                raise RoleError(f"cell {cell.name} cannot be the {role}: its function does not fit")
            return found
        best = min(filter(match, cells), key=lambda cell: (cost(cell), cell.name), default=None)
        return match(best) if best else None

    def needed(role: Role | None, what: str) -> Role:
        if role is None:
            raise RoleError(f"the library has no usable {what}; give every file of the corner")
        return role

    nand2 = needed(pick("nand2", _gate(2, 0b0111)), "two-input NAND cell")
    load_pf = BUFFER_FANOUT * library.cells[nand2.cell].inputs[0].capacitance_pf
    inverter = needed(pick("inverter", _gate(1, 0b01)), "inverter")
    buffer = pick("buffer", _gate(1, 0b10), cost=lambda cell: cell.area * delay_ns(cell, load_pf))
    latch = pick("latch", _latch, cost=_latch_cost)
    roles = Roles(
        nand2=nand2,
        inverter=inverter,
        buffer=needed(buffer, "buffer"),
        and2=pick("and2", _gate(2, 0b1000)),
        latch=latch,
        latch_opens_low=latch is not None and _opens_low(library.cells[latch.cell]),
        latch_inverts=latch is not None and _inverts(library.cells[latch.cell]),
        clock_gate=pick("clock_gate", _clock_gate, plain),
        tie_low=pick("tie_low", _gate(0, 0), plain),
        tie_high=pick("tie_high", _gate(0, 1), plain),
    )
    flip_flops = [store for cell in usable for store in cell.storage if store.kind == "ff"]
    if not any(store.clear or store.preset for store in flip_flops):
        needed(None, "flip-flop with an asynchronous reset")
    if roles.clock_gate is None:
        needed(roles.latch and roles.and2, "clock-gate cell, nor a latch and an AND gate to build one")
    return roles


def _gate(arity: int, table: int) -> Callable[[Cell], Role | None]:
    def match(cell: Cell) -> Role | None:
        inputs = tuple(pin.name for pin in cell.inputs)
        if cell.storage or cell.clock_gate or len(inputs) != arity or (arity and len(cell.outputs) != 1):
            return None
        for pin in cell.outputs:
            function = pin.function
            if function and set(function.names) <= set(inputs) and function.truth_table(inputs) == table:
                return Role(cell.name, inputs, pin.name)
        return None

    return match


def _latch(cell: Cell) -> Role | None:
    """With the output that follows the data, or failing that the one that inverts it."""
    if cell.clock_gate or len(cell.inputs) != 2 or [store.kind for store in cell.storage] != ["latch"]:
        return None
    (store,) = cell.storage
    data, enable = (function.literal() if function else None for function in (store.data, store.clock))
    outputs = [pin for pin in cell.outputs if store.shows_inverse(pin.function) is not None]
    if not data or not enable or not outputs or {data[0], enable[0]} != {pin.name for pin in cell.inputs}:
        return None
    output = min(outputs, key=lambda pin: bool(store.shows_inverse(pin.function)))
    return Role(cell.name, (data[0], enable[0]), output.name)


def _inverts(latch: Cell) -> bool:
    return all(latch.storage[0].shows_inverse(pin.function) is not False for pin in latch.outputs)


def _opens_low(latch: Cell) -> bool:
    enable = latch.storage[0].clock
    return enable is not None and enable.truth_table() == 0b01


def _latch_cost(latch: Cell) -> float:
    """One that needs no inverter on its enable or its data comes before any that does."""
    inverters = [not _opens_low(latch), _inverts(latch)].count(True)
    return latch.area + 1e9 * inverters


def _clock_gate(cell: Cell) -> Role | None:
    """The marks on its pins decide only between inputs that do the same."""
    if not cell.clock_gate or len(cell.inputs) not in (2, 3) or len(cell.pins) + len(cell.storage) > 16:
        return None
    for inputs in permutations(sorted(cell.inputs, key=lambda pin: pin.clock_gate_role == "test")):
        for output in cell.outputs:
            role = Role(cell.name, tuple(pin.name for pin in inputs), output.name)
            if _gates_the_clock(cell, role):
                return role
    return None


def _gates_the_clock(cell: Cell, role: Role) -> bool:
    """Whether, with the test input low, a pulse gets through just when the enable was high before it."""
    clock, enable, *test = role.inputs
    output = cell.pins[role.output].function
    if output is None or any(store.kind != "latch" for store in cell.storage):
        return False
    for start, before, during in product((0, 1), repeat=3):
        values = dict.fromkeys(cell.pins, 0) | {store.state: start for store in cell.storage}
        try:
            for level, enabled in ((0, before), (1, before), (1, during), (0, during)):
                values |= {clock: level, enable: enabled} | dict.fromkeys(test, 0)
                _settle(cell, values)
                if output.evaluate(values) != level & before:
                    return False
        except KeyError:
            return False
    return True


def _settle(cell: Cell, values: dict[str, int]) -> None:
    """Brings the inner pins and the latches of a cell up to date with its inputs."""
    inner = [pin for pin in cell.pins.values() if pin.direction == "internal"]
    for _ in range(len(inner) + len(cell.storage) + 1):
        for store in cell.storage:
            if store.inverted_state:
                values[store.inverted_state] = 1 - values[store.state]
        for _ in inner:
            values |= {pin.name: pin.function.evaluate(values) for pin in inner if pin.function}
        for store in cell.storage:
            if store.clock and store.data and store.clock.evaluate(values):
                values[store.state] = store.data.evaluate(values)


def delay_ns(gate: Cell, load_pf: float) -> float:
    """Its rising delay for a sharp input, on the straight line through the table's ends."""
    table = next((arc.rise_delay for arc in gate.outputs[0].timing if arc.rise_delay), None)
    if table is None or len(table.loads_pf) < 2:
        return 1.0
    first, last = table.values[0], table.values[len(table.loads_pf) - 1]
    return first + (last - first) * (load_pf - table.loads_pf[0]) / (table.loads_pf[-1] - table.loads_pf[0])
