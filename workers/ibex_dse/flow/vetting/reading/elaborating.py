"""Elaborates the upload in its socket, and notes what its instances really hold."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

from pyslang import Bag, Diags, SourceManager
from pyslang.analysis import AnalysisManager
from pyslang.ast import (
    ArgumentDirection,
    Compilation,
    CompilationFlags,
    CompilationOptions,
    EvalContext,
    ExpressionKind,
    StatementKind,
    SymbolKind,
    VisitAction,
)
from pyslang.syntax import MemberSyntax, SyntaxKind, SyntaxTree

from ibex_dse.flow.vetting.reading.syntax import Node, Piece, errors, is_generate_branch, place, replacing

Ast: TypeAlias = Any
"""One of slang's symbols, statements or expressions."""

_FLAGS = (
    CompilationFlags.AllowUseBeforeDeclare
    | CompilationFlags.RelaxEnumConversions
    | CompilationFlags.AllowMergingAnsiPorts
    | CompilationFlags.DisableInstanceCaching
)
_CHOICES = (SyntaxKind.IfGenerate, SyntaxKind.CaseGenerate)


class Elaborated:
    def __init__(self, trees: Sequence[SyntaxTree], top: str) -> None:
        options = CompilationOptions()
        options.flags, options.topModules, options.errorLimit = _FLAGS, {top}, 0
        self.compilation = Compilation(Bag([options]))
        for tree in trees:
            self.compilation.addSyntaxTree(tree)
        self.sources: SourceManager = trees[0].sourceManager
        self._root = self.compilation.getRoot()
        # An unknown system task gets a better message as a refused construct.
        found = (
            each for each in self.compilation.getAllDiagnostics() if each.code != Diags.UnknownSystemName
        )
        self.errors = errors(self.sources, found)
        self.analysis = AnalysisManager()
        self.compilation.freeze()
        self.analysis.analyze(self.compilation)
        self.compilation.unfreeze()

        self.counters: set[Ast] = set()
        self.instances: list[Ast] = []
        self.procedures: list[Ast] = []
        self.signals: list[Ast] = []
        self.read: set[Ast] = set()
        self._taken: set[Node] = set()
        self._untaken: set[Node] = set()
        self._tied: set[Node] = set()
        for scope in (*self._root.topInstances, *self.compilation.getPackages()):
            scope.visit(self._note)

    def constant(self, expression: Ast) -> Any:
        """Its value, or None if that is only known while the circuit runs."""
        value = expression.eval(EvalContext(self._root))
        return value or None

    def branch_taken(self, statement: Ast) -> bool | None:
        """For an `if` that parameters decide."""
        first, *others = statement.conditions
        value = None if others or first.pattern else self.constant(first.expr)
        return None if value is None else bool(value.isTrue())

    def open_inputs(self) -> Iterator[str]:
        """An input written as `.name()` gets a zero. One that is left out was most likely forgotten."""
        for instance in self.instances:
            for connection in instance.portConnections:
                port = connection.port
                if port.kind != SymbolKind.Port or port.direction != ArgumentDirection.In:
                    continue
                if connection.expression is not None or port.internalSymbol not in self.read:
                    continue
                named = (each for each in instance.syntax if each.kind == SyntaxKind.NamedPortConnection)
                if written := next((each for each in named if each.name.valueText == port.name), None):
                    self._tied.add(written)
                else:
                    where = place(self.sources, instance.location)
                    yield f"{where}: nothing drives the input {port.name} of {instance.definition.name}"

    def misspelt(self) -> Iterator[str]:
        """Verilog makes a wire of any unknown name in a port list."""
        for net in self.read:
            if net.kind == SymbolKind.Net and net.isImplicit and not self.analysis.getDrivers(net):
                where = place(self.sources, net.location)
                yield f"{where}: {net.name} is not declared, and nothing drives it"

    def edit(self, node: Node) -> Sequence[Piece] | None:
        """Takes out each branch that no instance takes."""
        if node in self._tied:
            return replacing(node, node.closeParen, ["'0", node.closeParen])
        if node in self._taken:
            return None
        if node in self._untaken or (
            isinstance(node, MemberSyntax) and node.kind not in _CHOICES and is_generate_branch(node)
        ):
            return ["begin end"]
        return None

    def _note(self, each: Ast) -> VisitAction:
        match each.kind:
            case ExpressionKind.NamedValue:
                self.read.add(each.symbol)
            case SymbolKind.Instance:
                self.instances.append(each)
            case SymbolKind.ProceduralBlock:
                self.procedures.append(each)
            case SymbolKind.Variable | SymbolKind.Net:
                self.signals.append(each)
            case SymbolKind.GenerateBlock if each.isUninstantiated:
                return VisitAction.Skip
            case SymbolKind.GenerateBlock:
                self._taken.add(each.syntax)
            case StatementKind.ForLoop:
                starts = (start for start in each.initializers if start.kind == ExpressionKind.Assignment)
                self.counters.update(filter(None, (start.left.getSymbolReference() for start in starts)))
            case StatementKind.Conditional:
                taken = self.branch_taken(each)
                for branch, when in ((each.ifTrue, True), (each.ifFalse, False)):
                    if branch is not None:
                        (self._taken if taken in (None, when) else self._untaken).add(branch.syntax)
                if taken is not None:
                    if branch := each.ifTrue if taken else each.ifFalse:
                        branch.visit(self._note)
                    return VisitAction.Skip
        return VisitAction.Advance


def path_of(symbol: Ast) -> str:
    """Below the top, as Yosys names it."""
    return str(symbol.hierarchicalPath.partition(".")[2])
