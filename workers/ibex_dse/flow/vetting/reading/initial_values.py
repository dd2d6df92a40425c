"""Keeps the initial values of tables, which become logic, and takes out those of registers."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from pyslang.analysis import DriverFlags, DriverSource
from pyslang.ast import ExpressionKind, ProceduralBlockKind, StatementKind, SymbolKind, VisitAction
from pyslang.syntax import SyntaxKind

from ibex_dse.flow.vetting.reading import memory_files, real_numbers
from ibex_dse.flow.vetting.reading.elaborating import Ast, Elaborated, path_of
from ibex_dse.flow.vetting.reading.syntax import Node, Piece, called, descend, is_local, place, place_of

MOST_WORDS = 16_384
"""That the files of one upload may put in tables."""

_READS = ("$readmemh", "$readmemb")
_STOPS = ("$error", "$fatal", "$finish", "$stop")
_WAITS = (StatementKind.Timed, StatementKind.Wait, StatementKind.ForeverLoop)
_NOT_AT_RUN_TIME = (DriverSource.Initial, DriverSource.Subroutine)


class InitialValues:
    def __init__(self, design: Elaborated, folder: Path) -> None:
        self.refusals: list[str] = []
        self.preset: dict[str, str] = {}
        self._design, self._folder = design, folder
        self._words = 0
        self._read: set[Ast] = set()
        # For each statement or declaration: its variable in each instance, and whether that gets a zero.
        self._settings: dict[Node, list[tuple[Ast, bool]]] = defaultdict(list)
        # For each call that reads a file: its addresses and words, by the values of its arguments.
        self._loads: dict[Node, dict[tuple[str, ...], list[tuple[int, str]]]] = defaultdict(dict)
        self._waits: dict[Node, Node] = {}
        self._edits: dict[Node, Sequence[Piece]] = {}

        blocks = [each for each in design.procedures if each.procedureKind == ProceduralBlockKind.Initial]
        for block in blocks:
            self._follow(block.body, block.syntax, decided=False)
        self._note_declarations()
        self._drop_those_of_registers()
        self._compute(
            [each for each in blocks if each.syntax not in self._waits and real_numbers.uses_reals(each)]
        )

    def edit(self, node: Node) -> Sequence[Piece] | None:
        if node in self._edits:
            return self._edits[node]
        if node in self._loads:
            return self._assignments(node)
        return None

    def _follow(self, statement: Ast, block: Node, *, decided: bool) -> None:
        """`decided` is for a branch that parameters chose, where a stop means that they are wrong."""

        def note(each: Ast) -> VisitAction:
            if each.kind == ExpressionKind.NamedValue:
                self._read.add(each.symbol)
            elif each.kind in _WAITS:
                self._waits.setdefault(block, each.syntax)
            elif each.kind == StatementKind.Conditional:
                taken = self._design.branch_taken(each)
                if taken is None:
                    each.conditions[0].expr.visit(note)
                for branch, when in ((each.ifTrue, True), (each.ifFalse, False)):
                    if branch is not None and taken in (None, when):
                        self._follow(branch, block, decided=taken is not None)
                return VisitAction.Skip
            elif each.kind == StatementKind.ExpressionStatement and self._note_statement(
                each, decided=decided
            ):
                return VisitAction.Skip
            return VisitAction.Advance

        statement.visit(note)

    def _note_statement(self, statement: Ast, *, decided: bool) -> bool:
        """Whether it is a kind that is known here."""
        expression, syntax = statement.expr, statement.syntax
        if (task := called(syntax)) in _STOPS:
            self._edits[syntax] = ["begin end"]
            if decided:
                texts = (
                    each.literal.rawText
                    for each in descend(syntax)
                    if each.kind.name == "StringLiteralExpression"
                )
                self._refuse(syntax, f"with these parameters the module calls {task}({next(texts, '')})")
        elif task in _READS:
            self._note_load(expression, syntax, base=task[-1])
        elif expression.kind == ExpressionKind.Assignment and (
            target := expression.left.getSymbolReference()
        ):
            if expression.isNonBlocking:
                self._edits[syntax.expr] = [syntax.expr.left, "=", syntax.expr.right]
            self._settings[syntax].append((target, self._is_zero(expression.right)))
            self._read |= _variables(expression.right) | (_variables(expression.left) - {target})
        else:
            return False
        return True

    def _note_declarations(self) -> None:
        ports = (port for instance in self._design.instances for port in instance.body.portList)
        of_ports = {port.internalSymbol: port.initializer for port in ports if port.kind == SymbolKind.Port}
        for variable in (each for each in self._design.signals if each.kind == SymbolKind.Variable):
            value, syntax = variable.initializer or of_ports.get(variable), variable.syntax
            if value is not None and syntax.kind == SyntaxKind.Declarator and not is_local(syntax):
                self._settings[syntax.initializer].append((variable, self._is_zero(value)))
                self._read |= _variables(value)

    def _drop_those_of_registers(self) -> None:
        for syntax, settings in self._settings.items():
            if any(each in self._read or not self._is_driven(each) for each, _ in settings):
                continue
            self._edits[syntax] = ["begin end"] if syntax.kind == SyntaxKind.ExpressionStatement else []
            for variable, is_zero in settings:
                if not is_zero:
                    self.preset.setdefault(path_of(variable), place_of(self._design.sources, syntax))
        for block, wait in self._waits.items():
            self._edits[block] = ["initial begin end"]
            if any(each in self._settings for each in descend(block)):
                self._refuse(wait, "an initial block that waits is refused: only a testbench can do that")

    def _compute(self, blocks: Sequence[Ast]) -> None:
        results: dict[Node, list[list[str] | None]] = defaultdict(list)
        for block in blocks:
            variables = [each for each in _variables(block.body) if each.kind == SymbolKind.Variable]
            self._edits |= {each.syntax.parent: [] for each in variables if each.type.isFloating}
            drivers = (driver for each in variables for driver in self._design.analysis.getDrivers(each))
            is_alone = all(
                driver.containingSymbol is block or driver.symbol in self._design.counters
                for driver in drivers
            )
            results[block.syntax].append(
                real_numbers.run(block, variables, self._design.counters) if is_alone else None
            )
        for syntax, (first, *others) in results.items():
            self._edits[syntax] = ["initial begin", *(first or []), "end"]
            if first is None or any(each != first for each in others):
                rule = "must fill its tables by itself, and alike in every instance"
                self._refuse(syntax, f"an initial block that computes with real numbers {rule}")

    def _is_driven(self, variable: Ast) -> bool:
        """Whether the running circuit writes all its bits."""
        spans = sorted(
            driver.bounds
            for driver in self._design.analysis.getDrivers(variable)
            if driver.source not in _NOT_AT_RUN_TIME and not driver.flags & DriverFlags.Initializer
        )
        covered = 0
        for low, high in spans:
            if low <= covered:
                covered = max(covered, high + 1)
        return bool(spans) and covered >= variable.type.selectableWidth

    def _is_zero(self, expression: Ast) -> bool:
        value = self._design.constant(expression)
        return value is not None and expression.type.isFixedSize and _all_zero(value)

    def _note_load(self, call: Ast, syntax: Node, base: str) -> None:
        try:
            table, key, words = self._load(call, syntax, base)
        except memory_files.Unreadable as error:
            self._edits[syntax] = ["begin end"]
            self._refuse(syntax, str(error))
            return
        if key not in self._loads[syntax]:
            self._words += len(words)
        if self._words > MOST_WORDS:
            self._edits[syntax] = ["begin end"]
            self._refuse(
                syntax, f"an upload's tables become logic, and may read at most {MOST_WORDS:,} words"
            )
            return
        width = table.type.canonicalType.elementType.bitWidth
        self._loads[syntax][key] = [(address, f"{width}'h{value:x}") for address, value in words]
        self._settings[syntax].append((table, not any(value for _, value in words)))

    def _load(self, call: Ast, syntax: Node, base: str) -> tuple[Ast, tuple[str, ...], list[tuple[int, int]]]:
        name, target, *bounds = call.arguments
        target = target.left if target.kind == ExpressionKind.Assignment else target
        values = [self._design.constant(each) for each in (name, *bounds)]
        if any(value is None for value in values):
            raise memory_files.Unreadable(f"the file and the addresses of $readmem{base} must be constants")
        array = target.type.canonicalType
        is_table = array.kind == SymbolKind.FixedSizeUnpackedArrayType and array.elementType.isIntegral
        if target.kind != ExpressionKind.NamedValue or not is_table:
            raise memory_files.Unreadable(f"$readmem{base} can fill only a whole array of one dimension")
        whole = [array.range.lower, array.range.upper]
        first, last = [int(each.value) for each in values[1:]] + whole[len(bounds) :]
        if not whole[0] <= min(first, last) <= max(first, last) <= whole[1]:
            raise memory_files.Unreadable(f"the addresses {first} to {last} lie outside the table")
        step = 1 if first <= last else -1
        text = values[0].convertToStr().value
        source = Path(place(self._design.sources, call.sourceRange.start).rpartition(":")[0])
        file = memory_files.find(text, self._folder, source)
        width = array.elementType.bitWidth
        words = list(dict(memory_files.words(file, base, range(first, last + step, step), width)).items())
        return target.symbol, (json.dumps(text), str(first), str(last), str(width)), words

    def _assignments(self, statement: Node) -> list[Piece]:
        """Instances may read different files, so each file's words stand under a test of the arguments."""
        arguments = statement.expr.arguments
        name, table, *bounds = (each for each in arguments if each.kind == SyntaxKind.OrderedArgument)
        array = table.getFirstToken().valueText
        defaults = [f"$low({array})", f"$high({array})"][len(bounds) :]
        pieces: list[Piece] = ["begin"]
        for key, words in self._loads[statement].items():
            if len(self._loads[statement]) > 1:
                given = [name, *bounds, *defaults, f"$bits({array}[$low({array})])"]
                tests = (
                    ["(", argument, f") == {value} &&"] for argument, value in zip(given, key, strict=True)
                )
                pieces += ["if (", *(piece for test in tests for piece in test), "1'b1)"]
            pieces += ["begin", *(f"{array}[{address}] = {value};" for address, value in words), "end"]
        return [*pieces, "end"]

    def _refuse(self, node: Node, message: str) -> None:
        self.refusals.append(f"{place_of(self._design.sources, node)}: {message}")


def _variables(expression: Ast) -> set[Ast]:
    found: set[Ast] = set()
    expression.visit(lookup_table={ExpressionKind.NamedValue: lambda each: found.add(each.symbol)})
    return found


def _all_zero(value: Ast) -> bool:
    """An unknown bit counts as zero, since nothing can rely on it."""
    return all(map(_all_zero, value.value)) if value.isContainer() else not value.isTrue()
