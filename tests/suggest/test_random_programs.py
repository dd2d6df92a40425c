"""Seeded random programs give the same output once they are rewritten for their own patterns."""

import random
from collections import Counter, defaultdict

import pytest

from ibex_dse.flow import solver
from ibex_dse.flow.rewriting.cover import Cover
from ibex_dse.flow.rewriting.program import Program
from ibex_dse.flow.suggesting.choice import MOST_VARIANTS, can_be_written
from ibex_dse.flow.suggesting.datapath import lay_out
from ibex_dse.flow.suggesting.files import extension_files
from ibex_dse.flow.suggesting.naming import named
from tests.support import emulated, random_programs

pytestmark = pytest.mark.slow

BUILDS = {
    "assembly": (random_programs.assembly, ()),
    "uncompressed assembly": (random_programs.assembly, ("-march=rv32im",)),
    "C for speed": (random_programs.c_source, ("-O2",)),
    "C for size": (random_programs.c_source, ("-Os", "-mcmodel=medany")),
}


def extension_for(objects, rng, most_variants=MOST_VARIANTS):
    """The commonest shapes of the program's patterns and some at random, whatever they cost."""
    program, by_shape = Program(objects, []), defaultdict(Counter)
    for block in program.code.blocks.values():
        cover = Cover(program.dataflow(block))
        for pattern in cover.flow.patterns:
            if cover.saving(pattern) > 0 and can_be_written(pattern.term):
                by_shape[lay_out(pattern.term).shape][pattern.term] += 1
    families = sorted(by_shape.values(), key=lambda terms: -terms.total())
    chosen = [*families[:8], *rng.sample(families[8:], 8)]
    return extension_files(named([tuple(dict(each.most_common(most_variants))) for each in chosen], []))


def findings(context, claims):
    """The solver may give up on a multiplication, and a build then leaves that sequence as it is."""
    verdicts = solver.compare(context, [f"(distinct {each.sequence} {each.formula})" for each in claims])
    found = (
        (verdict.finding, "mul" in claim.sequence) for verdict, claim in zip(verdicts, claims, strict=True)
    )
    return {finding for finding, multiplies in found if not (finding == "undecided" and multiplies)}


@pytest.mark.parametrize("build", BUILDS)
def test_a_rewritten_program_gives_the_same_output_and_each_sequence_is_proved(
    build, tmp_path, context, exhaustive
):
    write, flags = BUILDS[build]
    for seed in range(100 if exhaustive else 5):
        rng = random.Random(f"{build} {seed}")
        objects = emulated.assemble(tmp_path, write(rng.random()), *flags)
        files = extension_for(objects, rng)
        inputs = rng.randbytes(4 * random_programs.WORDS * emulated.INPUTS)
        expected, _ = emulated.run(tmp_path, objects, files, inputs)
        rewritten, claims = emulated.rewritten(objects, files)
        output, ran = emulated.run(tmp_path, rewritten, files, inputs)
        assert len(expected) == len(inputs)
        assert output == expected, f"seed {seed}"
        assert ran > 10, f"seed {seed}"
        assert findings(context, claims) == {"equal"}, f"seed {seed}"


def test_the_hardware_for_random_patterns_is_proved_equal_to_their_formulas(tmp_path, lint, exhaustive):
    for seed in range(20 if exhaustive else 1):
        objects = emulated.assemble(tmp_path, random_programs.assembly(seed))
        outcome = lint(extension_for(objects, random.Random(seed), most_variants=3))
        assert outcome.error is None, f"seed {seed}"
        assert all("mul" in each and "too hard" in each for each in outcome.result["warnings"]), (
            f"seed {seed}"
        )


def test_a_constant_is_folded_in_or_passed_in_its_register_but_never_both(tmp_path, context):
    body = "li t2, 0x55; srli t1, a1, 4; and t1, t1, t2; and a1, a1, t2; add a1, a1, t1"
    objects = emulated.assemble(
        tmp_path, {"mix.s": f".globl mix; mix: lw a1, (a0); {body}; sw a1, (a0); ret\n"}
    )
    program = Program(objects, [])
    patterns = program.dataflow(next(iter(program.code.blocks.values()))).patterns
    widest = max((each for each in patterns if len(each.sources) == 2), key=lambda each: len(each.cone))
    assert findings(
        context, emulated.rewritten(objects, extension_files(named([(widest.term,)], [])))[1]
    ) == {"equal"}
