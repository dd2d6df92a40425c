"""Profiles a call, and writes the extensions that would serve it best."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.compile import CompileSpec
from ibex_dse.domain.steps.suggest import SuggestResult, SuggestSpec
from ibex_dse.flow import confined, suggesting, tools
from ibex_dse.flow.building.reach import read_map
from ibex_dse.flow.building.rewriter import MAP, OBJECTS
from ibex_dse.flow.rewriting.job import Encoding
from ibex_dse.flow.simulation.bench import Bench
from ibex_dse.flow.simulation.program import ELF, Program
from ibex_dse.flow.simulation.reference import MODELS
from ibex_dse.flow.simulation.served_lines import served_lines
from ibex_dse.flow.step import Context, StepDefinition
from ibex_dse.flow.suggesting.job import Job, Linked


def suggest(spec: SuggestSpec, context: Context) -> SuggestResult:
    compiled = context.needs["compile"]
    build, bench = compiled.spec(CompileSpec), Bench(context, context.needs["verilate"], compiled, spec.call)
    (called,) = bench.call([bench.case()], profile=True)
    if called.problem:
        raise StepError(called.problem)
    kept = json.loads((compiled.folder / OBJECTS).read_bytes())
    job = Job(
        objects={name: str(compiled.folder / copy) for name, copy in kept.items()},
        linked=list(_linked(bench.program, compiled.folder / MAP)),
        places=list(called.run.places),
        encodings=[Encoding(**each.model_dump()) for each in spec.encodings],
        standard=[Encoding(**each.model_dump()) for each in spec.standard],
        instructions=spec.instructions,
        has_multiplier="m" in build.march.partition("_")[0],
    )
    answer = confined.ask(context, suggesting, asdict(job), "Finding instructions")
    instructions = [each for proposal in answer["proposals"] for each in proposal["instructions"]]
    sites = [each.pop("sites") for each in instructions]
    lines = served_lines(context, compiled.folder / ELF, [*build.sources, *build.headers], sites)
    for instruction, served in zip(instructions, lines, strict=True):
        instruction["lines"] = served
    result = SuggestResult.model_validate(answer)
    for proposal in result.proposals:
        context.log(f"{proposal.name}: {', '.join(each.mnemonic for each in proposal.instructions)}")
    if result.why_no_more:
        context.log(result.why_no_more)
    return result


def _linked(program: Program, map_file: Path) -> Iterator[Linked]:
    for span, section, owner in read_map(map_file):
        for start, data in program.image:
            if section.startswith(".text") and start <= span.start < start + len(data):
                yield Linked(owner, section, span.start, data[span.start - start : span.end - start].hex())


STEP = StepDefinition(
    SuggestSpec,
    SuggestResult,
    suggest,
    tools=(tools.RISCV_BINUTILS,),
    files=(MODELS, *confined.folders_of(suggesting)),
)
