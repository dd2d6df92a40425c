"""Writes constructs that Verilator or Yosys would refuse or misread in a form that means the same to both."""

from collections.abc import Sequence
from itertools import takewhile

from pyslang.parsing import Token, TokenKind
from pyslang.syntax import SyntaxKind

from ibex_dse.flow.vetting.reading.syntax import Node, Piece, descend, replacing

_LISTS = (SyntaxKind.HierarchicalInstance, SyntaxKind.AnsiPortList, SyntaxKind.ParameterPortList)


def as_both_tools_read(node: Node) -> Sequence[Piece] | None:
    if _is_sensitivity_list(node):
        return ["@*"]
    if node.kind == SyntaxKind.FunctionPrototype and _can_be_automatic(node):
        return replacing(node, node.keyword, [node.keyword, "automatic"])
    if node.kind == SyntaxKind.LoopStatement and node.repeatOrWhile.rawText == "while":
        return ["for (;", node.expr, ";)", node.statement]
    if node.kind == SyntaxKind.LoopStatement:
        return ["for (int dse_turns =", node.expr, "; dse_turns > 0; dse_turns--)", node.statement]
    if node.kind in _LISTS and (comma := _trailing_comma(node)):
        return [*takewhile(lambda each: not isinstance(each, Token) or each != comma, node), node.closeParen]
    return None


def _trailing_comma(node: Node) -> Token | None:
    """As in `(.a(a), .y(y),)`, which Yosys's own parser lets pass. Among unnamed ports it leaves one open."""
    parts = list(node)
    if node.kind == SyntaxKind.HierarchicalInstance and all(
        each.kind != SyntaxKind.NamedPortConnection for each in parts
    ):
        return None
    written = [
        each for each in parts if any(isinstance(part, Token) and part.rawText for part in descend(each))
    ]
    return written[-2] if written[-2].kind == TokenKind.Comma else None


def _can_be_automatic(prototype: Node) -> bool:
    """Each call is logic of its own. Yosys would join the calls' static variables, and so their arguments."""
    routine = prototype.parent
    if prototype.lifetime or routine.kind not in (SyntaxKind.FunctionDeclaration, SyntaxKind.TaskDeclaration):
        return False
    parts = list(descend(routine))
    own = {each.name.valueText for each in parts if each.kind == SyntaxKind.Declarator}
    delayed = (each.left for each in parts if each.kind == SyntaxKind.NonblockingAssignmentExpression)
    return not any(each.getFirstToken().valueText in own for each in delayed)


def _is_sensitivity_list(node: Node) -> bool:
    """Gates follow every signal that a block reads, whichever of them it lists."""
    if node.kind not in (SyntaxKind.EventControl, SyntaxKind.EventControlWithExpression):
        return False
    events = (each for each in descend(node) if each.kind == SyntaxKind.SignalEventExpression)
    return bool(node.parent.parent.kind == SyntaxKind.AlwaysBlock and not any(each.edge for each in events))
