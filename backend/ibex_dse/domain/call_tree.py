"""The cycles of a call, by the path of calls that led to them."""

from collections.abc import Iterable, Iterator

from ibex_dse.domain.values import Frozen


class CallNode(Frozen):
    """One function, as called along one path."""

    function: str
    depth: int
    """0 for a root. The caller is the nearest node before this one with a smaller depth."""
    cycles: int
    """With those of its callees."""
    own_cycles: int
    calls: int
    """0 for a function that was already running when the window opened."""


def with_paths(tree: Iterable[CallNode]) -> Iterator[tuple[tuple[str, ...], CallNode]]:
    """Each node, after the functions from its root down to it."""
    path: tuple[str, ...] = ()
    for node in tree:
        path = (*path[: node.depth], node.function)
        yield path, node
