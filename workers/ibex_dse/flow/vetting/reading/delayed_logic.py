"""Writes `<=` in a combinational block as `=`, as Verilator would run it, where that is the same."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pyslang.ast import ExpressionKind, ProceduralBlockKind, StatementKind, TimingControlKind, VisitAction
from pyslang.syntax import SyntaxKind

from ibex_dse.flow.vetting.reading.elaborating import Ast, Elaborated
from ibex_dse.flow.vetting.reading.syntax import (
    Edit,
    Edited,
    Node,
    Piece,
    descend,
    identifiers,
    is_generate_branch,
)

_LOOPS = (
    StatementKind.ForLoop,
    StatementKind.ForeachLoop,
    StatementKind.WhileLoop,
    StatementKind.DoWhileLoop,
    StatementKind.RepeatLoop,
)


@dataclass
class _Block:
    targets: dict[Node, frozenset[str]] = field(default_factory=dict)
    """The variables of each `<=`."""
    read_early: set[str] = field(default_factory=set)
    """Those that the block reads before it has written them for good, where `=` would give another value."""


class DelayedLogic:
    """A block that reads one too early is copied for each variable, so that it reads settled values."""

    def __init__(self, design: Elaborated) -> None:
        self._blocks: dict[Node, _Block] = {}
        for procedure in filter(_is_combinational, design.procedures):
            _note(procedure.body, self._blocks.setdefault(procedure.syntax, _Block()))

    def edit(self, node: Node) -> Sequence[Piece] | None:
        block = self._blocks.get(node)
        if block is None or not block.targets:
            return None
        if not block.read_early:
            return [
                Edited(
                    list(node), _keeping(block, {name for each in block.targets.values() for name in each})
                )
            ]
        groups = sorted(set(block.targets.values()), key=sorted)
        if not _can_be_copied(node) or any(a & b for a in groups for b in groups if a != b):
            return None
        copies = [Edited(list(node), _keeping(block, set(group))) for group in groups]
        if any(_reads_itself(node, block, group & block.read_early) for group in groups):
            return None
        return ["begin", *copies, "end"] if is_generate_branch(node) else copies


def _keeping(block: _Block, variables: set[str]) -> Edit:
    def edit(node: Node) -> Sequence[Piece] | None:
        if node.kind != SyntaxKind.ExpressionStatement or node.expr not in block.targets:
            return None
        return (
            [node.expr.left, "=", node.expr.right, ";"]
            if block.targets[node.expr] <= variables
            else ["begin end"]
        )

    return edit


def _can_be_copied(block: Node) -> bool:
    """It has no names of its own, and writes nothing but by `<=`."""
    return not any(
        each.kind in (SyntaxKind.NamedBlockClause, SyntaxKind.NamedLabel, SyntaxKind.ForLoopStatement)
        or (
            each.kind == SyntaxKind.ExpressionStatement
            and each.expr.kind != SyntaxKind.NonblockingAssignmentExpression
        )
        for each in descend(block)
    )


def _reads_itself(node: Node, block: _Block, variables: frozenset[str]) -> bool:
    """Whether an assignment to one of these reads it too, or stands under a condition that does."""
    for assignment, targets in block.targets.items():
        if targets & variables and variables & set(_names_deciding(assignment, node)):
            return True
    return False


def _names_deciding(assignment: Node, block: Node) -> Iterator[str]:
    parts, node = [assignment.right], assignment
    while (node := node.parent) is not block:
        if node.kind == SyntaxKind.ConditionalStatement:
            parts.append(node.predicate)
        elif node.kind == SyntaxKind.CaseStatement:
            labelled = (item for item in node.items if item.kind == SyntaxKind.StandardCaseItem)
            parts += [node.expr, *(each for item in labelled for each in item if each is not item.clause)]
    return (name for part in parts for name in identifiers(part))


def _is_combinational(block: Ast) -> bool:
    if block.procedureKind == ProceduralBlockKind.AlwaysComb:
        return True
    body = block.body
    return bool(body.kind == StatementKind.Timed and body.timing.kind == TimingControlKind.ImplicitEvent)


def _note(body: Ast, block: _Block) -> None:
    read: set[str] = set()

    def note(each: Ast) -> VisitAction:
        if each.kind == ExpressionKind.NamedValue:
            read.add(each.symbol.name)
        elif each.kind in _LOOPS:
            # What a loop reads after an assignment, it also reads before the next.
            each.body.visit(note)
        elif each.kind == ExpressionKind.Assignment and each.isNonBlocking:
            each.right.visit(note)
            targets = block.targets[each.syntax] = frozenset(_targets(each.left))
            read.update(identifiers(each.syntax.left) - targets)
            block.read_early |= targets & read
            return VisitAction.Skip
        return VisitAction.Advance

    body.visit(note)


def _targets(left: Ast) -> Iterator[str]:
    if left.kind == ExpressionKind.Concatenation:
        for operand in left.operands:
            yield from _targets(operand)
    elif symbol := left.getSymbolReference():
        yield symbol.name
