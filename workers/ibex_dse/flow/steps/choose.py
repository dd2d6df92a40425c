"""Runs the call with each of several builds, and keeps the fastest or the smallest that passes."""

import shutil
from dataclasses import replace

from ibex_dse.domain.errors import StepError
from ibex_dse.domain.steps.choose import BuildTrial, ChooseResult, ChooseSpec
from ibex_dse.domain.steps.compile import CompileResult
from ibex_dse.flow.simulation.program import ELF, read_program
from ibex_dse.flow.simulation.reference import MODELS
from ibex_dse.flow.step import Context, StepDefinition, ToolKilled
from ibex_dse.flow.steps.kat import run_known_answers
from ibex_dse.flow.steps.simulate import simulate

_MOST_CANDIDATES = 10


def choose(spec: ChooseSpec, context: Context) -> ChooseResult:
    trials: dict[str, BuildTrial] = {}
    by_image: dict[object, BuildTrial] = {}
    for role in spec.candidates:
        build = context.needs[role].result(CompileResult)
        if build.error:
            trials[role] = BuildTrial(options=build.options, error=build.error)
            continue
        image = read_program(context.needs[role].folder / ELF).image
        if image not in by_image:
            by_image[image] = _try(spec, _with_build(context, role), build)
        trials[role] = by_image[image].model_copy(update={"options": build.options})

    passed = [role for role, trial in trials.items() if not trial.error]
    for role in sorted(passed, key=lambda each: trials[each].merit(spec.goal)):
        if error := _fails_known_answers(spec, _with_build(context, role)):
            trials[role] = trials[role].model_copy(update={"error": error})
            continue
        return _keep(spec, context, role, tuple(trials.values()))
    first = trials[spec.candidates[0]]
    raise StepError(f"none of the {len(trials)} builds passes. With {first.options}: {first.error}")


def _with_build(context: Context, role: str) -> Context:
    """What a trial writes is not kept."""
    (folder := context.scratch / role).mkdir(exist_ok=True)
    return replace(context, folder=folder, needs={**context.needs, "compile": context.needs[role]})


def _try(spec: ChooseSpec, context: Context, build: CompileResult) -> BuildTrial:
    context.log(f"# Trying {build.options}")
    try:
        run = simulate(spec.call, context)
    except StepError as error:
        return BuildTrial(options=build.options, error=_blame(error, context))
    static = build.code_bytes + build.data_bytes + sum(symbol.bytes for symbol in run.further_symbols)
    memory = static + (run.stack_bytes or 0) + (run.heap_bytes or 0)
    return BuildTrial(options=build.options, cycles=run.cycles, memory_bytes=memory)


def _fails_known_answers(spec: ChooseSpec, context: Context) -> str | None:
    try:
        if spec.known_answers:
            run_known_answers(spec.known_answers, context)
    except StepError as error:
        return _blame(error, context)
    return None


def _blame(error: StepError, context: Context) -> str:
    """The build's fault in words. A killed tool or a step out of time is no fault of a build's."""
    if isinstance(error, ToolKilled):
        raise error
    context.limits.check()
    return str(error)


def _keep(spec: ChooseSpec, context: Context, role: str, trials: tuple[BuildTrial, ...]) -> ChooseResult:
    winner = context.needs[role]
    for path in winner.folder.iterdir():
        if path.name.startswith(("firmware.", "watched.")):
            shutil.copyfile(path, context.folder / path.name)
    result = ChooseResult(**dict(winner.result(CompileResult)), goal=spec.goal, trials=trials)
    context.log(f"The {spec.goal} is {result.options}")
    return result


STEP = StepDefinition(ChooseSpec, ChooseResult, choose, files=(MODELS,), time_factor=_MOST_CANDIDATES)
