"""Writes the flip-flops and latches of a library as one plain Liberty file for Yosys.

Given a lab's own files, Yosys would choose by their Liberty areas, and would miss cells that have a state
table or that store the inverse of their input.
"""

from collections.abc import Collection, Iterator

from ibex_dse.cells.liberty import Cell, Expression, Library, Storage
from ibex_dse.flow.synthesis.abc_library import formula

STORAGE_LIBERTY = "storage.lib"

_STATE, _INVERSE = "dse_state", "dse_inverse"


def storage_liberty(library: Library, forbidden: Collection[str]) -> str:
    cells = [
        cell
        for cell in library.cells.values()
        if len(cell.storage) == 1 and not (cell.dont_use or cell.clock_gate or cell.name in forbidden)
    ]
    return "\n".join(["library (storage) {", *(line for cell in cells for line in _cell(cell)), "}", ""])


def _cell(cell: Cell) -> Iterator[str]:
    (store,) = cell.storage
    shown = {pin.name: store.shows_inverse(pin.function) for pin in cell.outputs}
    yield f"cell ({cell.name}) {{\narea : {cell.area};"
    yield from _storage(store)
    for pin in cell.inputs:
        yield f"pin ({pin.name}) {{\ndirection : input;\n}}"
    for name, inverse in shown.items():
        yield f"pin ({name}) {{\ndirection : output;"
        if inverse is not None:
            yield f'function : "{_INVERSE if inverse else _STATE}";'
        yield "}"
    yield "}"


def _storage(store: Storage) -> Iterator[str]:
    clock, data = ("clocked_on", "next_state") if store.kind == "ff" else ("enable", "data_in")
    nodes = {store.state: _STATE, store.inverted_state or _INVERSE: _INVERSE}
    store = store.substitute({old: Expression("name", name=new) for old, new in nodes.items()})
    yield f"{store.kind} ({_STATE}, {_INVERSE}) {{"
    attributes = {clock: store.clock, data: store.data, "clear": store.clear, "preset": store.preset}
    yield from (f'{key} : "{_plainest(function)}";' for key, function in attributes.items() if function)
    yield "}"


def _plainest(function: Expression) -> str:
    if literal := function.literal():
        name, inverted = literal
        return f"!{name}" if inverted else name
    return formula(function)
