"""The value of an integer expression in C, once its macros are expanded."""

import operator
import re
from collections import deque
from collections.abc import Callable, Iterable

_NUMBER = re.compile(r"(0[xX][0-9a-fA-F]{1,16}|0[0-7]{0,22}|[1-9][0-9]{0,19})[uUlL]*")
_WORD = 2**64

_UNARY: dict[str, Callable[[int], int]] = {
    "!": operator.not_, "~": operator.invert, "-": operator.neg, "+": operator.pos,
}  # fmt: skip
# Loosest first.
_LEVELS: tuple[dict[str, Callable[[int, int], int]], ...] = (
    {"||": lambda a, b: bool(a or b)},
    {"&&": lambda a, b: bool(a and b)},
    {"|": operator.or_},
    {"^": operator.xor},
    {"&": operator.and_},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge},
    {"<<": lambda a, b: a << b % 64, ">>": lambda a, b: a >> b % 64},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": operator.floordiv, "%": operator.mod},
)
_BINARY = {sign: (level, apply) for level, signs in enumerate(_LEVELS) for sign, apply in signs.items()}


def evaluate(tokens: Iterable[str]) -> int | None:
    """None if the tokens are no such expression."""
    pending = deque(tokens)
    try:
        value = _conditional(pending)
    except (ValueError, IndexError, ZeroDivisionError, RecursionError):
        return None
    return None if pending else int(value)


def _conditional(pending: deque[str]) -> int:
    value = _binary(pending, 0)
    if not pending or pending[0] != "?":
        return value
    pending.popleft()
    if_true = _conditional(pending)
    _take(pending, ":")
    if_false = _conditional(pending)
    return if_true if value else if_false


def _binary(pending: deque[str], loosest: int) -> int:
    value = _operand(pending)
    while pending and pending[0] in _BINARY and _BINARY[pending[0]][0] >= loosest:
        level, apply = _BINARY[pending.popleft()]
        value = apply(value, _binary(pending, level + 1))
        if abs(value) >= _WORD:
            value %= _WORD
    return value


def _operand(pending: deque[str]) -> int:
    token = pending.popleft()
    if token in _UNARY:
        return _UNARY[token](_operand(pending))
    if token == "(":
        value = _conditional(pending)
        _take(pending, ")")
        return value
    if not (match := _NUMBER.fullmatch(token)):
        raise ValueError(token)
    return int(match[1], 16 if "x" in token.lower() else 8 if token[0] == "0" else 10)


def _take(pending: deque[str], token: str) -> None:
    if pending.popleft() != token:
        raise ValueError(token)
