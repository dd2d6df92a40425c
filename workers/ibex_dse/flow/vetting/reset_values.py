"""Finds the flip-flops that get a known value while the reset is held, whatever the other inputs do."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

Value = bool | None
"""None is unknown."""


def set_by_reset(cells: Iterable[Mapping[str, Any]], reset_n: int | str) -> set[int | str]:
    """`cells` are single gates from Yosys's JSON. Gives every net that settles."""
    known: dict[int | str, bool] = {"0": False, "1": True, reset_n: False}
    readers: dict[int | str, list[Mapping[str, Any]]] = defaultdict(list)
    for cell in cells:
        for bits in cell["connections"].values():
            if bits:
                readers[bits[0]].append(cell)
    pending = list(known)
    while pending:
        for cell in readers[pending.pop()]:
            nets = {pin: bits[0] for pin, bits in cell["connections"].items() if bits}
            output = nets.get("Y", nets.get("Q"))
            if output is None or output in known:
                continue
            if (
                value := _output(cell["type"], {pin: known.get(net) for pin, net in nets.items()})
            ) is not None:
                known[output] = value
                pending.append(output)
    return set(known)


def _output(kind: str, pins: Mapping[str, Value]) -> Value:
    _, name, *levels = kind.rstrip("_").split("_") if kind.startswith("$_") else ("", "")
    a, b = pins.get("A"), pins.get("B")
    match name:
        case "BUF":
            return a
        case "NOT":
            return None if a is None else not a
        case "AND":
            return False if False in (a, b) else None if None in (a, b) else True
        case "OR":
            return True if True in (a, b) else None if None in (a, b) else False
        case "XOR" | "XNOR":
            return None if None in (a, b) else (a != b) == (name == "XOR")
        case "MUX" if pins["S"] is None:
            return a if a == b else None
        case "MUX":
            return b if pins["S"] else a
    return _flip_flop(levels[0], pins) if "DFF" in name else None


def _flip_flop(levels: str, pins: Mapping[str, Value]) -> Value:
    """`levels` is as in `$_DFFE_PN0P_`: those of the clock and of any reset, its value, and the enable's."""
    if "L" in pins and pins["L"] == (levels[1] == "P"):
        return pins["AD"]
    if "R" in pins and "S" not in pins and pins["R"] == (levels[1] == "P"):
        return levels[2] == "1"
    if "E" in pins and pins["E"] != (levels[-1] == "P"):
        return None
    return pins["D"]
