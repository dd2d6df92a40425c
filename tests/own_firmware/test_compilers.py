"""Link-time optimisation and Clang, where they could change what is measured."""

import pytest

from ibex_dse.flow.simulation.clang import CLANG
from ibex_dse.flow.tools import version
from ibex_dse.reporting.exports.methods import methods_text
from tests.support.aes_chacha import EXTENSIONS
from tests.support.uploads import WORK, flags, hash_of, program

pytestmark = pytest.mark.slow

WITH_CLANG = pytest.mark.skipif(not version(CLANG), reason="Clang is not installed")
COMPILERS = pytest.mark.parametrize("compiler", ["gcc", pytest.param("clang", marks=WITH_CLANG)])


@WITH_CLANG
def test_clang_makes_zbkbs_rotations_from_plain_c_and_the_point_names_it(measure):
    files = hash_of("unsigned x = n; *(unsigned *)out = x >> 7 | x << 25;")
    by_gcc, by_clang = measure(
        files, extensions=EXTENSIONS, compiler=["gcc", "clang"], workload={"message_bytes": 64}
    )
    assert by_gcc.output_hex == by_clang.output_hex == "00000080"
    assert "rori" in by_clang.breakdowns["instructions_by_mnemonic"]
    assert "rori" not in by_gcc.breakdowns["instructions_by_mnemonic"]
    assert f"built with Clang {by_clang.tools['clang']} (-O2" in methods_text([by_clang])
    assert "clang" not in by_gcc.tools


@COMPILERS
def test_link_time_optimisation_inlines_across_files_but_keeps_the_measured_call(measure, compiler):
    files = hash_of("*(unsigned *)out = triple(n) / in[0];", "unsigned triple(unsigned);")
    files |= {"triple.c": "unsigned triple(unsigned x) { return 3 * x; } int unused[100] = {1};"}
    sweep = {
        "compiler": compiler,
        "workload": {"message": "020000"},
        "core": "micro",
        "extensions": EXTENSIONS,
    }
    apart, joined = measure(files, flags=["none", "-flto"], **sweep)
    assert apart.output_hex == joined.output_hex == "04000000"
    assert "triple" in apart.breakdowns["cycles_by_function"]
    assert "triple" not in joined.breakdowns["cycles_by_function"]
    assert "crypto_hash" in joined.breakdowns["cycles_by_function"]
    assert joined.metrics["cycles"] < apart.metrics["cycles"]
    assert 0 < joined.metrics["code_bytes"] <= apart.metrics["code_bytes"]
    assert joined.metrics["data_bytes"] == 0


@COMPILERS
def test_link_time_optimisation_keeps_an_uploads_own_triggers(measure, compiler):
    declared = f"{WORK} void start_trigger(void), stop_trigger(void);"
    files = program("work(1000); start_trigger(); work(10); stop_trigger();", declared)
    files |= {"board.c": "void start_trigger(void) {} void stop_trigger(void) {}"}
    assert 50 < measure(files, compiler=compiler, flags="-flto").metrics["cycles"] < 200


@COMPILERS
def test_work_stays_between_the_markers_with_either_compiler_at_link_time(measure, compiler):
    rounds = "x = (x ^ x >> 7) * 5 + 1;\n" * 20
    region = f"dse_region_begin();\n{rounds}dse_region_end();\n"
    body = f"unsigned x = dse_input_bytes;\n{region}if (dse_input[0]) sink = x;\n"
    files = program(body, "volatile unsigned sink;")
    apart, joined = measure(files, compiler=compiler, flags=["none", "-flto"], workload={"message": "01"})
    assert apart.metrics["instructions"] >= 90
    assert "compiler-restrained" in flags(apart)
    if compiler == "gcc":
        assert joined.metrics["instructions"] >= 90
    else:
        # Clang's restraints do not reach the link, so the point fails rather than count too little.
        assert joined.status == "failed"
        assert "DSE_PIN" in joined.error


@COMPILERS
@pytest.mark.parametrize(
    "point",
    [
        {"algorithm": "sha-256", "implementation": "zknh-portable", "operation": "compression"},
        {"algorithm": "ascon-128", "implementation": "rv32i", "operation": "permutation-kernel"},
        {"algorithm": "qarma-64", "implementation": "xqarma-blocks"},
    ],
    ids=["standard intrinsics", "a window", "custom intrinsics"],
)
def test_the_size_at_link_time_is_of_the_code_that_ran_and_no_other(evaluate, catalog, compiler, point):
    sweep = {"extensions": list(catalog.extensions), "compiler": compiler, "flags": ["none", "-flto"]}
    apart, joined = (each.report for each in evaluate(**point, **sweep, measure="cycles"))
    sized = joined.breakdowns["memory_bytes_by_symbol"].keys()
    assert joined.breakdowns["cycles_by_function"].keys() <= sized
    assert sized.isdisjoint({"sha2_start", "sha2_store_state", "ascon_permute", "ascon_load_state"})
    assert joined.metrics["cycles"] == pytest.approx(apart.metrics["cycles"], rel=0.25)


@WITH_CLANG
def test_clang_builds_all_the_built_in_firmware(evaluate, catalog, exhaustive):
    """One of each family's C that has assembly beside it or within it, or all in the exhaustive run."""
    firmware = {
        (algorithm.family, name): (algorithm.name, each)
        for algorithm in catalog.algorithms.values()
        for name, each in algorithm.implementations.items()
        if exhaustive or (name in ("rv32i", "zkne", "xasconp") and algorithm.family not in ("aes", "ml-dsa"))
    }
    for algorithm, each in firmware.values():
        point = {"algorithm": algorithm, "implementation": each.name, "operation": each.operations[0]}
        (done,) = evaluate(extensions=list(catalog.extensions), compiler="clang", measure="cycles", **point)
        assert done.report.verification in ("model", "self-checked")
