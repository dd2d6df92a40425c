"""A last look at the text that the simulator will be built from, which does not rely on slang's parser."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ibex_dse.flow.vetting.reading.job import STYLE_COMMENT, SYSTEM_FUNCTIONS

_LINE = re.compile(r'`line (\d+) "([^"\\]*)" 0')
_TOKEN = re.compile(r'"""|"(?:\\.|[^"\\])*"|/\*.*?\*/|/[*/]|[`$]\w*|[A-Za-z_]\w*|\S', re.ASCII)
_NEVER = {"bind", "force", "\\", '"', '"""', "//"}


def refused_constructs(text: str) -> Iterator[str]:
    """Whatever could run code or reach a file, or could hide that from this check."""
    for (word, place), (following, _) in pairwise([*_tokens(text), ("", "")]):
        is_dpi = word in ("import", "export") and following.startswith('"')
        is_special = word.startswith(("$", "`", "/*")) and word != "$"
        is_harmless = word in SYSTEM_FUNCTIONS or STYLE_COMMENT.fullmatch(word)
        if is_dpi or word in _NEVER or (is_special and not is_harmless):
            yield f"{place}: {word} is refused: an extension holds only what becomes gates"


def _tokens(text: str) -> Iterator[tuple[str, str]]:
    file, number = "", 1
    for line in text.split("\n"):
        if moved := _LINE.fullmatch(line):
            file, number = moved[2], int(moved[1])
            continue
        yield from ((each, f"{file}:{number}") for each in _TOKEN.findall(line))
        number += 1
