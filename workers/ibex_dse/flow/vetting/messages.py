"""The tools' diagnostics, as `file:line: message`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ibex_dse.domain.errors import StepError

_MOST_SHOWN = 40
_STAGED = re.compile(r"(?<![\w/])uploads/[a-z0-9-]+/")
_VERILATOR = re.compile(r"^%(Error|Warning)(?:-(\w+))?: (?:([^:\n]+:\d+):(?:\d+:)? )?(.*)", re.MULTILINE)
_SLANG = re.compile(r"^([^:\n]+:\d+):(?:\d+:)? (?:error|ERROR): (.*)", re.MULTILINE)
_TOOL_OPTION = re.compile(r"(\. Use|, set| \(ignore with) '?--.*| \[-W[\w-]+\]$")
"""Advice that a user cannot follow, since the command line is ours."""
_AFTERTHOUGHTS = ("Exiting due to", "This may be because", "Cannot continue")


class Message(NamedTuple):
    is_error: bool
    code: str
    text: str


def verilator_messages(output: str) -> Iterator[Message]:
    for severity, code, place, text in _VERILATOR.findall(output):
        if not text.startswith(_AFTERTHOUGHTS):
            yield Message(severity == "Error", code, f"{place}: {text}" if place else text)


def yosys_errors(output: str) -> list[str]:
    located = [f"{place}: {text}" for place, text in _SLANG.findall(output)]
    return located or re.findall(r"ERROR: (.*)", output)


def as_the_user_names(text: str, names: Mapping[str, str] | None = None) -> str:
    """`names` gives the user's word for each that the reader changed."""
    plain, changed = _TOOL_OPTION.sub("", _STAGED.sub("", text)), names or {}
    return re.sub(r"\w+", lambda word: changed.get(word[0], word[0]), plain)[:400]


def refuse(problems: Iterable[str]) -> None:
    """Fails the step if there are any."""
    lines = list(dict.fromkeys(map(as_the_user_names, problems)))
    if lines:
        shown = lines[:_MOST_SHOWN]
        if len(lines) > _MOST_SHOWN:
            shown.append(f"and {len(lines) - _MOST_SHOWN} more, in the lint step's log")
        raise StepError("\n".join(shown))
