"""Formulas, their normal form, and their text."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ibex_dse.flow import solver
from ibex_dse.formulas import smt
from ibex_dse.formulas.formula import OPERATIONS, Formula, Step, compute, evaluate, one_step
from ibex_dse.formulas.parsing import FormulaError, parse
from ibex_dse.formulas.printing import text_of
from ibex_dse.formulas.terms import term_of

CORNERS = [0, 1, 2, 8, 16, 24, 31, 32, 0xFF, 0xFFFF, 0x00FF00FF, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF]
WORDS = st.sampled_from(CORNERS) | st.integers(0, 2**32 - 1)


@st.composite
def formulas(draw):
    names, steps = ["rs1", "rs2"], []
    for number in range(draw(st.integers(1, 7))):
        operation = draw(
            st.sampled_from([*OPERATIONS, *["and", "or", "xor", "add", "sll", "srl", "sra"] * 3])
        )
        left, right = (draw(st.sampled_from(names[-4:]) | st.sampled_from(CORNERS)) for _ in range(2))
        steps.append(Step(f"v{number}", operation, left, right))
        names.append(f"v{number}")
    return Formula(tuple(steps), names[-1])


@settings(max_examples=400)
@given(formulas(), st.lists(st.tuples(WORDS, WORDS), min_size=4, max_size=4))
def test_the_text_of_a_term_computes_what_its_formula_did(formula, inputs):
    again = parse(text_of(term_of(formula)))
    for rs1, rs2 in inputs:
        assert evaluate(again, {"rs1": rs1, "rs2": rs2}) == evaluate(formula, {"rs1": rs1, "rs2": rs2})


@pytest.mark.parametrize(
    ("text", "ways"),
    [
        ("rotl(rs1, 7)", ["rs1 << 7 | rs1 >> 25", "(rs1 >> 25) + (rs1 << 7)", "rs1 * 128 ^ rs1 >> 25"]),
        ("rotl(rs1 ^ rs2, 16)", ["t = rs2 ^ rs1; t << 16 | t >> 16", "rotr(rs1 ^ rs2, 16)"]),
        ("(rs1 >> 3) ^ rotr(rs1, 7) ^ rotr(rs1, 18)", ["rotl(rs1, 14) ^ (rs1 >> 3 ^ rotr(rs1, 7))"]),
        ("rs1 & 0xffff", ["rs1 << 16 >> 16", "rs1 & 0xff | rs1 & 0xff00"]),
        ("sra(rs1 << 16, 16)", ["sra(sra(rs1 << 16, 8), 8)"]),
        ("(rs1 & 0xff) + (rs2 & 0xff)", ["(rs1 & 0xff) + (rs2 << 24 >> 24)"]),
        ("((rs1 & 0xff) + (rs2 & 0xff)) >> 8", ["(rs2 & 0xff) + (rs1 & 0xff) >> 8"]),
        ("rs1 + rs2 - 1", ["rs2 + 0xffffffff + rs1", "rs1 + 2 + rs2 - 3"]),
        ("t1 = rs1 + rs2; t1 ^ (t1 >> 4)", ["(rs1 + rs2) >> 4 ^ rs2 + rs1"]),
    ],
)
def test_the_usual_ways_to_write_it_are_one_term_with_one_text(text, ways):
    assert {text_of(term_of(parse(each))) for each in [text, *ways]} == {text}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rs1 +", "cannot be read"),
        ("", "write one expression"),
        ("rs1 = 1; rs1", "write one expression"),
        ("rs3 ^ rs1", "rs3 is none of rs1, rs2"),
        ("rs1 / 3", "`rs1 / 3` is not allowed"),
        ("open('x')", "is not allowed"),
        ("rs1 + 0x100000000", "is not allowed"),
        ("rs1 << rs2", "use sll or srl"),
        ("rs1 >> 32", "shift by 0 to 31"),
        ("(" * 300 + "rs1" + ")" * 300, "cannot be read"),
        ("~" * 990 + "rs1", "nested too deeply"),
        ("rs1 + " * 200 + "1", "at most 1,000 characters"),
        ("rs1\0", "cannot be read"),
    ],
    ids=lambda value: value[:20],
)
def test_a_text_that_is_no_formula_is_refused_with_the_cause(text, cause):
    with pytest.raises(FormulaError, match=cause):
        parse(text)


@pytest.mark.slow
def test_the_solver_means_by_each_operation_what_we_do_and_finds_a_difference(context):
    questions = [
        "(or {})".format(
            " ".join(
                f"(distinct {smt.expression(one_step(name, a, b))} {smt.word(compute(name, a, b))})"
                for a in CORNERS
                for b in CORNERS
            )
        )
        for name in OPERATIONS
    ]
    assert {each.finding for each in solver.compare(context, questions)} == {"equal"}
    nearly = smt.expression(parse("rs1 + sltu(rs1 ^ 0x12345678, 1)"))
    (verdict,) = solver.compare(context, [f"(distinct rs1 {nearly})"])
    assert (verdict.finding, verdict.example[:16]) == ("different", "rs1 = 0x12345678")


@pytest.mark.slow
def test_a_question_that_is_too_hard_is_undecided_and_does_not_spoil_the_next(context, monkeypatch):
    monkeypatch.setattr(solver, "_EFFORT", 200_000)
    whole, in_halves = "mulhu(rs1, rs2)", "mulh(rs1, rs2) + (sra(rs1, 31) & rs2) + (sra(rs2, 31) & rs1)"
    hard = f"(distinct {smt.expression(parse(whole))} {smt.expression(parse(in_halves))})"
    verdicts = solver.compare(context, [hard, "(distinct rs1 rs1)", "(distinct rs1 rs2)"])
    assert [each.finding for each in verdicts] == ["undecided", "equal", "different"]
