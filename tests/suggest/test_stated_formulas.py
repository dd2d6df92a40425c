"""`computes` in a manifest: how it is checked, and what is then rewritten."""

import random

import pytest

from hw.tests import isa
from ibex_dse.catalog.uploads import local
from ibex_dse.domain.errors import InputError, StepError
from ibex_dse.domain.study_file import validate_study
from ibex_dse.flow import solver
from ibex_dse.flow.simulation.clang import CLANG
from ibex_dse.flow.steps.compile import compile_firmware
from ibex_dse.flow.suggesting.files import extension_files
from ibex_dse.flow.suggesting.naming import named
from ibex_dse.flow.tools import version
from ibex_dse.formulas.formula import evaluate as value_of
from ibex_dse.formulas.parsing import parse
from ibex_dse.formulas.terms import term_of
from ibex_dse.planning.expand import expand
from ibex_dse.planning.plan.builds import compile_spec
from ibex_dse.reporting.exports.methods import methods_text
from tests.support.own_extension import template, upload

HELP = 'help = "rs1 & ~rs2"'


def stating(formula, *changes):
    return template("mine", (HELP, f"computes = {formula}"), *changes)


def codes(report):
    return [flag.code for flag in report.flags]


@pytest.mark.parametrize("name", ["zbkb", "zknh"])
def test_a_standard_instructions_formula_is_what_its_specification_says(catalog, name):
    rng, stated = random.Random(1), [each for each in catalog.extensions[name].encodings if each.computes]
    assert stated
    for each in stated:
        specified = isa.EXTENSIONS[name][each.mnemonic]
        for _ in range(50):
            inputs = {register: isa.operand(rng) for register in each.registers[1:]}
            expected = specified.compute(inputs["rs1"], inputs.get("rs2", 0), *each.constants.values() or [0])
            assert value_of(parse(each.computes, each.constants), inputs) == expected & isa.WORD, each.label


@pytest.mark.parametrize(
    ("formula", "changes", "cause"),
    [
        ('"rs1 & ~rs3"', [], "the formula of mine.clear: rs3 is none of rs1, rs2"),
        ('""', [], "write one expression"),
        ('["rs1", "rs2"]', [], "one formula, or one for each of 1 values"),
        ('"rs2"', [('"rd, rs1, rs2"', '"rd, rs1"'), ("mask = 0xfe00707f", "mask = 0xfff0707f")], "reads rs2"),
        (
            '"rs1"',
            [('"rd, rs1, rs2"', '"rs1, rs2"'), ("mask = 0xfe00707f", "mask = 0xfe007fff")],
            "needs rd and rs1",
        ),
        (
            '"rs1 + n"\nimmediates = { n = { lsb = 20, bits = 12 } }',
            [('"rd, rs1, rs2"', '"rd, rs1, n"'), ("mask = 0xfe00707f", "mask = 0x707f")],
            "at most 256",
        ),
    ],
)
def test_a_formula_that_does_not_fit_its_instruction_is_refused(formula, changes, cause):
    with pytest.raises(InputError, match=cause):
        local.describe_files(stating(formula, *changes), "mine")


@pytest.mark.slow
def test_logic_that_differs_from_its_formula_for_one_input_is_refused_with_that_input(lint):
    edited = ("req_i.rs1 & ~req_i.rs2", "req_i.rs1 == 32'h1badcafe ? '1 : req_i.rs1 & ~req_i.rs2")
    assert (
        "mine.clear does not compute `rs1 & ~rs2`, for rs1 = 0x1badcafe"
        in lint(stating('"rs1 & ~rs2"', edited)).error
    )
    assert lint(stating('"~(rs2 | ~rs1)"')).result["warnings"] == []


@pytest.mark.slow
def test_a_unit_with_state_is_tested_against_its_formula_and_says_that_this_is_no_proof(home, evaluate):
    files = stating('"rs1 & rs2"', ("default = 1", "default = 2"))
    del files["model.c"]
    call = {"algorithm": "sha3-256", "measure": "cycles", "extensions": [[upload(home, files).id]]}
    (point,) = evaluate(check=False, settings=home, **call)
    assert "but `computes` gives" in point.report.error
    assert "tested, and not proved" in point.outcomes["lint"].result["warnings"][0]


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ["sha-256", "sha-512"])
def test_only_all_rewrites_for_a_standard_extension(evaluate, algorithm):
    call = {
        "algorithm": algorithm,
        "implementation": "portable",
        "measure": "cycles",
        "extensions": [["zknh"]],
    }
    usual, none, every = (each.report for each in evaluate(**call, rewrite=["own", "none", "all"]))
    assert codes(usual) == codes(none) == ["extension-unused"]
    assert codes(every) == ["rewritten"]
    assert every.metrics["cycles"] < 0.7 * usual.metrics["cycles"]
    assert "proved equal" in methods_text([every])
    assert "proved equal" not in methods_text([usual])


@pytest.mark.slow
def test_a_build_that_cannot_be_rewritten_says_why(evaluate):
    call = {"implementation": "portable", "measure": "cycles", "extensions": [["zknh"]], "rewrite": "all"}
    (at_link_time,) = evaluate(algorithm="sha-256", flags="-flto", **call)
    (unrelated,) = evaluate(algorithm="gost", **call)
    assert "A build with -flto is not rewritten" in at_link_time.report.flags[0].message
    assert "No sequence that it runs matches" in unrelated.report.flags[0].message


@pytest.mark.slow
def test_clangs_code_is_rewritten_too(evaluate):
    if not version(CLANG):
        pytest.skip("Clang is not installed")
    call = {
        "algorithm": "sha-256",
        "implementation": "portable",
        "measure": "cycles",
        "extensions": [["zknh"]],
    }
    plain, rewritten = (each.report for each in evaluate(**call, compiler="clang", rewrite=["none", "all"]))
    assert rewritten.metrics["cycles"] < 0.7 * plain.metrics["cycles"]


@pytest.mark.slow
@pytest.mark.parametrize("finding", ["undecided", "different"])
def test_no_sequence_is_replaced_without_its_proof(catalog, context, monkeypatch, finding):
    monkeypatch.setattr(solver, "compare", lambda _, asked: [solver.Verdict(finding) for _ in asked])
    sweep = {"algorithm": "sha-256", "implementation": "portable", "extensions": [["zknh"]], "rewrite": "all"}
    (point,) = expand(catalog, validate_study({"sweep": sweep})).points
    spec = compile_spec(catalog, point)
    if finding == "undecided":
        assert compile_firmware(spec, context).rewritten == {"zknh": False}
    else:
        with pytest.raises(StepError, match="differs from a sequence that it matched"):
            compile_firmware(spec, context)


@pytest.mark.slow
def test_variants_that_share_a_multiplier_are_all_proved(lint):
    formulas = ["rs1 * rs2", *(f"rs1 * rotl(rs2, {bits})" for bits in (15, 16, 17, 18))]
    variants = tuple(term_of(parse(each)) for each in formulas)
    assert lint(extension_files(named([variants], []))).result["warnings"] == []
