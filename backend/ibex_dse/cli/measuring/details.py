"""What lies behind a point's figures, on a terminal: its call tree, its profile and its timing findings."""

from collections.abc import Iterator, Sequence

from rich.console import RenderableType
from rich.table import Column, Table

from ibex_dse.domain.call_tree import CallNode
from ibex_dse.domain.report import PointReport
from ibex_dse.domain.timing_check import KINDS, Finding, TimingEvidence, secret_words

_SHORT_TREE = 12


def short_tree(point: PointReport) -> Iterator[RenderableType]:
    """The costliest paths, if the code calls anything."""
    tree = point.call_tree
    if len(tree) < 2:
        return
    # The sort is stable, so a caller is never dropped before its callee.
    kept = set(sorted(range(len(tree)), key=lambda index: -tree[index].cycles)[:_SHORT_TREE])
    yield from ("", _tree([node for index, node in enumerate(tree) if index in kept], _cycles(point)))
    if len(kept) < len(tree):
        yield f"--profile shows {len(tree) - len(kept)} more."


def whole_profile(point: PointReport) -> Iterator[RenderableType]:
    parts, total = point.breakdowns, _cycles(point)
    if point.call_tree:
        yield from ("", _tree(point.call_tree, total))
    if inclusive := parts.get("inclusive_cycles_by_function"):
        table = _table("function", "cycles", "share", "own cycles", "calls")
        for name, cycles in inclusive.items():
            own, calls = (parts[f"{what}_by_function"].get(name) for what in ("cycles", "calls"))
            table.add_row(name, *_with_share(cycles, total), f"{own or 0:,.0f}", _calls(calls))
        yield from ("", table)
    if len(phases := parts.get("cycles_by_phase", {})) > 1:
        table = _table("phase", "cycles", "share", "entries")
        for name, cycles in phases.items():
            table.add_row(name, *_with_share(cycles, total), _calls(parts["calls_by_phase"].get(name)))
        yield from ("", table)


def timing_lines(evidence: TimingEvidence, most: int | None = None) -> Iterator[str]:
    """`most` limits the findings."""
    shown = evidence.findings[:most]
    for finding in shown:
        yield f"  {KINDS[finding.kind][0]} in {finding.place}"
        yield f"      {_facts(finding)}"
        yield from (f"      inlined into {place}" for place in finding.inlined_into)
        yield from (f"      called from {place}" for place in finding.called_from)
    if more := len(evidence.findings) - len(shown):
        yield f"  and {more} more, which --json lists"
    if evidence.findings_left_out:
        yield f"  and {evidence.findings_left_out} more that were not kept"
    ranges = [each for each in (evidence.cycles, evidence.refused_cycles) if each]
    if evidence.findings and ranges and not any(each.varies for each in ranges):
        yield "  The cycles did not vary over these inputs, on this system, which has no data cache."
    if spread := evidence.dummy_cycles:
        yield f"  Over {spread.runs} seeds of the dummy instructions, this input takes {spread} cycles."
    if evidence.unfinished:
        yield f"  The program did not finish on {evidence.unfinished} of {evidence.inputs} inputs."


def _facts(finding: Finding) -> str:
    others = f" and {finding.instructions - 1} more" if finding.instructions > 1 else ""
    times = "once" if finding.executions == 1 else f"{finding.executions:,} times"
    seen = "seen to differ" if finding.observed else "by data flow"
    secrets = secret_words(finding.secrets)
    return f"{finding.address:#x} {finding.instruction}{others}; {times}; on {secrets}; {seen}"


def _tree(nodes: Sequence[CallNode], total: float) -> Table:
    table = _table("call tree", "cycles", "share", "own cycles", "calls")
    for node in nodes:
        name = "  " * node.depth + node.function
        table.add_row(name, *_with_share(node.cycles, total), f"{node.own_cycles:,}", _calls(node.calls))
    return table


def _table(name: str, *figures: str) -> Table:
    columns = (Column(each, justify="right", no_wrap=True) for each in figures)
    return Table(Column(name, overflow="fold"), *columns, box=None, pad_edge=False)


def _cycles(point: PointReport) -> float:
    return point.metrics.get("cycles") or 1


def _with_share(cycles: float, total: float) -> tuple[str, str]:
    return f"{cycles:,.0f}", f"{cycles / total:.1%}"


def _calls(calls: float | None) -> str:
    return f"{calls:,.0f}" if calls else ""
