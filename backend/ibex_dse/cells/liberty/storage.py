"""The state of a cell: `ff` and `latch` groups, state tables, and clock gates that only name their kind."""

from collections.abc import Mapping
from dataclasses import replace

from ibex_dse.cells.liberty.expression import Expression
from ibex_dse.cells.liberty.model import Cell, Pin, Storage
from ibex_dse.cells.liberty.state_table import StateTable, read_state_table
from ibex_dse.cells.liberty.syntax import Group, SyntaxFault, split_arguments
from ibex_dse.cells.liberty.values import expression

_GATE_STATE = "held enable"
"""No pin can have this name."""


def with_storage(cell: Cell, group: Group) -> Cell:
    """The cell with the state that its group describes, or else marked as opaque."""
    storage = [_ff_or_latch(part) for part in group.groups if part.kind in ("ff", "latch")]
    pins = dict(cell.pins)
    for part in group.children("statetable"):
        table = _state_table(part, group)
        if table is None:
            return replace(cell, opaque=True)
        storage += table.storage
        pins = {name: _substituted(pin, table.derived) for name, pin in pins.items()}
    cell = replace(cell, storage=tuple(storage), pins=pins)
    for index in range(len(storage)):
        cell = _storing_its_data(cell, index)
    return _with_implied_gate(cell) if (cell.clock_gate or "").startswith("latch_posedge") else cell


def _ff_or_latch(group: Group) -> Storage:
    names = split_arguments(group.name)
    if not names:
        raise SyntaxFault(group.offset, f"{group.kind} names no state variable")
    is_ff = group.kind == "ff"
    return Storage(
        kind="ff" if is_ff else "latch",
        state=names[0],
        inverted_state=names[1] if len(names) > 1 else None,
        clock=expression(group, "clocked_on" if is_ff else "enable"),
        data=expression(group, "next_state" if is_ff else "data_in"),
        clear=expression(group, "clear"),
        preset=expression(group, "preset"),
        both=(group.text("clear_preset_var1"), group.text("clear_preset_var2")),
    )


def _state_table(group: Group, cell: Group) -> StateTable | None:
    """A pin's `input_map` says which pins the table's inputs stand for. All must say the same."""
    names = split_arguments(group.name)
    if len(names) != 2:
        return None
    inputs, nodes = names[0].split(), names[1].split()
    maps = [pin.text("input_map").split() for pin in cell.children("pin")]
    for index in range(len(inputs)):
        pins = {each[index] for each in maps if index < len(each)} - {"-"}
        if len(pins) > 1:
            return None
        if pins:
            inputs[index] = pins.pop()
    listed = (text for key, text, _ in group.lists if key == "table")
    return read_state_table(inputs, nodes, group.text("table") or next(listed, ""))


def _substituted(pin: Pin, meanings: Mapping[str, Expression]) -> Pin:
    return replace(pin, function=pin.function.substitute(meanings)) if pin.function else pin


def _storing_its_data(cell: Cell, index: int) -> Cell:
    """Of an element that stores the inverse of its data, the other node is taken for the state.

    So it powers up with what the RTL's register holds, and nothing else need know of such cells.
    """
    store = cell.storage[index]
    literal = store.data.literal() if store.data else None
    if literal is None or not literal[1] or literal[0] not in cell.pins:
        return cell
    state = Expression("name", name=f"inverse of {store.state}")
    turned = replace(
        store,
        state=state.name,
        inverted_state=None,
        data=Expression("name", name=literal[0]),
        clear=store.preset,
        preset=store.clear,
        both=("L", "H") if store.both[0] == "H" else ("H", "L"),
    )
    meanings = {store.state: Expression("not", (state,))}
    if store.inverted_state:
        meanings[store.inverted_state] = state
    storage = (*cell.storage[:index], turned, *cell.storage[index + 1 :])
    return replace(
        cell,
        storage=tuple(each.substitute(meanings) for each in storage),
        pins={name: _substituted(pin, meanings) for name, pin in cell.pins.items()},
    )


def _with_implied_gate(cell: Cell) -> Cell:
    """A clock gate whose output has no function does what its kind says."""
    pins = {pin.clock_gate_role: pin for pin in cell.pins.values() if pin.clock_gate_role}
    if not {"clock", "enable", "out"} <= set(pins) or pins["out"].function:
        return cell
    clock, enable = (Expression("name", name=pin.name) for pin in (pins["clock"], pins["enable"]))
    held = Expression("name", name=_GATE_STATE)
    if "test" in pins:
        test = Expression("name", name=pins["test"].name)
        if "postcontrol" in (cell.clock_gate or ""):
            held = Expression("or", (held, test))
        else:
            enable = Expression("or", (enable, test))
    latch = Storage("latch", _GATE_STATE, None, Expression("not", (clock,)), enable)
    output = replace(pins["out"], function=Expression("and", (clock, held)))
    return replace(cell, storage=(*cell.storage, latch), pins={**cell.pins, output.name: output})
