"""Reads a formula such as `t = rs1 ^ rs2; rotl(t, 16)`. Its operators bind as they do in C."""

import ast
from collections.abc import Mapping

from ibex_dse.formulas.formula import INPUTS, OPERATIONS, WORD, Formula, Operand, Step, compute

MAX_LENGTH = 1000
SYMBOLS = {"and": "&", "or": "|", "xor": "^", "add": "+", "sub": "-", "mul": "*"}
FUNCTIONS = tuple(name for name in OPERATIONS if name not in SYMBOLS)

_OPERATORS: dict[type[ast.operator], str] = {
    ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor", ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul",
    ast.LShift: "sll", ast.RShift: "srl",
}  # fmt: skip


class FormulaError(ValueError):
    """The text is no formula."""


def parse(text: str, constants: Mapping[str, int] | None = None) -> Formula:
    """`constants` are further names that it may use."""
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"a formula has at most {MAX_LENGTH:,} characters")
    reader = _Reader({**{name: name for name in INPUTS}, **(constants or {})})
    try:
        result = reader.statements(ast.parse(" ".join(text.split())).body)
    except SyntaxError as error:
        raise FormulaError(f"it cannot be read: {error.msg}") from None
    except RecursionError:
        raise FormulaError("it is nested too deeply") from None
    return Formula(tuple(reader.steps), result)


class _Reader:
    def __init__(self, names: dict[str, Operand]) -> None:
        self.steps: list[Step] = []
        self._names = names

    def statements(self, statements: list[ast.stmt]) -> Operand:
        for statement in statements:
            match statement:
                case ast.Expr(value) if statement is statements[-1]:
                    return self._value(value)
                case ast.Assign([ast.Name(name)], value) if name not in self._names:
                    self._names[name] = self._value(value)
                case _:
                    break
        raise FormulaError("write one expression, after any number of `new_name = expression;`")

    def _value(self, node: ast.expr) -> Operand:
        match node:
            case ast.Constant(int(number)) if number <= WORD:
                return int(number)
            case ast.Name(name):
                if name not in self._names:
                    raise FormulaError(f"{name} is none of {', '.join(self._names)}")
                return self._names[name]
            case ast.UnaryOp(ast.Invert(), operand):
                return self._step("xor", self._value(operand), WORD)
            case ast.UnaryOp(ast.USub(), operand):
                return self._step("sub", 0, self._value(operand))
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                return self._operator(_OPERATORS[type(operator)], self._value(left), self._value(right))
            case ast.Call(ast.Name(name), [left, right], []) if name in FUNCTIONS:
                return self._step(name, self._value(left), self._value(right))
        known = f"32-bit numbers, ~ & | ^ + - * << >>, and {', '.join(FUNCTIONS)} with two arguments"
        raise FormulaError(f"`{ast.unparse(node)[:80]}` is not allowed: a formula has {known}")

    def _operator(self, operation: str, left: Operand, right: Operand) -> Operand:
        if operation in ("sll", "srl") and not (isinstance(right, int) and right < 32):
            raise FormulaError("<< and >> shift by 0 to 31: for a register's low five bits, use sll or srl")
        return self._step(operation, left, right)

    def _step(self, operation: str, left: Operand, right: Operand) -> Operand:
        if isinstance(left, int) and isinstance(right, int):
            return compute(operation, left, right)
        self.steps.append(Step(f"v{len(self.steps)}", operation, left, right))
        return self.steps[-1].name
