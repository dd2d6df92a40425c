"""A formula as boxes and arrows, for the dashboard."""

from collections import Counter
from typing import Any

from ibex_dse.formulas.formula import WORD, Formula, Operand, Step
from ibex_dse.formulas.parsing import SYMBOLS
from ibex_dse.formulas.terms import JOINING

_SIGNS = SYMBOLS | {"sll": "<<", "srl": ">>"}
_ON_BITS = ("and", "or", "xor")


def graph_of(formula: Formula) -> list[dict[str, Any]]:
    """Each box has a `label`, and `reads` the places of earlier ones. The last is the result."""
    boxes: dict[Operand, tuple[str, list[Operand]]] = {name: (name, []) for name in formula.inputs}
    readers = Counter(operand for step in formula.steps for operand in (step.left, step.right))
    for step in formula.steps:
        label = _label(step)
        reads: list[Operand] = [each for each in (step.left, step.right) if isinstance(each, str)]
        # `a ^ b ^ c` is one box.
        is_chain = step.operation in JOINING and len(reads) == 2 and boxes[step.left][0] == label
        if is_chain and readers[step.left] == 1:
            reads = [*boxes.pop(step.left)[1], step.right]
        boxes[step.name] = (label, reads)
    places = {name: place for place, name in enumerate(boxes)}
    return [{"label": label, "reads": [places[each] for each in reads]} for label, reads in boxes.values()]


def _label(step: Step) -> str:
    if (step.operation, step.right) == ("xor", WORD):
        return "~"
    left, right = (
        "" if isinstance(each, str) else hex(each) if step.operation in _ON_BITS or each > 4095 else str(each)
        for each in (step.left, step.right)
    )
    return f"{left} {_SIGNS.get(step.operation, step.operation)} {right}".strip()
