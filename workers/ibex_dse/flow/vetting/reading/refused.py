"""The constructs that an upload may not use: what reaches outside it, or runs code in the simulator."""

import re
from collections.abc import Sequence

from pyslang import SourceManager
from pyslang.parsing import Token, TokenKind
from pyslang.syntax import SyntaxKind

from ibex_dse.flow.vetting.reading.job import SYSTEM_FUNCTIONS
from ibex_dse.flow.vetting.reading.syntax import Node, Piece, called, nothing, place_of

_FORGERY = "it runs code in the simulator, which could forge counters"
_OUTSIDE = "it reaches outside the module"
_REFUSED = {
    SyntaxKind.DPIImport: ("DPI", _FORGERY),
    SyntaxKind.DPIExport: ("DPI", _FORGERY),
    SyntaxKind.BindDirective: ("bind", _OUTSIDE),
    SyntaxKind.ProceduralForceStatement: ("force", _OUTSIDE),
    SyntaxKind.ProceduralReleaseStatement: ("release", _OUTSIDE),
    SyntaxKind.NetAlias: ("alias", _OUTSIDE),
    SyntaxKind.ConfigDeclaration: ("config", "it changes how the core is built"),
    SyntaxKind.ClassDeclaration: ("class", "it becomes no gates"),
    SyntaxKind.ProgramDeclaration: ("program", "it becomes no gates"),
}
_ENDS_SIMULATION = ("$error", "$fatal", "$finish", "$stop")


class Refusals:
    """Each construct gives way to something harmless, so that the later checks can name their causes too."""

    def __init__(self, sources: SourceManager) -> None:
        self.found: list[str] = []
        self._sources = sources

    def edit(self, node: Node) -> Sequence[Piece] | None:
        if node.kind in _REFUSED:
            self._add(node, *_REFUSED[node.kind])
            if node.kind == SyntaxKind.DPIImport:
                return [node.method, f"; end{node.method.keyword.rawText}"]
            return nothing(node)
        if called(node) in _ENDS_SIMULATION or self._is_refused(node, called(node)):
            return nothing(node)
        callee = node.left if node.kind == SyntaxKind.InvocationExpression else node
        if callee.kind == SyntaxKind.SystemName and self._is_refused(node, callee.systemIdentifier.valueText):
            return ["'0"]
        if node.kind == SyntaxKind.RootScope:
            self._add(node, "$root", _OUTSIDE)
        elif node.kind == SyntaxKind.AttributeSpec and node.name.valueText.endswith("box"):
            self._add(node, node.name.valueText, "its logic would have no area")
            return ["keep"]
        elif _is_inout_port(node):
            self._add(node, "inout", "a core's nets have one driver; use an input and an output")
        return None

    def _is_refused(self, node: Node, name: str) -> bool:
        if not name or name in SYSTEM_FUNCTIONS:
            return False
        if re.fullmatch(r"\$c\d*", name):
            self._add(node, name, _FORGERY)
        elif name.startswith("$readmem"):
            self._add(node, name, "only an initial block can fill a table from a file")
        else:
            self._add(node, name, "it becomes no gates; put code for simulation inside `ifndef SYNTHESIS")
        return True

    def _add(self, node: Node, what: str, why: str) -> None:
        self.found.append(f"{place_of(self._sources, node)}: {what} is refused: {why}")


def _is_inout_port(node: Node) -> bool:
    if node.kind not in (SyntaxKind.VariablePortHeader, SyntaxKind.NetPortHeader):
        return False
    of_task = node.parent.parent.kind in (SyntaxKind.TaskDeclaration, SyntaxKind.FunctionDeclaration)
    return isinstance(node.direction, Token) and node.direction.kind == TokenKind.InOutKeyword and not of_task
