"""An extension as single gates, where a loop or a dependence is real and not one of whole vectors."""

import re
from collections.abc import Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any

from ibex_dse.flow.vetting import socket

Bit = int | str
"""A net's number, or a constant such as "0" or "x"."""
Cell = Mapping[str, Any]

CLOCK_GATE = "prim_clock_gating"

_PLACE = re.compile(r"([^|:]+:\d+)\.\d")


class Logic:
    def __init__(self, module: Mapping[str, Any]) -> None:
        """`module` is from Yosys's JSON."""
        self.ports: dict[str, list[Bit]] = {name: port["bits"] for name, port in module["ports"].items()}
        inputs = (name for name, port in module["ports"].items() if port["direction"] == "input")
        self._inputs = {bit: name for name in inputs for bit in self.ports[name]}
        self._cells: list[Cell] = list(module["cells"].values())
        self._nets: Mapping[str, Cell] = module["netnames"]
        self._drivers = {bit: cell for cell in self._cells for bit in _pins(cell, "output")}

    def loops(self) -> Iterator[str]:
        gates = {bit: _pins(cell, "input") for bit, cell in self._drivers.items() if not _stores(cell)}
        try:
            TopologicalSorter(gates).prepare()
        except CycleError as error:
            loop: list[Bit] = error.args[1]
            places = [_place(self._drivers[bit]) for bit in loop]
            with_a_line = [place for place in places if ":" in place]
            through = ", ".join(self._names(loop)[:6]) or "this logic"
            yield f"{(with_a_line or places)[0]}: a combinational loop through {through}"

    def unfit_storage(self) -> Iterator[str]:
        """The gate-level replay steps once a cycle, and starts from zeros."""
        for cell in filter(_stores, self._cells):
            if "DFF" not in cell["type"]:
                problem = "is a latch: assign it on every path, or use always_ff"
            elif not self._is_clock(cell["connections"]["C"][0]) or cell["type"].split("_")[2][0] != "P":
                problem = f"is not clocked by the rising edge of clk_i, or of a {CLOCK_GATE} on it"
            else:
                continue
            yield f"{_place(cell)}: {self._name(_pins(cell, 'output'))} {problem}"
            return
        for net in self._nets.values():
            if "1" in str(net["attributes"].get("init", "")):
                yield f"{_place(net)}: a register has an initial value, which gates lack: use the reset"

    def undriven(self) -> Iterator[str]:
        for name, bits in self.ports.items():
            if name.endswith("_o") and any(map(self._floats, bits)):
                yield f"nothing drives some bits of {name}, or they are always x"

    def origins(self, bits: Iterable[Bit]) -> Iterator[tuple[str, str]]:
        """The ports and registers that reach these bits through gates alone, and where they come in."""
        pending, seen = [(bit, _place({})) for bit in bits], set()
        while pending:
            bit, place = pending.pop()
            if bit in seen:
                continue
            seen.add(bit)
            if bit in self._inputs:
                yield self._inputs[bit], place
            elif (cell := self._drivers.get(bit)) and _stores(cell):
                yield "a register", place
            elif cell:
                pending += [(each, _place(cell)) for each in _pins(cell, "input")]

    def _floats(self, bit: Bit) -> bool:
        return bit not in ("0", "1") and bit not in self._drivers and bit not in self._inputs

    def _is_clock(self, bit: Bit) -> bool:
        while (cell := self._drivers.get(bit)) and cell["type"] == CLOCK_GATE:
            bit = cell["connections"]["clk_i"][0]
        return self._inputs.get(bit) == "clk_i"

    def _names(self, bits: Iterable[Bit]) -> list[str]:
        wanted = set(bits)
        named = (name for name, net in self._nets.items() if not net["hide_name"] and wanted & {*net["bits"]})
        return sorted({name.partition(".")[2] or name for name in named})

    def _name(self, bits: Iterable[Bit]) -> str:
        """A name from inside the module says more than an output's."""
        names = self._names(bits)
        inner = [name for name in names if not name.endswith("_o")]
        return (inner or names or ["a signal"])[0]


def _pins(cell: Cell, direction: str) -> list[Bit]:
    pins = (pin for pin, way in cell.get("port_directions", {}).items() if way == direction)
    return [bit for pin in pins for bit in cell["connections"][pin]]


def _stores(cell: Cell) -> bool:
    return bool(re.search("DFF|LATCH|_SR_", cell["type"]))


def _place(item: Cell) -> str:
    places: list[str] = _PLACE.findall(item.get("attributes", {}).get("src", ""))
    own = (each for each in places if "uploads/" in each and socket.FILE not in each)
    return next(own, "the module")
