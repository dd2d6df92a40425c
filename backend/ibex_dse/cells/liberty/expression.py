"""Liberty's Boolean expressions, as in `function`, `when` and `next_state`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal

_NAME = r"[A-Za-z_][\w.]*(?:\[\d+(?::\d+)?\])?"
_TOKEN = re.compile(rf"{_NAME}|\S")
_MAX_TOKENS = 20_000
_MAX_DEPTH = 50


@dataclass(frozen=True)
class Expression:
    """A tree of operators over names. A `constant` has the name "0" or "1"."""

    operator: Literal["name", "constant", "not", "and", "or", "xor"]
    operands: tuple["Expression", ...] = ()
    name: str = ""

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The pins and state variables that it reads, sorted."""
        if self.operator == "name":
            return (self.name,)
        return tuple(sorted({name for operand in self.operands for name in operand.names}))

    def substitute(self, meanings: Mapping[str, "Expression"]) -> "Expression":
        """With other expressions in place of some names."""
        if self.operator == "name":
            return meanings.get(self.name, self)
        return replace(self, operands=tuple(operand.substitute(meanings) for operand in self.operands))

    def literal(self) -> tuple[str, bool] | None:
        """The name, and whether it is inverted, if the expression comes to no more than that."""
        if len(self.names) != 1 or self.truth_table() not in (0b01, 0b10):
            return None
        return self.names[0], self.truth_table() == 0b01

    def evaluate(self, values: Mapping[str, int], ones: int = 1) -> int:
        """Its value, bit by bit, for each bit that is set in `ones`."""
        if self.operator == "name":
            return values[self.name]
        if self.operator == "constant":
            return ones if self.name == "1" else 0
        result, *others = (operand.evaluate(values, ones) for operand in self.operands)
        for other in others:
            if self.operator == "and":
                result &= other
            elif self.operator == "or":
                result |= other
            else:
                result ^= other
        return result ^ ones if self.operator == "not" else result

    def truth_table(self, names: Sequence[str] | None = None) -> int:
        """Bit `row` is the value when each `names[i]` equals bit i of `row`. NAND2 is 0b0111."""
        names = self.names if names is None else names
        ones = (1 << (1 << len(names))) - 1
        columns = {name: ones // ((1 << (1 << i)) + 1) << (1 << i) for i, name in enumerate(names)}
        return self.evaluate(columns, ones)


@lru_cache(maxsize=8192)
def parse_expression(text: str) -> Expression:
    """Raises ValueError with the cause. NOT binds tightest, then XOR, AND (a space, too) and OR."""
    tokens = _TOKEN.findall(text.replace("\\", "").replace('"', ""))[::-1]
    if len(tokens) > _MAX_TOKENS:
        raise ValueError("it is too long")
    result = _disjunction(tokens, 0)
    if tokens:
        raise ValueError(f"unexpected {tokens[-1]!r}")
    return result


def _join(operator: Literal["and", "or", "xor"], operands: list[Expression]) -> Expression:
    return operands[0] if len(operands) == 1 else Expression(operator, tuple(operands))


def _take(tokens: list[str], *wanted: str) -> bool:
    found = bool(tokens) and tokens[-1] in wanted
    if found:
        tokens.pop()
    return found


def _disjunction(tokens: list[str], depth: int) -> Expression:
    operands = [_conjunction(tokens, depth)]
    while _take(tokens, "+", "|"):
        operands.append(_conjunction(tokens, depth))
    return _join("or", operands)


def _conjunction(tokens: list[str], depth: int) -> Expression:
    operands = [_parity(tokens, depth)]
    while _take(tokens, "*", "&") or (tokens and tokens[-1] not in ("+", "|", ")")):
        operands.append(_parity(tokens, depth))
    return _join("and", operands)


def _parity(tokens: list[str], depth: int) -> Expression:
    operands = [_factor(tokens, depth)]
    while _take(tokens, "^"):
        operands.append(_factor(tokens, depth))
    return _join("xor", operands)


def _factor(tokens: list[str], depth: int) -> Expression:
    if depth > _MAX_DEPTH:
        raise ValueError("it is nested too deeply")
    inverted = False
    while _take(tokens, "!"):
        inverted = not inverted
    if not tokens:
        raise ValueError("it ends where a name should follow")
    token = tokens.pop()
    if token == "(":
        result = _disjunction(tokens, depth + 1)
        if not _take(tokens, ")"):
            raise ValueError("a '(' is never closed")
    elif token in ("0", "1"):
        result = Expression("constant", name=token)
    elif re.fullmatch(_NAME, token):
        result = Expression("name", name=token)
    else:
        raise ValueError(f"unexpected {token!r}")
    while _take(tokens, "'"):
        inverted = not inverted
    return Expression("not", (result,)) if inverted else result
