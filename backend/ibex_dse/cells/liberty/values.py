"""Numbers, units, expressions and look-up tables from the raw text of attributes."""

import math
import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise

from ibex_dse.cells.liberty.expression import Expression, parse_expression
from ibex_dse.cells.liberty.model import Table, Units
from ibex_dse.cells.liberty.syntax import Group, SyntaxFault

_SEPARATORS = str.maketrans('",\\', "   ")
_PREFIXES = {"": 0, "m": -3, "u": -6, "n": -9, "p": -12, "f": -15}
_SLEW_AXES = ("input_net_transition", "input_transition_time")


@lru_cache(maxsize=1024)
def _floats(text: str, scale: float) -> tuple[float, ...]:
    found = tuple(map(float, text.translate(_SEPARATORS).split()))
    if not math.isfinite(sum(found)):
        raise ValueError
    return found if scale == 1 else tuple([value * scale for value in found])


def numbers(key: str, text: str, offset: int, scale: float = 1.0) -> tuple[float, ...]:
    try:
        return _floats(text, scale)
    except ValueError:
        raise SyntaxFault(offset, f"{key} must hold numbers, not {text.strip()[:40]!r}") from None


def number(group: Group, key: str, scale: float = 1.0) -> float | None:
    if key not in group.attributes:
        return None
    found = numbers(key, *group.attributes[key], scale)
    if len(found) != 1:
        raise SyntaxFault(group.place(key), f"{key} must be one number, not {group.text(key)[:40]!r}")
    return found[0]


def expression(group: Group, key: str) -> Expression | None:
    text = group.text(key)
    try:
        return parse_expression(text) if text else None
    except ValueError as error:
        raise SyntaxFault(group.place(key), f"{key} {text[:60]!r} is not an expression: {error}") from None


def read_units(library: Group) -> Units:
    given = library.attributes | {key: (text, offset) for key, text, offset in library.lists}

    def unit(key: str, symbol: str, exponent: int) -> float:
        if key not in given:
            return 1.0
        text, offset = given[key]
        compact = "".join(text.translate(_SEPARATORS).split()).lower()
        found = re.fullmatch(rf"(\d{{1,9}}(?:\.\d*)?)([munpf]?){symbol}", compact)
        if found is None or float(found[1]) == 0:
            raise SyntaxFault(offset, f"{key} {text.strip()[:40]} is not a known unit")
        return float(f"{found[1]}e{_PREFIXES[found[2]] - exponent}")

    return Units(
        time_ns=unit("time_unit", "s", -9),
        capacitance_pf=unit("capacitive_load_unit", "f", -12),
        voltage_v=unit("voltage_unit", "v", 0),
        leakage_nw=unit("leakage_power_unit", "w", -9),
    )


def read_table(group: Group, templates: Mapping[str, Group], units: Units, scale: float) -> Table:
    """A table over slew and load. Any other axis, such as a second output's load, is read at its start."""
    template = templates.get(group.name)
    if template is None and group.name != "scalar":
        raise SyntaxFault(group.offset, f"{group.kind} uses the undefined template {group.name[:60]!r}")
    lists = {
        key: (text, offset) for key, text, offset in (*(template.lists if template else ()), *group.lists)
    }
    if "values" not in lists:
        raise SyntaxFault(group.offset, f"{group.kind} has no values")
    values = numbers("values", *lists["values"], scale)
    slews: tuple[float, ...] = (0.0,)
    loads: tuple[float, ...] = (0.0,)
    size, slew_stride, load_stride = 1, 0, 0
    for variable_key, key in (
        ("variable_3", "index_3"),
        ("variable_2", "index_2"),
        ("variable_1", "index_1"),
    ):
        if template is None or variable_key not in template.attributes:
            continue
        if key not in lists:
            raise SyntaxFault(group.offset, f"{group.kind} has no {key}")
        variable = template.text(variable_key)
        if variable in _SLEW_AXES:
            index = slews = numbers(key, *lists[key], units.time_ns)
            slew_stride = size
        elif variable == "total_output_net_capacitance":
            index = loads = numbers(key, *lists[key], units.capacitance_pf)
            load_stride = size
        else:
            index = numbers(key, *lists[key])
        if not _rises(index):
            raise SyntaxFault(lists[key][1], f"{key} of {group.kind} must be a rising list of numbers")
        size *= len(index)
    if len(values) != size:
        cause = f"{group.kind} has {len(values)} values where its indices call for {size}"
        raise SyntaxFault(lists["values"][1], cause)
    if size != len(slews) * len(loads) or load_stride > 1:
        rows, columns = range(len(slews)), range(len(loads))
        values = tuple([values[i * slew_stride + j * load_stride] for i in rows for j in columns])
    return Table(slews, loads, values)


@lru_cache(maxsize=1024)
def _rises(index: tuple[float, ...]) -> bool:
    return bool(index) and all(low < high for low, high in pairwise(index))
