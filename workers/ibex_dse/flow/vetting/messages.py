"""The tools' diagnostics, as `file:line: message`."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ibex_dse.domain.errors import StepError

_MOST_SHOWN = 8
_STAGED = re.compile(r"[\w./-]*uploads/[a-z0-9-]+/[0-9a-f]+/files/(?:\./)?")
_VERILATOR = re.compile(r"^%(Error|Warning)(?:-(\w+))?: (?:(\S+?:\d+):(?:\d+:)? )?(.*)", re.MULTILINE)
_SLANG = re.compile(r"^(\S+?:\d+):\d+: error: (.*)", re.MULTILINE)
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


def as_the_user_names(text: str) -> str:
    return _STAGED.sub("", text)[:400]


def refuse(problems: Iterable[str]) -> None:
    """Fails the step if there are any."""
    lines = list(dict.fromkeys(map(as_the_user_names, problems)))
    if lines:
        shown = lines[:_MOST_SHOWN]
        if len(lines) > _MOST_SHOWN:
            shown.append(f"and {len(lines) - _MOST_SHOWN} more")
        raise StepError("\n".join(shown))
