"""The compiler's axes: what a sweep may say, and what its points then claim."""

import pytest

from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.catalog.uploads import local
from ibex_dse.domain.compiler_options import CANDIDATES, FOR_IBEX, is_known_to, require_allowed
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.point import Point
from ibex_dse.domain.study import Study
from ibex_dse.domain.study_file import validate_study
from ibex_dse.flow.toolchain import detect
from ibex_dse.planning.expand import expand
from ibex_dse.planning.plan.builds import compile_spec
from ibex_dse.planning.plan.point import plan, unplanned_report
from ibex_dse.planning.restate import as_study, as_sweep
from ibex_dse.reporting import gate, inputs
from ibex_dse.reporting.rows import input_cells
from ibex_dse.reporting.subjects import subject_of
from tests.support.uploads import prebuilt


def expanded(catalog, **sweep):
    return expand(catalog, validate_study({"sweep": {"algorithm": "sha3-256", "measure": "cycles", **sweep}}))


def test_each_entry_of_flags_is_one_build_however_it_is_written(catalog):
    flags = ["none", [], "-flto", ["-flto", "-funroll-loops"], " -flto,  -funroll-loops"]
    points = expanded(catalog, flags=flags).points
    assert [point.compiler_flags for point in points] == ["", "-flto", "-flto -funroll-loops"]


@pytest.mark.parametrize("flag", ["-fplugin=x.so", "-O3", "@file", "-flto -o/tmp/x", "-flto=4", "-Wl,-T,x"])
def test_an_option_outside_the_list_is_refused_by_name(catalog, flag):
    with pytest.raises(InputError, match=r"flags.*is not allowed"):
        expanded(catalog, flags=flag)


def test_a_sweeps_flags_have_the_last_word(catalog):
    (point,) = expanded(catalog, implementation="portable", flags="-fschedule-insns").points
    assert compile_spec(catalog, point).flags == (*FOR_IBEX["gcc"], "-fschedule-insns")


def test_no_point_names_an_option_that_its_compiler_would_ignore(catalog):
    found = expanded(catalog, compiler=["gcc", "clang"], flags=["-flto", "-fno-tree-ter"])
    builds = [(point.compiler, point.compiler_flags) for point in found.points]
    assert builds == [("gcc", "-flto"), ("gcc", "-fno-tree-ter"), ("clang", "-flto")]
    assert [each.combination for each in found.left_out] == ["Clang with -fno-tree-ter"]


def test_our_own_options_are_ones_that_a_user_can_repeat():
    for (compiler, _), candidates in CANDIDATES.items():
        options = [*FOR_IBEX[compiler], *(option for each in candidates for option in each.options)]
        require_allowed(options)
        assert all(is_known_to(compiler, option) for option in options)


def test_firmware_in_a_papers_style_keeps_its_options_and_says_so(catalog):
    papers = [
        (algorithm.name, each)
        for algorithm in catalog.algorithms.values()
        for each in algorithm.implementations.values()
        if each.tuning == "paper" or algorithm.name == "coremark"
    ]
    assert len(papers) > 18
    for algorithm, each in papers:
        sweep = {"algorithm": algorithm, "implementation": each.name, "operation": each.operations[0]}
        (point,) = expanded(
            catalog, **sweep, extensions=[each.extensions], compiler_defaults=["ibex", "stock"]
        ).points
        spec = compile_spec(catalog, point)
        assert (point.compiler_defaults, spec.flags, spec.word_wise) == ("stock", each.flags, False)


def test_what_was_stored_without_these_axes_means_gcc_with_stock_options(catalog):
    (today,) = expanded(catalog, implementation="portable").points
    stored = Point.model_validate(
        today.model_dump(exclude={"compiler", "compiler_flags", "compiler_defaults"})
    )
    assert (today.compiler_defaults, stored.compiler_defaults, stored.compiler) == ("ibex", "stock", "gcc")
    assert compile_spec(catalog, stored).flags == ()
    assert as_sweep(catalog, stored)["compiler_defaults"] == "stock"
    study = Study.model_validate(
        {"sweep": {"algorithm": "sha3-256", "impl": "portable", "measure": "cycles"}}
    )
    assert expand(catalog, study.as_it_was_stored()).points == (stored,)


def test_an_earlier_csv_still_gates_each_implementation_against_its_own_row(catalog):
    reports = [unplanned_report(point, "done") for point in expanded(catalog, implementation="all").points]
    earlier = [
        {
            name: str(cell)
            for name, cell in input_cells(each).items()
            if cell is not None and "compiler" not in name
        }
        for each in reversed(reports)
    ]
    assert gate.match(earlier, reports) == {0: 2, 1: 1, 2: 0}


def test_a_prebuilt_program_is_one_point_that_claims_no_compiler(settings, tmp_path):
    home = settings.model_copy(update={"home": tmp_path / "home"})
    upload = local.add_paths(home, [prebuilt(tmp_path, "int main(void) { return 0; }")])
    sweep = {
        "algorithm": upload.id,
        "compiler": ["gcc", "clang"],
        "flags": ["none", "-flto"],
        "optimisation": "best",
    }
    (point,) = expanded(load_catalog(home), **sweep).points
    assert (point.compiler, point.compiler_flags, point.compiler_defaults) == (None, None, None)
    assert "choose" not in {step.kind for step in plan(load_catalog(home), point, detect()).values()}


def test_without_clang_its_points_say_so_and_the_others_are_planned(catalog):
    tools = {kind: versions for kind, versions in detect().items() if kind != "compile_clang"}
    by_gcc, by_clang = expanded(catalog, compiler=["gcc", "clang"], optimisation="best").points
    assert plan(catalog, by_gcc, tools)["compile"].kind == "choose"
    with pytest.raises(InputError, match="Clang is not installed"):
        plan(catalog, by_clang, tools)


def test_a_call_of_a_scenario_may_state_its_own_build(catalog):
    calls = [
        {"algorithm": "sha-256", "per_second": 1},
        {"algorithm": "sha3-256", "per_second": 1, "flags": "none"},
    ]
    study = validate_study(
        {"scenario": {"calls": calls}, "sweep": {"flags": ["none", "-flto"], "compiler": "clang"}}
    )
    plain, mixed = expand(catalog, study).points
    assert [(call.compiler, call.compiler_flags) for call in mixed.device.calls] == [
        ("clang", "-flto"),
        ("clang", ""),
    ]
    assert (plain.compiler_flags, mixed.compiler_flags, mixed.compiler) == ("", "-flto + none", "clang")
    (again,) = expand(catalog, as_study(catalog, mixed)).points
    assert again.device.calls == mixed.device.calls


def test_a_device_whose_calls_are_built_differently_does_not_read_as_having_no_compiler(catalog):
    calls = [{"algorithm": "sha-256", "per_second": 1, "compiler": each} for each in ("gcc", "clang")]
    (device,) = expand(catalog, validate_study({"scenario": {"calls": calls}, "sweep": {}})).points
    values = subject_of(1, unplanned_report(device, "done")).values
    assert inputs.contrast_of(values, ["compiler"]) == "Compiler: prebuilt or mixed"
