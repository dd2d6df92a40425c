"""Formulas in SMT-LIB, the language of solvers."""

from ibex_dse.formulas.formula import Formula, Operand

_AMOUNT = "(bvand b #x0000001f)"
_REST = f"(bvsub #x00000020 {_AMOUNT})"


def _high_half(extend_a: str, extend_b: str) -> str:
    return f"((_ extract 63 32) (bvmul ((_ {extend_a}_extend 32) a) ((_ {extend_b}_extend 32) b)))"


_MEANINGS = {
    **{name: f"(bv{name} a b)" for name in ("and", "or", "xor", "add", "sub", "mul")},
    "mulh": _high_half("sign", "sign"),
    "mulhsu": _high_half("sign", "zero"),
    "mulhu": _high_half("zero", "zero"),
    "sll": f"(bvshl a {_AMOUNT})",
    "srl": f"(bvlshr a {_AMOUNT})",
    "sra": f"(bvashr a {_AMOUNT})",
    "rotl": f"(bvor (bvshl a {_AMOUNT}) (bvlshr a {_REST}))",
    "rotr": f"(bvor (bvlshr a {_AMOUNT}) (bvshl a {_REST}))",
    "slt": "(ite (bvslt a b) #x00000001 #x00000000)",
    "sltu": "(ite (bvult a b) #x00000001 #x00000000)",
}

PREAMBLE = "\n".join(
    [
        "(define-sort Word () (_ BitVec 32))",
        "(declare-const rs1 Word)",
        "(declare-const rs2 Word)",
        *(f"(define-fun word-{name} ((a Word) (b Word)) Word {body})" for name, body in _MEANINGS.items()),
    ]
)


def word(value: int) -> str:
    return f"#x{value:08x}"


def expression(formula: Formula) -> str:
    """In the names that `PREAMBLE` declares."""

    def operand(each: Operand) -> str:
        return word(each) if isinstance(each, int) else each

    lets = (
        f"(let (({step.name} (word-{step.operation} {operand(step.left)} {operand(step.right)}))) "
        for step in formula.steps
    )
    return "".join(lets) + operand(formula.result) + ")" * len(formula.steps)
