"""Walks slang's syntax trees, and writes them out again with changes."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from pyslang import DiagnosticEngine, SourceManager
from pyslang.parsing import Token, TokenKind, TriviaKind
from pyslang.syntax import SyntaxKind, SyntaxTree

from ibex_dse.flow.vetting.reading.job import STYLE_COMMENT

Node: TypeAlias = Any
"""One of slang's hundreds of classes of syntax, told apart by `kind`."""
Piece: TypeAlias = str | Token | Node
Edit: TypeAlias = Callable[[Node], Sequence[Piece] | None]
"""Gives what stands for a node, or None to keep it."""

_PIECES_ON_A_LINE = 1000
"""Verilator limits the length of a line, and a table or a macro can fill one."""


_sources: list[SourceManager] = []


class Edited(NamedTuple):
    """Pieces that get one more edit than the text around them."""

    pieces: Sequence[Piece]
    edit: Edit


def first_of(*edits: Edit) -> Edit:
    def edit(node: Node) -> Sequence[Piece] | None:
        for each in edits:
            if (pieces := each(node)) is not None:
                return pieces
        return None

    return edit


def new_sources() -> SourceManager:
    """Tokens point into its buffers without holding on to it, so it is kept for the life of the program."""
    _sources.append(SourceManager())
    return _sources[-1]


def parse_text(text: str) -> SyntaxTree:
    sources = new_sources()
    return SyntaxTree.fromBuffer(sources.assignText("read.sv", text), sources)


def members(tree: SyntaxTree) -> list[Node]:
    root: Node = tree.root
    return list(root.members)


def descend(root: Node, enter: Callable[[Node], bool] | None = None) -> Iterator[Node]:
    """Nodes and tokens in the order of the text. It leaves out what is inside a node that `enter` denies."""
    pending = [root]
    while pending:
        yield (each := pending.pop())
        if not isinstance(each, Token) and (enter is None or enter(each)):
            pending += reversed([child for child in each if child is not None])


def identifiers(root: Node) -> set[str]:
    return {each.valueText for each in descend(root) if each.kind == TokenKind.Identifier}


def replacing(node: Node, old: Node, new: Iterable[Piece]) -> list[Piece]:
    """The children of `node`, with `new` for one of them."""
    pieces: list[Piece] = []
    for child in node:
        is_old = child == old if isinstance(old, Token) and isinstance(child, Token) else child is old
        pieces += new if is_old else [child]
    return pieces


def place(sources: SourceManager, location: Any) -> str:
    """`file:line`"""
    return "{}:{}".format(*_file_and_line(sources, location))


def place_of(sources: SourceManager, node: Node) -> str:
    return place(sources, node.getFirstToken().location)


def errors(sources: SourceManager, diagnostics: Iterable[Any]) -> list[tuple[str, str]]:
    """The place and the message of each."""
    engine = DiagnosticEngine(sources)
    return [
        (place(sources, each.location), engine.formatMessage(each)) for each in diagnostics if each.isError()
    ]


class Writer:
    """Writes tokens without their comments and directives, each under the file and line that it came from."""

    def __init__(self, sources: SourceManager, spell: Callable[[str], str] = str) -> None:
        self.places: set[str] = set()
        self._sources, self._spell = sources, spell
        self._parts: list[str] = []
        self._file, self._line, self._on_line = "", 0, 0
        self._end: Any = None

    def text(self) -> str:
        return "".join([*self._parts, "\n"])

    def write(self, pieces: Sequence[Piece], edit: Edit) -> None:
        pending = list(reversed(pieces))
        while pending:
            piece = pending.pop()
            if isinstance(piece, str):
                self._add(f" {piece}")
                self._end = None
            elif isinstance(piece, Token):
                self._token(piece)
            elif isinstance(piece, Edited):
                self.write(piece.pieces, first_of(edit, piece.edit))
            elif piece is not None:
                edited = edit(piece)
                if edited and isinstance(edited[0], str):
                    self._move(piece.getFirstToken())
                pending += reversed(list(piece) if edited is None else edited)

    def _token(self, token: Token) -> None:
        if not (text := token.rawText):
            return
        if token.kind == TokenKind.Identifier:
            text = self._spell(token.valueText)
        elif token.kind == TokenKind.StringLiteral:
            text = re.sub(r"\\\r?\n", "", text)
        if token.location == self._end:
            self._parts.append(text)
        else:
            for comment in _style_comments(token):
                self._add(f" /*verilator {comment}*/")
            self._move(token)
            self._add(f" {text}")
        self._end = token.range.end

    def _move(self, token: Token) -> None:
        file, line = _file_and_line(self._sources, token.location)
        if (file, line) == (self._file, self._line) or not line:
            return
        is_next = (file, line) == (self._file, self._line + 1)
        self._file, self._line, self._on_line = file, line, 0
        self._parts.append("\n" if is_next else self._directive())
        self.places.add(f"{file}:{line}")

    def _add(self, text: str) -> None:
        self._on_line += 1
        if self._on_line % _PIECES_ON_A_LINE == 0:
            self._parts.append(self._directive())
        self._parts.append(text)

    def _directive(self) -> str:
        return f'\n`line {self._line} "{self._file}" 0\n'


def _file_and_line(sources: SourceManager, location: Any) -> tuple[str, int]:
    """A `line directive of the upload's own can name any file, so the name is made harmless."""
    return re.sub(r"[^\w./+=,() -]", "_", sources.getFileName(location)), sources.getLineNumber(location)


def _style_comments(token: Token) -> Iterator[str]:
    for trivia in token.trivia:
        if trivia.kind == TriviaKind.Directive:
            yield from _style_comments(trivia.syntax().getFirstToken())
        elif trivia.kind in (TriviaKind.LineComment, TriviaKind.BlockComment) and (
            found := STYLE_COMMENT.fullmatch(trivia.getRawText())
        ):
            yield " ".join(found[1].split())


def called(statement: Node) -> str:
    """The system task that a statement calls, or nothing."""
    if statement.kind != SyntaxKind.ExpressionStatement:
        return ""
    callee = statement.expr.left if statement.expr.kind == SyntaxKind.InvocationExpression else statement.expr
    return str(callee.systemIdentifier.valueText) if callee.kind == SyntaxKind.SystemName else ""


def nothing(node: Node) -> list[Piece]:
    """What is left of a statement or a member that is taken out."""
    if node.kind.name.endswith("Statement"):
        is_of_member = node.parent.kind in (
            SyntaxKind.ConcurrentAssertionMember,
            SyntaxKind.ImmediateAssertionMember,
        )
        return [] if is_of_member else ["begin end"]
    return ["begin end"] if is_generate_branch(node) else []


def is_generate_branch(node: Node) -> bool:
    """Whether it is all of a branch or of a loop's body, with no `begin` of its own needed."""
    parent = node.parent
    if parent.kind in (SyntaxKind.ElseClause, SyntaxKind.StandardCaseItem, SyntaxKind.DefaultCaseItem):
        return bool(parent.parent.kind in (SyntaxKind.IfGenerate, SyntaxKind.CaseGenerate))
    return bool(parent.kind in (SyntaxKind.IfGenerate, SyntaxKind.LoopGenerate))


def is_local(declarator: Node) -> bool:
    """Declared in a function, a task or a block of statements."""
    holder = declarator.parent.parent
    return holder.kind.name.endswith("Statement") or holder.kind in (
        SyntaxKind.FunctionDeclaration,
        SyntaxKind.TaskDeclaration,
        SyntaxKind.FunctionPortList,
    )
