"""Follows the preprocessor's directives through an upload: its macros, conditions and includes.

A study needs an upload's operations and sizes before anything is built, and the server that takes the
upload runs no tool. This finds those two. The compiler and the linker check them, and decide all else.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from ibex_dse.catalog.uploads.c_expression import evaluate
from ibex_dse.catalog.uploads.files import Files
from ibex_dse.domain.values import Scalar

_PREDEFINED = {
    "__riscv": 1, "__riscv_xlen": 32, "__GNUC__": 12, "__STDC__": 1, "__STDC_VERSION__": 201710, "__ELF__": 1,
}  # fmt: skip
_MOST_STEPS = 200_000
_DEEPEST_INCLUDE = 32
_LONGEST_DIRECTIVE = 1000

_COMMENT = rb"//[^\n]*+|/\*.*?(?:\*/|\Z)"
_STRING = rb'"(?:[^"\\\n]++|\\.)*+"?'
_CHARACTER = rb"'(?:[^'\\\n]|\\.)'"
_DIRECTIVE = rb"^[ \t]*+#(?P<directive>(?:[^\n\\/]++|\\.|%s|/)*+)" % _COMMENT
_TOKEN = re.compile(r"\w+|<<|>>|[<>=!]=|&&|\|\||\S")
_IS_DEFINED = re.compile(r"\bdefined\b\s*(?:\(\s*(\w+)\s*\)|(\w+))")


class _Macro(NamedTuple):
    parameters: list[str] | None
    body: list[str]


@dataclass
class Seen:
    """What the compiler sees of one file and of those that it includes."""

    macros: dict[str, _Macro]
    skipped: dict[str, _Macro] = field(default_factory=dict)
    """The first definition of each macro under a condition that is false."""
    words: set[str] = field(default_factory=set)
    """Those of the wanted words that its code uses, outside headers."""
    read: set[str] = field(default_factory=set)


class _TooMuch(Exception):
    pass


class Directives:
    """Its work has one bound for the whole upload. Past that, it reports what it has seen so far."""

    def __init__(
        self, files: Files, names: Sequence[str], defines: Mapping[str, Scalar], words: Sequence[str]
    ) -> None:
        """`names` are the files that may be included; of two with one name, the first is taken."""
        self._files = files
        self._by_base: dict[str, list[str]] = {}
        for name in names:
            self._by_base.setdefault(posixpath.basename(name), []).append(name)
        values = {name: int(each) if isinstance(each, bool) else each for name, each in defines.items()}
        self._given = {
            name: _Macro(None, _TOKEN.findall(str(value))) for name, value in (_PREDEFINED | values).items()
        }
        wanted = rb"\b(?P<word>%s)\b" % "|".join(words).encode()
        parts = b"|".join([_DIRECTIVE, _COMMENT, _STRING, _CHARACTER, wanted])
        self._pattern = re.compile(parts, re.MULTILINE | re.DOTALL)
        self._lines: dict[str, list[tuple[str, str]]] = {}
        self._steps = 0

    def follow(self, name: str) -> Seen:
        seen = Seen(dict(self._given))
        with suppress(_TooMuch):
            self._follow(name, seen, 0)
        return seen

    def value(self, seen: Seen, macro: str) -> int | None:
        self._steps = min(self._steps, _MOST_STEPS - _LONGEST_DIRECTIVE)
        with suppress(_TooMuch, RecursionError):
            return evaluate(list(self._expand([macro], seen.skipped | seen.macros, frozenset())))
        return None

    def _spend(self, steps: int = 1) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise _TooMuch

    def _lines_of(self, name: str) -> list[tuple[str, str]]:
        """Each directive with the rest of its line, and each wanted word after an empty name."""
        if name not in self._lines:
            self._lines[name] = lines = []
            for match in self._pattern.finditer(self._files[name]):
                self._spend(0 if match.lastgroup is None else 1)
                if match.lastgroup == "word":
                    lines.append(("", match["word"].decode()))
                elif match.lastgroup and not name.endswith(".s"):
                    start, end = match.span("directive")
                    raw = self._files[name][start : min(end, start + _LONGEST_DIRECTIVE)]
                    text = re.sub(_COMMENT, b" ", raw.replace(b"\\\n", b""), flags=re.DOTALL)
                    if parts := re.match(r"\s*(\w+)\s*(.*)", text.decode(errors="replace"), re.DOTALL):
                        lines.append((parts[1], parts[2].strip()))
        return self._lines[name]

    def _follow(self, name: str, seen: Seen, depth: int) -> None:
        seen.read.add(name)
        # For each open condition: whether its present branch is live, and whether a later one can be.
        conditions: list[tuple[bool, bool]] = []
        for directive, rest in self._lines_of(name):
            self._spend()
            live = not conditions or conditions[-1][0]
            if directive in ("if", "ifdef", "ifndef"):
                taken = live and self._holds(directive, rest, seen)
                conditions.append((taken, live and not taken))
            elif directive in ("elif", "else") and conditions:
                undecided = conditions.pop()[1]
                taken = undecided and (directive == "else" or self._holds("if", rest, seen))
                conditions.append((taken, undecided and not taken))
            elif directive == "endif" and conditions:
                conditions.pop()
            elif directive == "define" and (match := re.match(r"(\w+)(\([^)]*\))?(.*)", rest, re.DOTALL)):
                macro = _Macro(re.findall(r"\w+", match[2]) if match[2] else None, _TOKEN.findall(match[3]))
                if live:
                    seen.macros[match[1]] = macro
                else:
                    seen.skipped.setdefault(match[1], macro)
            elif live and directive == "undef":
                seen.macros.pop(rest, None)
            elif live and directive == "include" and depth < _DEEPEST_INCLUDE:
                found = self._find(name, rest[1:-1])
                # Reading a header again rarely matters here, and `#pragma once` forbids it.
                if found and found not in seen.read:
                    self._follow(found, seen, depth + 1)
            elif live and not directive and not name.endswith(".h"):
                seen.words.add(rest)

    def _find(self, including: str, wanted: str) -> str | None:
        candidates = self._by_base.get(posixpath.basename(wanted), [])
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(including), wanted))
        self._spend(len(candidates))
        elsewhere = (each for each in candidates if f"/{each}".endswith(f"/{wanted}"))
        return beside if beside in candidates else next(elsewhere, None)

    def _holds(self, directive: str, condition: str, seen: Seen) -> bool:
        if directive != "if":
            return (condition in seen.macros) == (directive == "ifdef")
        text = _IS_DEFINED.sub(lambda match: f" {(match[1] or match[2]) in seen.macros:d} ", condition)
        with suppress(RecursionError):
            tokens = self._expand(_TOKEN.findall(text), seen.macros, frozenset())
            return bool(evaluate(["0" if token.isidentifier() else token for token in tokens]))
        return False

    def _expand(
        self, tokens: list[str], macros: Mapping[str, _Macro], hidden: frozenset[str]
    ) -> Iterator[str]:
        self._spend(len(tokens) + 1)
        remaining = iter(tokens)
        for token in remaining:
            macro = None if token in hidden else macros.get(token)
            if macro is None:
                yield token
                continue
            given = (
                dict(zip(macro.parameters, _arguments(remaining), strict=False)) if macro.parameters else {}
            )
            expanded = {name: list(self._expand(each, macros, hidden)) for name, each in given.items()}
            self._spend(sum(len(expanded.get(each, ())) for each in macro.body))
            body = [part for each in macro.body for part in expanded.get(each, [each])]
            yield from self._expand(body, macros, hidden | {token})


def _arguments(tokens: Iterator[str]) -> list[list[str]]:
    arguments: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token == "(") - (token == ")")
        if depth == 0:
            break
        if token == "," and depth == 1:
            arguments.append([])
        elif token != "(" or depth > 1:
            arguments[-1].append(token)
    return arguments
