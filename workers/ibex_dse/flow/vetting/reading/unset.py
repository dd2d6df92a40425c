"""Gives a zero to what the circuit never writes, as a simulator does. Yosys would choose any value."""

from collections import defaultdict
from collections.abc import Sequence

from pyslang.analysis import DriverSource
from pyslang.ast import SymbolKind
from pyslang.syntax import SyntaxKind

from ibex_dse.flow.vetting.reading.elaborating import Ast, Elaborated
from ibex_dse.flow.vetting.reading.syntax import Node, Piece, is_local, place_of


class Unset:
    """These are the gaps in tables, and signals that are read though nothing drives them."""

    def __init__(self, design: Elaborated) -> None:
        self.warnings: list[str] = []
        self._zeros: dict[Node, str] = {}
        by_declarator: dict[Node, list[Ast]] = defaultdict(list)
        for signal in design.signals:
            by_declarator[signal.syntax].append(signal)
        for declarator, signals in by_declarator.items():
            if not _can_take_a_value(declarator) or not design.read.intersection(signals):
                continue
            sources = {driver.source for each in signals for driver in design.analysis.getDrivers(each)}
            zeros = {_zero(each.type) for each in signals}
            if sources <= {DriverSource.Initial} and len(zeros) == 1 and (zero := zeros.pop()):
                self._zeros[declarator] = zero
                if not sources:
                    where = place_of(design.sources, declarator)
                    self.warnings.append(f"{where}: nothing drives {signals[0].name}, so it is zero")

    def edit(self, node: Node) -> Sequence[Piece] | None:
        return [*node, f"= {self._zeros[node]}"] if node in self._zeros else None


def _can_take_a_value(declarator: Node) -> bool:
    if declarator is None or declarator.kind != SyntaxKind.Declarator or declarator.initializer:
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
