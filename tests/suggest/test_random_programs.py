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


@pytest.mark.parametrize("build", BUILDS)
def test_a_rewritten_program_gives_the_same_output(build, tmp_path, exhaustive):
    write, flags = BUILDS[build]
    for seed in range(200 if exhaustive else 6):
        rng = random.Random(f"{build} {seed}")
        objects = emulated.assemble(tmp_path, write(rng.random()), *flags)
        files = extension_for(objects, rng)
        inputs = rng.randbytes(4 * random_programs.WORDS * emulated.INPUTS)
        expected, _ = emulated.run(tmp_path, objects, files, inputs)
        output, ran = emulated.run(tmp_path, emulated.rewritten(objects, files)[0], files, inputs)
        assert len(expected) == len(inputs)
        assert output == expected, f"seed {seed}"
        assert ran > 10, f"seed {seed}"


def test_every_replaced_sequence_is_proved_and_so_is_the_hardware(tmp_path, context, lint, exhaustive):
    for seed in range(20 if exhaustive else 1):
        rng = random.Random(seed)
        objects = emulated.assemble(tmp_path, random_programs.assembly(seed))
        files = extension_for(objects, rng, most_variants=3)
        claims = emulated.rewritten(objects, files)[1]
        verdicts = solver.compare(context, [f"(distinct {each.sequence} {each.formula})" for each in claims])
        assert len(claims) > 20
        assert {each.finding for each in verdicts} == {"equal"}, f"seed {seed}"
        outcome = lint(files)
        assert (outcome.error, outcome.result and outcome.result["warnings"]) == (None, []), f"seed {seed}"
