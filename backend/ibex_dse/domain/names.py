"""Matches names as people type them, and suggests the nearest when none does."""

import difflib
import re
from collections.abc import Iterable
from functools import lru_cache

from ibex_dse.domain.errors import InputError

_LISTED_AT_MOST = 12
# Longer than any name. The cache must not keep megabytes of a request.
_LONGEST = 1000


def fold(name: str) -> str:
    """The part of a name that tells it from others: letter case and separators do not."""
    return _fold(name[:_LONGEST])


@lru_cache(maxsize=4096)
def _fold(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()


def find(name: str, valid: Iterable[str]) -> str | None:
    candidates = list(valid)
    if name in candidates:
        return name
    return next((candidate for candidate in candidates if fold(candidate) == fold(name)), None)


def resolve(name: str, valid: Iterable[str], what: str, field: str | None = None) -> str:
    """The valid spelling of `name`, or an error that offers the nearest ones."""
    candidates = list(valid)
    match = find(name, candidates)
    if match is None:
        raise InputError(f"unknown {what} {name[:80]!r}. {_advice(name[:80], candidates)}", field)
    return match


def _advice(name: str, candidates: list[str]) -> str:
    if not candidates:
        return "There is none to choose here."
    by_fold = {fold(candidate): candidate for candidate in candidates}
    near = [by_fold[key] for key in difflib.get_close_matches(fold(name), by_fold, cutoff=0.6)]
    near = near or [candidate for key, candidate in by_fold.items() if fold(name) and fold(name) in key][:4]
    if near:
        return f"Did you mean {either(near)}?"
    more = " and others (see `ibex-dse catalog`)" if len(candidates) > _LISTED_AT_MOST else ""
    return f"Choose from {', '.join(candidates[:_LISTED_AT_MOST])}{more}."


def either(choices: Iterable[object]) -> str:
    *rest, last = map(str, choices)
    return f"{', '.join(rest)} or {last}" if rest else last
