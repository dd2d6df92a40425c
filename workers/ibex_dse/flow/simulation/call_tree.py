"""Tells the testbench where the functions are, and makes the call tree from what it counted."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ibex_dse.domain.call_tree import CallNode
from ibex_dse.flow.simulation.outcome import Run
from ibex_dse.flow.simulation.program import Program

NO_FUNCTION = "(unnamed code)"
_INTERRUPTS = "(interrupts)"
_OTHERS = "(other calls)"
# In the order of hw/sim/call_tree.h.
_RESERVED = (NO_FUNCTION, _INTERRUPTS, "(deeper calls)")
MAX_NODES = 200


@dataclass(frozen=True)
class Calls:
    tree: tuple[CallNode, ...]
    counts: dict[str, int]
    inclusive: dict[str, int]


@dataclass(eq=False)
class _Node:
    function: str
    own_cycles: int = 0
    calls: int = 0
    cycles: int = 0
    children: list["_Node"] = field(default_factory=list)


def code_commands(program: Program) -> Iterator[str]:
    numbers = {name: number for number, name in enumerate(_names(program))}
    for start, symbol in program.stretches:
        if symbol and symbol.executable:
            yield f"code {start} {numbers[symbol.name]} {symbol.span.start == start:d}"
        else:
            yield f"code {start} {numbers[NO_FUNCTION]} 0"


def read_calls(run: Run, program: Program) -> Calls:
    names = _names(program)
    nodes = [_Node("")]
    for parent, function, cycles, _, calls in run.call_nodes:
        nodes.append(_Node(names[function], cycles, calls))
        nodes[parent].children.append(nodes[-1])
    for node in reversed(nodes):
        node.cycles = node.own_cycles + sum(child.cycles for child in node.children)
        node.children.sort(key=lambda child: (-child.cycles, child.function))

    # The start-up code, and whatever else only leads to the window, is no part of the tree.
    roots, above = [], set()
    for root in nodes[0].children:
        while not root.own_cycles and len(root.children) == 1 and root.function != _INTERRUPTS:
            above.add(root)
            root = root.children[0]
        roots.append(root)
    inside = {node.function for node in nodes if node not in above}
    outside = {node.function for node in above} - inside
    totals = sorted(run.functions, key=lambda total: -total[1])
    inclusive = {names[function]: cycles for function, cycles, _ in totals if names[function] not in outside}
    # Every stack of the testbench's rests on unnamed code, so only the tree can tell its share.
    inclusive.pop(NO_FUNCTION, None)
    if unnamed := sum(_cycles_under(root, NO_FUNCTION) for root in roots):
        inclusive[NO_FUNCTION] = unnamed
    # A caller has at least the cycles of its callee, and comes before it, so it is kept too.
    by_cost = sorted((node for node in nodes[1:] if node not in above), key=lambda node: -node.cycles)
    kept = set(by_cost[:MAX_NODES])
    return Calls(
        tree=tuple(node for root in roots for node in _rows(root, 0, kept)),
        counts={names[function]: calls for function, _, calls in totals},
        inclusive=inclusive,
    )


def _names(program: Program) -> list[str]:
    """By the testbench's numbers. Static functions of one name count as one, as in the flat profile."""
    return list(dict.fromkeys([*_RESERVED, *(each.name for each in program.symbols if each.executable)]))


def _cycles_under(node: _Node, function: str) -> int:
    if node.function == function:
        return node.cycles
    return sum(_cycles_under(child, function) for child in node.children)


def _rows(node: _Node, depth: int, kept: set[_Node]) -> Iterator[CallNode]:
    yield CallNode(
        function=node.function, depth=depth, cycles=node.cycles, own_cycles=node.own_cycles, calls=node.calls
    )
    for child in node.children:
        if child in kept:
            yield from _rows(child, depth + 1, kept)
    if rest := [child for child in node.children if child not in kept]:
        cycles, calls = sum(child.cycles for child in rest), sum(child.calls for child in rest)
        yield CallNode(function=_OTHERS, depth=depth + 1, cycles=cycles, own_cycles=cycles, calls=calls)
