"""An extension as single gates, where a loop or a dependence is real and not one of whole vectors."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Any

from ibex_dse.flow.vetting.reset_values import set_by_reset

Bit = int | str
"""A net's number, or a constant such as "0" or "x"."""
Cell = Mapping[str, Any]

CLOCK_GATE = "prim_clock_gating"

_MOST_LOOPS = 20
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
        for _ in range(_MOST_LOOPS):
            try:
                TopologicalSorter(gates).prepare()
                return
            except CycleError as error:
                loop: list[Bit] = error.args[1]
            places = [_place(self._drivers[bit]) for bit in loop]
            place = next((each for each in places if ":" in each), places[0])
            vectors = {self._nearest(bit, place) for bit in loop if self._named[bit]}
            through = ", ".join(sorted(map(_below_top, vectors))[:6]) or "this logic"
            yield f"{place}: a combinational loop through {through}"
            # The other bits of these vectors would tell the same story.
            for bit in (*loop, *(bit for name in vectors for bit in self._nets[name]["bits"])):
                gates.pop(bit, None)

    def unfit_storage(self) -> Iterator[str]:
        """The gate-level replay steps once a cycle."""
        for cell in filter(_stores, self._cells):
            if "DFF" not in cell["type"]:
                problem = "is a latch: assign it on every path, even under full_case, or use always_ff"
            elif not self._is_clock(cell["connections"]["C"][0]) or cell["type"].split("_")[2][0] != "P":
                problem = f"is not clocked by the rising edge of clk_i, or of a {CLOCK_GATE} on it"
            else:
                continue
            place = _place(cell)
            yield f"{place}: {_below_top(self._nearest(_pins(cell, 'output')[0], place))} {problem}"

    def driven_twice(self, name: str) -> str:
        """Yosys would join the two drivers, and whatever they come from."""
        place = _place(self._nets.get(name, {}))
        return f"{place}: {_below_top(name)} has several drivers: write it in one block or one assign"

    def never_reset(self, preset: Mapping[str, str]) -> Iterator[str]:
        """The registers that count on an initial value. `preset` has those that the reader took out."""
        starts = {
            name: place
            for name, net in self._nets.items()
            if (place := preset.get(name) or preset.get(_array_of(name)))
        }
        starts |= {
            name: _place(net) for name, net in self._nets.items() if "1" in str(net["attributes"].get("init"))
        }
        if not starts:
            return
        stored = {bit for bit, cell in self._drivers.items() if "DFF" in cell["type"]}
        unset = stored - set_by_reset(self._cells, self.ports["rst_ni"][0])
        for name, place in starts.items():
            if unset.intersection(self._nets[name]["bits"]):
                problem = "has an initial value, which a register lacks: use the reset"
                yield f"{place}: {_below_top(name)} {problem}"

    def undriven(self) -> Iterator[str]:
        for name, bits in self.ports.items():
            if name.endswith("_o") and any(map(self._floats, bits)):
                inner = (net for path, net in self._nets.items() if path.partition(".")[2] == name)
                yield f"{_place(next(inner, {}))}: nothing drives some bits of {name}, or they are always x"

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

    @cached_property
    def _named(self) -> Mapping[Bit, list[str]]:
        names: dict[Bit, list[str]] = defaultdict(list)
        for name, net in self._nets.items():
            if not net["hide_name"]:
                for bit in net["bits"]:
                    names[bit].append(name)
        return names

    def _nearest(self, bit: Bit, place: str) -> str:
        """Of a net's names, the one that is declared last before this place, and rather no output's."""
        file, _, line = place.rpartition(":")

        def distance(name: str) -> tuple[bool, bool, int]:
            its_file, _, its_line = _place(self._nets[name]).rpartition(":")
            lines = int(line) - int(its_line) if file and its_file == file else -1
            return lines < 0, name.endswith("_o"), lines

        return min(self._named[bit], key=distance, default="a signal")


def _pins(cell: Cell, direction: str) -> list[Bit]:
    pins = (pin for pin, way in cell.get("port_directions", {}).items() if way == direction)
    return [bit for pin in pins for bit in cell["connections"][pin]]


def _below_top(name: str) -> str:
    return _array_of(name.partition(".")[2] or name)


def _array_of(name: str) -> str:
    return re.sub(r"(\[-?\d+\])+$", "", name)


def _stores(cell: Cell) -> bool:
    return bool(re.search("DFF|LATCH|_SR_", cell["type"]))


def _place(item: Cell) -> str:
    places: list[str] = _PLACE.findall(item.get("attributes", {}).get("src", ""))
    own = (each for each in places if "uploads/" in each)
    return next(own, "the module")
