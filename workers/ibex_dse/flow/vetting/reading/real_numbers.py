"""Runs the initial blocks that compute with real numbers, as for a table of sines, since Yosys cannot."""

from collections.abc import Iterable, Iterator

from pyslang import ConstantValue
from pyslang.ast import EvalContext, EvalFlags, EvalResult, ExpressionKind, SymbolKind

from ibex_dse.flow.vetting.reading.elaborating import Ast
from ibex_dse.flow.vetting.reading.syntax import is_local


def uses_reals(block: Ast) -> bool:
    """A delay such as `#0.5` does not count."""
    found: list[bool] = []

    def note(each: Ast) -> None:
        found.append(each.type.isFloating)

    kinds = (
        ExpressionKind.NamedValue,
        ExpressionKind.BinaryOp,
        ExpressionKind.Call,
        ExpressionKind.Conversion,
    )
    block.body.visit(lookup_table=dict.fromkeys(kinds, note))
    return any(found)


def run(block: Ast, variables: Iterable[Ast], counters: set[Ast]) -> list[str] | None:
    """Plain assignments that leave these variables as the block does, or None if it is not constant."""
    context = EvalContext(block, EvalFlags.IsScript)
    context.pushEmptyFrame()
    variables = sorted(variables, key=lambda each: each.name)
    for each in variables:
        context.createLocal(each, ConstantValue())
    if block.body.eval(context) != EvalResult.Success:
        return None
    own = (each for each in variables if each not in counters and not is_local(each.syntax))
    return [line for each in own for line in _assignments(each.name, each.type, context.findLocal(each))]


def _assignments(name: str, kind: Ast, value: Ast) -> Iterator[str]:
    kind = kind.canonicalType
    if kind.kind == SymbolKind.FixedSizeUnpackedArrayType:
        step = 1 if kind.range.left <= kind.range.right else -1
        for number, element in enumerate(value.value):
            yield from _assignments(f"{name}[{kind.range.left + step * number}]", kind.elementType, element)
    elif kind.isIntegral and not value.hasUnknown():
        yield f"{name} = {kind.bitWidth}'h{int(value.value) % 2**kind.bitWidth:x};"
