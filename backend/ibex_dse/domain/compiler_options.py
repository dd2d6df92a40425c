"""The compiler options that users may give, those that suit Ibex, and the builds that `best` tries.

docs/compilers.md has the measurements behind the last two.
"""

import re
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from ibex_dse.domain.algorithm import Compiler, Level, Optimisation
from ibex_dse.domain.errors import InputError

CompilerDefaults = Literal["ibex", "stock"]
Goal = Literal["fastest", "smallest"]

LINK_TIME = "-flto"

# Only options that shape the code. Others can load plug-ins, run programs or read files.
_SWITCHES_OF_BOTH = (
    "builtin common inline inline-functions jump-tables lto omit-frame-pointer optimize-sibling-calls "
    "signed-char strict-aliasing unroll-loops unsigned-char wrapv"
)
_SWITCHES_OF_GCC = (
    "freestanding hosted inline-small-functions ivopts peel-loops rename-registers reorder-blocks "
    "schedule-insns schedule-insns2 sched-pressure tree-loop-distribute-patterns tree-reassoc tree-ter "
    "unroll-all-loops unswitch-loops"
)
_OF_BOTH = re.compile(
    rf"-f(no-)?({'|'.join(_SWITCHES_OF_BOTH.split())})|-f(freestanding|hosted)"
    r"|-falign-(functions|loops)=[0-9]{1,3}"
    r"|-m(no-)?(strict-align|save-restore|relax)|-mtune=(rocket|sifive-7-series)"
    r"|-std=(c|gnu)(89|90|99|11|17|2x)|-w|-W(no-)?(all|extra|error)"
)
_OF_GCC = re.compile(
    rf"-f(no-)?({'|'.join(_SWITCHES_OF_GCC.split())})"
    r"|-falign-(jumps|labels)=[0-9]{1,3}|-m(no-)?div|-mtune=(size|sifive-[35]-series)"
    r"|--param=max-completely-peel-times=[0-9]{1,2}"
)

FOR_IBEX: dict[Compiler, tuple[str, ...]] = {
    "gcc": (
        # Scheduling before register allocation causes spills, and Ibex has little latency to hide.
        "-fno-schedule-insns",
        # A taken branch costs three cycles, and a short loop often hides indices that are constants.
        *("-fpeel-loops", "--param=max-completely-peel-times=32"),
        # Such a loop is faster unrolled than as a call of memcpy.
        "-fno-tree-loop-distribute-patterns",
    ),
    # Ibex splits a misaligned access by itself.
    "clang": ("-mno-strict-align",),
}


class Candidate(NamedTuple):
    level: Level
    options: tuple[str, ...] = ()


_UNROLLED = ("-funroll-loops", "-falign-functions=4", "-falign-jumps=4", "-falign-loops=4")
_FOR_SIZE = (
    Candidate("Os"),
    Candidate("Os", ("-msave-restore",)),
    Candidate("Os", (LINK_TIME,)),
    Candidate("Os", (LINK_TIME, "-msave-restore")),
    Candidate("O1"),
)

CANDIDATES: dict[tuple[Compiler, Goal], tuple[Candidate, ...]] = {
    ("gcc", "fastest"): (
        Candidate("O2"),
        Candidate("O1"),
        Candidate("O2", ("-fschedule-insns", "-fsched-pressure")),
        Candidate("O2", (LINK_TIME,)),
        Candidate("O3"),
        Candidate("O3", _UNROLLED),
        Candidate("O3", (*_UNROLLED, LINK_TIME, "-mtune=size")),
    ),
    ("clang", "fastest"): (
        Candidate("O2"),
        Candidate("O1"),
        Candidate("O2", (LINK_TIME,)),
        Candidate("O3"),
        Candidate("O3", (LINK_TIME,)),
    ),
    ("gcc", "smallest"): _FOR_SIZE,
    ("clang", "smallest"): _FOR_SIZE,
}


def require_allowed(options: Iterable[str]) -> None:
    for option in options:
        if not (_OF_BOTH.fullmatch(option) or _OF_GCC.fullmatch(option)):
            advice = "use `defines` and `optimisation` for -D and -O; docs/compilers.md lists the rest"
            raise InputError(f"the compiler option {option[:80]!r} is not allowed: {advice}")


def is_known_to(compiler: Compiler, option: str) -> bool:
    return compiler == "gcc" or option.startswith("-D") or bool(_OF_BOTH.fullmatch(option))


def as_option_set(value: Any) -> Any:
    """One build's options as one text, from a text or a list. `none` is no option."""
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        value = " ".join(value)
    if not isinstance(value, str):
        return value
    options = [word for word in re.findall(r"[^,\s]+", value) if word.lower() != "none"]
    require_allowed(options)
    return " ".join(options)


def goal_of(optimisation: Optimisation, *, built_for_size: bool) -> Goal | None:
    """None for a level, which leaves nothing to choose."""
    match optimisation:
        case "best":
            return "smallest" if built_for_size else "fastest"
        case "fastest" | "smallest":
            return optimisation
        case _:
            return None
