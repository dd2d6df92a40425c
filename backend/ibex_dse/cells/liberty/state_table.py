"""Reduces a `statetable` to flip-flops, latches, and nodes that only follow from them.

A table gives the next value of each of its nodes from the inputs and the nodes' present values. We
work out that value in every case, so the way in which the rows are written does not matter.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from ibex_dse.cells.liberty.expression import Expression, parse_expression
from ibex_dse.cells.liberty.model import Storage

_MAX_NAMES = 8
_EDGES = {"R": 1, "F": 0}
"""The level at which each edge ends."""
_LEVELS = {"L": 0, "H": 1}

Values = Mapping[str, int]
Function = dict[tuple[int, ...], int]
"""A value for each case of some names, where it matters."""


class _NotUnderstood(Exception):
    pass


@dataclass(frozen=True)
class StateTable:
    storage: tuple[Storage, ...]
    derived: dict[str, Expression]
    """The nodes that store nothing of their own, in terms of the inputs and the nodes that do."""


def read_state_table(inputs: Sequence[str], nodes: Sequence[str], text: str) -> StateTable | None:
    """None for a table that leaves a value open, oscillates, or has more than one clock edge."""
    names = [*inputs, *nodes]
    if not inputs or not nodes or len(set(names)) != len(names) or len(names) > _MAX_NAMES:
        return None
    if not all(name.isidentifier() and name.isascii() for name in names):
        return None
    try:
        return _Table(inputs, nodes, text).reduced()
    except _NotUnderstood:
        return None


class _Table:
    def __init__(self, inputs: Sequence[str], nodes: Sequence[str], text: str) -> None:
        self.inputs, self.nodes = list(inputs), list(nodes)
        self.rows = list(self._rows(text))
        edges = {
            (name, code.removeprefix("~"))
            for conditions, _ in self.rows
            for name, code in conditions.items()
            if code not in _LEVELS
        }
        if len(edges) > 1 or any(name in nodes or edge not in _EDGES for name, edge in edges):
            raise _NotUnderstood
        self.edge = next(iter(edges), None)
        self.twins = self._twins()

    def _rows(self, text: str) -> Iterator[tuple[dict[str, str], dict[str, str]]]:
        """The conditions and the outcomes of each row, without those that say "-"."""
        for row in filter(str.strip, text.replace("\\", " ").replace('"', " ").split(",")):
            parts = [part.split() for part in row.split(":")]
            if list(map(len, parts)) != [len(self.inputs), len(self.nodes), len(self.nodes)]:
                raise _NotUnderstood
            # "L/H" stands for two rows, the first with L in each such place and the second with H.
            for side in (0, -1):
                inputs, present, following = ([code.split("/")[side] for code in part] for part in parts)
                yield _stated([*self.inputs, *self.nodes], inputs + present), _stated(self.nodes, following)

    def _next(self, node: str, values: Values, at_edge: bool = False) -> int | None:
        """By the first row that matches and says something of the node. None if that is unknown."""
        for conditions, outcomes in self.rows:
            if node in outcomes and all(
                values[name] == _LEVELS[code] if code in _LEVELS else at_edge == (code in _EDGES)
                for name, code in conditions.items()
            ):
                return values[node] if outcomes[node] == "N" else _LEVELS.get(outcomes[node])
        return None

    def _cases(self, twins: Mapping[str, tuple[str, int]], at_edge: bool = False) -> Iterator[dict[str, int]]:
        free = [name for name in (*self.inputs, *self.nodes) if name not in twins]
        for levels in product((0, 1), repeat=len(free)):
            values = dict(zip(free, levels, strict=True))
            if not at_edge or (self.edge and values[self.edge[0]] == _EDGES[self.edge[1]]):
                yield values | {twin: values[node] ^ flip for twin, (node, flip) in twins.items()}

    def _twins(self) -> dict[str, tuple[str, int]]:
        """Each node that stays the inverse (1) or a copy (0) of an earlier one."""
        twins: dict[str, tuple[str, int]] = {}
        for index, twin in enumerate(self.nodes):
            for node, flip in product(self.nodes[:index], (1, 0)):
                if node in twins or twin in twins:
                    continue
                pairs = [
                    (self._next(node, values, at_edge), self._next(twin, values, at_edge))
                    for at_edge in (False, True)
                    for values in self._cases(twins | {twin: (node, flip)}, at_edge)
                ]
                if set(pairs) <= {(0, flip), (1, 1 - flip)}:
                    twins[twin] = (node, flip)
        return twins

    def reduced(self) -> StateTable:
        own = [node for node in self.nodes if node not in self.twins]
        storage, derived = [], {}
        for node in own:
            others = [*self.inputs, *(name for name in own if name != node)]
            loads, data = self._behaviour(node, others, at_edge=False)
            if all(loads.values()):
                derived[node] = _expression(others, data)
            else:
                storage.append(self._storage(node, others, loads, data))
        for twin, (node, flip) in self.twins.items():
            derived[twin] = parse_expression(f"!{node}" if flip else node)
        for _ in derived:
            derived = {node: function.substitute(derived) for node, function in derived.items()}
        if any(name in derived for function in derived.values() for name in function.names):
            raise _NotUnderstood
        return StateTable(tuple(element.substitute(derived) for element in storage), derived)

    def _behaviour(self, node: str, others: Sequence[str], at_edge: bool) -> tuple[Function, Function]:
        """Whether the node takes a new value and does not hold its own, and in those cases the value."""
        outcomes: dict[tuple[int, ...], dict[int, int | None]] = {}
        for values in self._cases(self.twins, at_edge):
            case = tuple(values[name] for name in others)
            outcomes.setdefault(case, {})[values[node]] = self._next(node, values, at_edge)
        loads, data = {}, {}
        for case, after in outcomes.items():
            if after[0] is None or after[1] is None or after[0] > after[1]:
                raise _NotUnderstood
            loads[case] = int(after[0] == after[1])
            if loads[case]:
                data[case] = after[0]
        return loads, data

    def _storage(self, node: str, others: Sequence[str], loads: Function, data: Function) -> Storage:
        """`loads` and `data` say what the node does between clock edges."""
        if self.edge is None:
            return Storage("latch", node, None, _expression(others, loads), _expression(others, data))
        samples, sampled = self._behaviour(node, others, at_edge=True)
        following = {
            (*case, state): sampled.get(case, state)
            for case in samples
            for state in (0, 1)
            if not loads[case]
        }
        clear, preset = ({case: int(data.get(case) == level) for case in loads} for level in (0, 1))
        pin, edge = self.edge
        return Storage(
            "ff",
            node,
            None,
            clock=parse_expression(pin if edge == "R" else f"!{pin}"),
            data=_expression([*others, node], following),
            clear=_expression(others, clear) if any(clear.values()) else None,
            preset=_expression(others, preset) if any(preset.values()) else None,
        )


def _stated(names: Sequence[str], codes: Sequence[str]) -> dict[str, str]:
    return {name: code for name, code in zip(names, codes, strict=True) if code != "-"}


def _expression(names: Sequence[str], function: Function) -> Expression:
    """A sum of products, of only those names that the function needs."""
    kept = list(names)
    for index in reversed(range(len(names))):
        without: Function = {}
        if all(
            without.setdefault(case[:index] + case[index + 1 :], value) == value
            for case, value in function.items()
        ):
            function = without
            del kept[index]
    products = (
        "&".join(name if level else f"!{name}" for name, level in zip(kept, case, strict=True)) or "1"
        for case, value in function.items()
        if value
    )
    return parse_expression("|".join(products) or "0")
