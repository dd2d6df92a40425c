"""Gives a definite value to what the running circuit never writes. Yosys would choose any."""

from collections import defaultdict
from collections.abc import Sequence

from pyslang.analysis import DriverFlags, DriverSource
from pyslang.ast import SymbolKind
from pyslang.syntax import SyntaxKind

from ibex_dse.flow.vetting.reading.elaborating import Ast, Elaborated
from ibex_dse.flow.vetting.reading.syntax import Node, Piece, is_local, place_of


class Unset:
    """Gaps in tables, and signals that nothing drives, are zero, as in a simulator.

    A variable that only its declaration writes, and from other signals, follows those as a wire would.
    """

    def __init__(self, design: Elaborated) -> None:
        self.warnings: list[str] = []
        self._edits: dict[Node, Sequence[Piece]] = {}
        by_declarator: dict[Node, list[Ast]] = defaultdict(list)
        for signal in design.signals:
            by_declarator[signal.syntax].append(signal)
        for declarator, signals in by_declarator.items():
            if not _is_plain(declarator) or not design.read.intersection(signals):
                continue
            drivers = [driver for each in signals for driver in design.analysis.getDrivers(each)]
            where, name = place_of(design.sources, declarator), signals[0].name
            if declarator.initializer:
                is_once = all(driver.flags & DriverFlags.Initializer for driver in drivers)
                if is_once and any(_follows_signals(design, each) for each in signals):
                    self._assign(declarator)
                    self.warnings.append(f"{where}: {name} starts from other signals, and is taken as a wire")
                continue
            zeros = {_zero(each.type) for each in signals}
            is_table = all(driver.source == DriverSource.Initial for driver in drivers)
            if is_table and len(zeros) == 1 and (zero := zeros.pop()):
                self._edits[declarator] = [*declarator, f"= {zero}"]
                if not drivers:
                    self.warnings.append(f"{where}: nothing drives {name}, so it is zero")

    def edit(self, node: Node) -> Sequence[Piece] | None:
        return self._edits.get(node)

    def _assign(self, declarator: Node) -> None:
        declaration = declarator.parent
        self._edits[declarator] = [each for each in declarator if each is not declarator.initializer]
        before = self._edits.get(declaration, list(declaration))
        self._edits[declaration] = [*before, "assign", declarator.name, declarator.initializer, ";"]


def _follows_signals(design: Elaborated, signal: Ast) -> bool:
    value = signal.initializer
    return signal.kind == SymbolKind.Variable and value is not None and design.constant(value) is None


def _is_plain(declarator: Node) -> bool:
    """A module's variable or wire, which may be given a value where it is declared."""
    if declarator is None or declarator.kind != SyntaxKind.Declarator:
        return False
    if declarator.parent.kind == SyntaxKind.NetDeclaration:
        return declarator.parent.netType.rawText == "wire" and not declarator.dimensions
    return declarator.parent.kind == SyntaxKind.DataDeclaration and not is_local(declarator)


def _zero(kind: Ast) -> str | None:
    kind = kind.canonicalType
    if kind.kind == SymbolKind.FixedSizeUnpackedArrayType:
        element = _zero(kind.elementType)
        return f"'{{default: {element}}}" if element else None
    return "'0" if kind.isIntegral and not kind.isEnum else None
