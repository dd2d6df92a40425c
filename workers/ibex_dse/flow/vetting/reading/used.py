"""Finds the modules, packages and functions that the extension's module needs."""

from collections import defaultdict

from pyslang.parsing import Token, TokenKind
from pyslang.syntax import SyntaxKind

from ibex_dse.flow.vetting.reading.names import ELEMENTS, declared, element_name
from ibex_dse.flow.vetting.reading.syntax import Node, descend

_ONLY_IF_NAMED = (SyntaxKind.FunctionDeclaration, SyntaxKind.TaskDeclaration, SyntaxKind.ClassDeclaration)


def unused(root: Node, module: str) -> set[Node]:
    """A function counts as called if its name stands anywhere in what is used."""
    waiting: dict[str, list[Node]] = defaultdict(list)
    for member in root.members:
        if member.kind in ELEMENTS:
            waiting[element_name(member)].append(member)
    named = {module}
    pending = waiting.pop(module, [])
    while pending:
        start = pending.pop()
        for each in descend(start, enter=lambda node: node is start or not _is_optional(node)):  # noqa: B023
            if isinstance(each, Token):
                if each.kind == TokenKind.Identifier and each.valueText not in named:
                    named.add(each.valueText)
                    pending += waiting.pop(each.valueText, [])
            elif each is not start and _is_optional(each):
                for name in declared(each):
                    (pending if name in named else waiting[name]).append(each)
    return {node for nodes in waiting.values() for node in nodes}


def _is_optional(node: Node) -> bool:
    is_offered = node.kind == SyntaxKind.DPIImport and node.parent.kind == SyntaxKind.PackageDeclaration
    return is_offered or node.kind in _ONLY_IF_NAMED
