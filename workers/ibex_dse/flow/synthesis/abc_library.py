"""Writes the logic cells of a library as one plain Liberty file for ABC.

Given a lab's own files, ABC silently drops any that holds few kinds of gate, such as one of only
buffers and inverters, and may choose another wire-load model than the one that OpenSTA uses.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import product

from ibex_dse.cells.liberty import Cell, Expression, Library, Table, TimingArc
from ibex_dse.domain.wires import WireModel
from ibex_dse.flow.synthesis import wire_load

_MOST_INPUTS = 6
_OPERATORS = {"and": "&", "or": "|", "xor": "^"}


def abc_liberty(library: Library, forbidden: Collection[str], wires: WireModel) -> str:
    cells = [
        cell
        for cell in library.cells.values()
        if not cell.dont_use and cell.name not in forbidden and _is_logic(cell)
    ]
    tables = (table for cell in cells for arc in cell.outputs[0].timing for _, table in _tables(arc))
    lines = ['library (logic) {\ntime_unit : "1ns";\ncapacitive_load_unit (1, pf);']
    for name, table in {_shape(table): table for table in tables}.items():
        axes = "variable_1 : input_net_transition;\nvariable_2 : total_output_net_capacitance;"
        lines.append(f"lu_table_template ({name}) {{\n{axes}\n{_indices(table)}\n}}")
    lines += [f'default_wire_load : "{wire_load.NAME}";', wire_load.wire_load_group(wires)]
    return "\n".join([*lines, *(line for cell in cells for line in _cell(cell)), "}", ""])


def _is_logic(cell: Cell) -> bool:
    if cell.storage or cell.clock_gate or len(cell.outputs) != 1 or not 0 < len(cell.inputs) <= _MOST_INPUTS:
        return False
    (output,) = cell.outputs
    inputs = {pin.name for pin in cell.inputs}
    timed = {arc.related_pin for arc in output.timing}
    return output.function is not None and inputs == set(output.function.names) <= timed


def _cell(cell: Cell) -> Iterator[str]:
    (output,) = cell.outputs
    assert output.function
    yield f"cell ({cell.name}) {{\narea : {cell.area};"
    for pin in cell.inputs:
        yield f"pin ({pin.name}) {{\ndirection : input;\ncapacitance : {pin.capacitance_pf:.9f};"
        yield f"rise_capacitance : {pin.rise_capacitance_pf:.9f};"
        yield f"fall_capacitance : {pin.fall_capacitance_pf:.9f};\n}}"
    yield f'pin ({output.name}) {{\ndirection : output;\nfunction : "{formula(output.function)}";'
    for arc in output.timing:
        yield f'timing () {{\nrelated_pin : "{arc.related_pin}";\ntiming_sense : {arc.sense};'
        for name, table in _tables(arc):
            width = len(table.loads_pf)
            rows = [table.values[start : start + width] for start in range(0, len(table.values), width)]
            yield f"{name} ({_shape(table)}) {{\n{_indices(table)}"
            yield f"values ({', '.join(map(_quoted, rows))});\n}}"
        yield "}"
    yield "}\n}"


def formula(function: Expression) -> str:
    if not function.operands:
        return function.name
    parts = [formula(operand) for operand in function.operands]
    return (
        f"(!{parts[0]})" if function.operator == "not" else f"({_OPERATORS[function.operator].join(parts)})"
    )


def _tables(arc: TimingArc) -> Iterator[tuple[str, Table]]:
    """ABC needs all four tables of an arc, so one edge stands in for a missing other."""
    for name, own, other in (
        ("cell_rise", arc.rise_delay, arc.fall_delay),
        ("cell_fall", arc.fall_delay, arc.rise_delay),
        ("rise_transition", arc.rise_slew, arc.fall_slew),
        ("fall_transition", arc.fall_slew, arc.rise_slew),
    ):
        if table := own or other:
            yield name, _two_dimensional(table)


def _two_dimensional(table: Table) -> Table:
    """An axis with one point gets a second, with the same values."""
    slews, loads = (axis if len(axis) > 1 else (0.0, 1.0) for axis in (table.slews_ns, table.loads_pf))
    height, width = len(table.slews_ns), len(table.loads_pf)
    places = product(range(len(slews)), range(len(loads)))
    return Table(slews, loads, tuple(table.values[row % height * width + at % width] for row, at in places))


def _shape(table: Table) -> str:
    return f"grid_{len(table.slews_ns)}_{len(table.loads_pf)}"


def _indices(table: Table) -> str:
    return f"index_1 ({_quoted(table.slews_ns)});\nindex_2 ({_quoted(table.loads_pf)});"


def _quoted(numbers: Iterable[float]) -> str:
    return '"' + ", ".join(f"{number:.9f}" for number in numbers) + '"'
