"""How a point's firmware is built: one build, or several to choose from."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import cast

from ibex_dse.catalog.catalog import Catalog
from ibex_dse.domain import encodings
from ibex_dse.domain.algorithm import Implementation, Keccak, Level, Procedure
from ibex_dse.domain.build import Build
from ibex_dse.domain.compiler_options import (
    CANDIDATES,
    FOR_IBEX,
    LINK_TIME,
    Candidate,
    Goal,
    goal_of,
    is_known_to,
)
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.extension import Encoding, Extension
from ibex_dse.domain.point import Point
from ibex_dse.domain.steps.choose import BuildTrial, ChooseResult
from ibex_dse.domain.steps.compile import CompileResult, CompileSpec
from ibex_dse.domain.values import Scalar
from ibex_dse.planning.cores import core_settings
from ibex_dse.planning.plan.builder import PlanBuilder
from ibex_dse.planning.plan.sheet import Sheet
from ibex_dse.planning.plan.titles import build_title

_RV32B = {
    "none": (),
    "balanced": ("zba", "zbb", "zbs"),
    "otearlgrey": ("zba", "zbb", "zbc", "zbs"),
    "full": ("zba", "zbb", "zbc", "zbs"),
}


def implementation_of(catalog: Catalog, point: Point) -> Implementation:
    return catalog.algorithms[point.algorithm].implementations[point.implementation]


def procedure_of(catalog: Catalog, point: Point) -> Procedure:
    own = implementation_of(catalog, point).procedures.get(point.operation)
    return own or catalog.algorithms[point.algorithm].operations[point.operation].procedure


def goal(catalog: Catalog, point: Point) -> Goal | None:
    """None if the point has but one build."""
    assert point.optimisation
    own = implementation_of(catalog, point)
    for_size = own.tuning in ("size", "stack") or (own.uploaded and own.optimisation in ("Os", "smallest"))
    return goal_of(point.optimisation, built_for_size=for_size)


def plan_one(builder: PlanBuilder, catalog: Catalog, point: Point) -> None:
    spec = compile_spec(catalog, point)
    builder.add(_kind(builder, point), spec, build_title(catalog, point, spec), role="compile")


def plan_with_objects(builder: PlanBuilder, catalog: Catalog, point: Point) -> None:
    spec = compile_spec(catalog, point).model_copy(update={"keeps_objects": True})
    title = f"{build_title(catalog, point, spec)}, with its objects"
    builder.add(_kind(builder, point), spec, title, role="compile")


def plan_candidates(
    builder: PlanBuilder, catalog: Catalog, point: Point, wanted: Goal
) -> dict[str, CompileSpec]:
    """By role."""
    specs = {}
    for number, candidate in enumerate(_candidates(catalog, point, wanted), start=1):
        spec = compile_spec(catalog, point, candidate).model_copy(update={"may_fail": True})
        flags = " ".join([*candidate.options, *(point.compiler_flags or "").split()])
        as_built = point.model_copy(update={"optimisation": candidate.level, "compiler_flags": flags})
        title = f"{build_title(catalog, as_built, spec)}, to choose from"
        builder.add(_kind(builder, point), spec, title, role=f"build {number}")
        specs[f"build {number}"] = spec
    return specs


def _candidates(catalog: Catalog, point: Point, wanted: Goal) -> list[Candidate]:
    """The firmware's own level comes first, so the choice is never worse than its usual build."""
    own = implementation_of(catalog, point).optimisation
    usual = [] if goal_of(own, built_for_size=False) else [Candidate(cast(Level, own))]
    candidates = dict.fromkeys([*usual, *CANDIDATES[point.compiler or "gcc", wanted]])
    if procedure_of(catalog, point).program:
        # A program may hold its own inputs, and a compiler that sees all of it can do the work beforehand.
        return [each for each in candidates if LINK_TIME not in each.options]
    return list(candidates)


def best_without_link_time(catalog: Catalog, point: Point, trials: Sequence[BuildTrial]) -> Candidate:
    """For a point that chose among these builds."""
    wanted = goal(catalog, point)
    assert wanted
    merits = {each.options: each.merit(wanted) for each in trials if not each.error}
    candidates = [each for each in _candidates(catalog, point, wanted) if LINK_TIME not in each.options]
    return min(
        candidates, key=lambda each: merits.get(compile_spec(catalog, point, each).stated_options, (inf, inf))
    )


def _kind(builder: PlanBuilder, point: Point) -> str:
    if point.compiler != "clang":
        return "compile"
    if builder.offers("compile") and not builder.offers("compile_clang"):
        raise InputError(
            "Clang is not installed where this would run: `ibex-dse doctor` there says how to get it"
        )
    return "compile_clang"


