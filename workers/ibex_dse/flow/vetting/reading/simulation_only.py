"""Takes out what only a simulator or only a synthesis tool would obey, so that both read the same circuit."""

import re
from collections.abc import Sequence

from pyslang.syntax import SyntaxKind

from ibex_dse.flow.vetting.reading.syntax import Node, Piece, called, nothing

_NO_GATES = {
    SyntaxKind[name]
    for name in """
        AssertPropertyStatement AssumePropertyStatement CoverPropertyStatement CoverSequenceStatement
        RestrictPropertyStatement ImmediateAssertStatement ImmediateAssumeStatement ImmediateCoverStatement
        ConcurrentAssertionMember ImmediateAssertionMember PropertyDeclaration SequenceDeclaration
        ClockingDeclaration DefaultClockingReference DefaultDisableDeclaration
        FinalBlock SpecifyBlock TimeUnitsDeclaration
    """.split()  # noqa: SIM905
}
_DELAYS = (SyntaxKind.DelayControl, SyntaxKind.Delay3)
_PRINTS = re.compile(
    r"\$((display|write|strobe|monitor)[bho]?|monitoro(n|ff)|info|warning|dump\w+|timeformat)"
)
_KEPT_ATTRIBUTES = re.compile(r"keep|keep_hierarchy|(syn_)?r[ao]m_?(style|block)|(black|white)box")
"""They steer the mapping and leave the function alone. A box is kept only to be refused."""


def without_simulation_only(node: Node) -> Sequence[Piece] | None:
    if node.kind in _NO_GATES or _PRINTS.fullmatch(called(node)):
        return nothing(node)
    if node.kind in _DELAYS:
        return _without_delay(node)
    if node.kind == SyntaxKind.AttributeInstance:
        specs = (each for each in node if each.kind == SyntaxKind.AttributeSpec)
        kept = (each for each in specs if _KEPT_ATTRIBUTES.fullmatch(each.name.valueText))
        return [piece for each in kept for piece in ("(*", each, "*)")]
    return None


def _without_delay(delay: Node) -> Sequence[Piece] | None:
    # `adder #8 u_adder (...)` gives a parameter, and looks like the delay of a gate.
    if delay.parent.kind == SyntaxKind.PrimitiveInstantiation and delay.parent.type.kind.name == "Identifier":
        return ["#(", *list(delay)[1:], ")"] if delay.kind == SyntaxKind.DelayControl else None
    return None if _in_initial(delay) else []


def _in_initial(node: Node) -> bool:
    while node is not None and node.kind != SyntaxKind.InitialBlock:
        node = node.parent
    return node is not None
