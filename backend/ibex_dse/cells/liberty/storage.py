"""The state of a cell: `ff` and `latch` groups, and the state tables of clock gates."""

from itertools import product

from ibex_dse.cells.liberty.expression import Expression, parse_expression
from ibex_dse.cells.liberty.model import Storage
from ibex_dse.cells.liberty.syntax import Group, SyntaxFault, split_arguments
from ibex_dse.cells.liberty.values import expression

_MAX_TABLE_INPUTS = 5


def read_storage(group: Group) -> Storage | None:
    """The storage that a group describes; None for a state table that is more than one latch."""
    names = split_arguments(group.name)
    if group.kind == "statetable":
        return _latch_from_table(names, group.text("table"))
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


def _latch_from_table(names: list[str], table: str) -> Storage | None:
    """The latch is open for the input levels whose first matching row gives L or H."""
    if len(names) != 2 or len(names[1].split()) != 1:
        return None
    inputs = names[0].split()
    rows = [[part.split() for part in row.split(":")] for row in table.replace("\\", " ").split(",")]
    if not 0 < len(inputs) <= _MAX_TABLE_INPUTS or not all(name.isidentifier() for name in inputs):
        return None
    if any([len(part) for part in row] != [len(inputs), 1, 1] or row[1] != ["-"] for row in rows):
        return None
    # "L/H" stands for two rows, the first with L in each such place and the second with H.
    patterns = [[level.split("/")[side] for level in row[0] + row[2]] for row in rows for side in (0, -1)]
    if any(set(pattern[:-1]) - {"L", "H", "-"} for pattern in patterns):
        return None
    terms: dict[str, list[str]] = {"L": [], "H": [], "N": []}
    for levels in product("LH", repeat=len(inputs)):
        matching = (p[-1] for p in patterns if all(a in (b, "-") for a, b in zip(p, levels, strict=False)))
        outcome = next(matching, "X")
        if outcome not in terms:
            return None
        literals = (name if level == "H" else f"!{name}" for name, level in zip(inputs, levels, strict=True))
        terms[outcome].append("&".join(literals))

    def any_of(products: list[str]) -> Expression:
        return parse_expression("|".join(products) or "0")

    return Storage("latch", names[1].strip(), None, any_of(terms["L"] + terms["H"]), any_of(terms["H"]))