def compile_spec(catalog: Catalog, point: Point, candidate: Candidate | None = None) -> CompileSpec:
    """Without `candidate`, the point's `optimisation` is a level."""
    assert point.compressed is not None
    candidate = candidate or Candidate(cast(Level, point.optimisation))
    settings = core_settings(catalog, point.ibex)
    algorithm, implementation = catalog.algorithms[point.algorithm], implementation_of(catalog, point)
    keccak = _keccak(point, settings) if implementation.needs_sha3 else None
    rewrite_for = _rewritten_for(catalog, point)
    with_keccak = [keccak] if keccak in point.extensions else []
    names = dict.fromkeys([*implementation.extensions, *with_keccak, *rewrite_for])
    needed = [catalog.extensions[name].use(settings) for name in names]
    available = [catalog.extensions[name] for name in (*point.extensions, *implementation.extensions)]
    options = {name.upper(): value for name, value in point.options.items()}
    return CompileSpec(
        sources=implementation.sources,
        headers=implementation.headers,
        include_dirs=implementation.include_dirs
        or (f"firmware/algorithms/{algorithm.family}/{implementation.name}",),
        ibex_sources=implementation.ibex_sources,
        # The algorithm's macros belong to our own interface, and could clash with a package's.
        defines=({} if implementation.procedures else algorithm.defines) | implementation.defines | options,
        flags=_flags(point, implementation, candidate),
        optimisation=candidate.level,
        compiler=point.compiler or "gcc",
        word_wise=_is_for_speed_on_ibex(point, candidate),
        march=march(settings, point.compressed, available),
        mabi="ilp32e" if settings["RV32E"] else "ilp32",
        extensions=tuple(use.model_copy(update={"sources": ()}) for use in needed),
        procedure=procedure_of(catalog, point),
        uploaded=implementation.uploaded,
        listed=implementation.listed,
        keccak=keccak,
        rewrite_for=rewrite_for,
        encodings=encodings_of(catalog, point) if rewrite_for else (),
    )


def _rewritten_for(catalog: Catalog, point: Point) -> tuple[str, ...]:
    able = [name for name in point.extensions if catalog.extensions[name].has_formulas]
    wanted = {"all": able, "own": [name for name in able if name in catalog.current]}
    return tuple(wanted.get(str(point.rewrite), ()))


def encodings_of(catalog: Catalog, point: Point) -> tuple[Encoding, ...]:
    """Ibex's own bit manipulation may provide what the firmware needs, in place of an extension."""
    names = dict.fromkeys([*point.extensions, *implementation_of(catalog, point).extensions])
    return tuple(each for name in names for each in catalog.extensions[name].encodings)


def _keccak(point: Point, settings: Mapping[str, Scalar]) -> Keccak:
    """The fastest that the core can run."""
    if "xkeccak" in point.extensions and not any(each.startswith("xkeccak@") for each in point.uploads):
        return "xkeccak"
    if settings["RV32E"]:
        return "portable"
    return "zbkb" if "zbkb" in point.extensions else "rv32i"


def _is_for_speed_on_ibex(point: Point, candidate: Candidate) -> bool:
    return point.compiler_defaults == "ibex" and candidate.level != "Os"


def _flags(point: Point, implementation: Implementation, candidate: Candidate) -> tuple[str, ...]:
    """A later option overrides an earlier one, so of two that are the same the last stays."""
    compiler = point.compiler or "gcc"
    # Our tuned firmware lists the options of GCC that suit it.
    is_tuned = compiler == "gcc" and not implementation.uploaded and implementation.tuning != "reference"
    suits_ibex = _is_for_speed_on_ibex(point, candidate) and not is_tuned
    flags = [
        *(FOR_IBEX[compiler] if suits_ibex else ()),
        *(flag for flag in implementation.flags if is_known_to(compiler, flag)),
        *candidate.options,
        *(point.compiler_flags or "").split(),
    ]
    return tuple(reversed(dict.fromkeys(reversed(flags))))


def march(settings: Mapping[str, Scalar], compressed: bool, extensions: Sequence[Extension]) -> str:
    """All that the core has and GCC knows, so the compiler may use an extension by itself."""
    letters = "e" if settings["RV32E"] else "i"
    standard = {each.march for each in extensions if each.march}
    instructions = [instruction for each in extensions for instruction in each.instructions]
    multiplies = encodings.has_multiplies(instructions)
    if settings["RV32M"] != "none" or (multiplies and encodings.has_divides(instructions)):
        letters += "m"
    elif multiplies:
        standard.add("zmmul")
    if compressed:
        letters += "c"
    named = sorted({*standard, *_RV32B[str(settings["RV32B"])]})
    return "_".join([f"rv32{letters}", "zicsr", "zifencei", *named])


def read(sheet: Sheet, firmware: CompileResult) -> None:
    if "trials" in (sheet.outcomes["compile"].result or {}):
        chosen = sheet.result("compile", ChooseResult)
        assert chosen
        sheet.resolved["build"] = Build(options=chosen.options, goal=chosen.goal, trials=chosen.trials)
        sheet.flag("build-chosen", f"The {chosen.goal} of {len(chosen.trials)} builds has {chosen.options}")
        _flag_failures(sheet, chosen)
    elif firmware.options:
        sheet.resolved["build"] = Build(options=firmware.options)


def _flag_failures(sheet: Sheet, chosen: ChooseResult) -> None:
    if failed := [trial for trial in chosen.trials if trial.error]:
        cause = str(failed[0].error).partition("\n")[0]
        count = f"{len(failed)} of the {len(chosen.trials)} builds that were tried did not pass"
        sheet.flag("build-failed", f"{count}. With {failed[0].options}: {cause}")
