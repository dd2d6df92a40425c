"""Uploads on all three seams, on one core, so that it is built once."""

from pathlib import Path

import pytest

from ibex_dse import assets
from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.domain.steps.operands import OperandsSpec
from ibex_dse.flow.local import run_steps
from ibex_dse.flow.toolchain import detect
from ibex_dse.planning.cores import make_core
from ibex_dse.planning.plan import builds, simulation
from ibex_dse.planning.plan.builder import PlanBuilder
from ibex_dse.planning.plan.vetting import plan_lint
from tests.support.own_extension import template, upload, with_lines
from tests.support.rtl import one_point

pytestmark = pytest.mark.slow

ACCUMULATE = """
seam = "instruction"
parameters.start_value = { help = "The sum after reset", default = 7 }
instructions = [{ mnemonic = "sum.add", format = "rd, rs1, rs2", match = 0xfe00705b, mask = 0xfe00707f }]
"""
EXCHANGE = """
seam = "wide"
registers = [9, 5]
instructions = [{ mnemonic = "exchange", format = "", match = 0x605b, mask = 0xffffffff }]
"""
SCRATCHPAD = 'seam = "bus"\nbase = 0x50000\nsize = 32\n'
SUM_MODEL = """
uint32_t sum_add(uint32_t rs1, uint32_t rs2) {
  static uint32_t sum = ACCUMULATE_START_VALUE;
  return sum += rs1;
}
"""
SWAP_MODEL = "void exchange(uint32_t *state) { uint32_t a = state[0]; state[0] = state[1]; state[1] = a; }"
LINTED = ["accumulate", "exchange", "scratchpad", "silent"]


def fixture_files(name, manifest):
    source = f"ext_{name}.sv"
    manifest = f'module = "ext_{name}"\nsources = ["{source}"]\n{manifest}'
    return {"extension.toml": manifest, source: assets.asset(f"hw/tests/fixtures/{source}").read_bytes()}


@pytest.fixture(scope="module")
def outside(home):
    """A folder with a marker. Its path is in the RTL, so it stays the same from run to run."""
    folder = Path(home.cache).resolve().parent / "outside-the-sandbox"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "marker").write_text("5ec2e7ed\n")
    yield folder
    for file in folder.iterdir():
        file.unlink()
    folder.rmdir()


@pytest.fixture(scope="module")
def run(home, outside):
    """`run(add)` lets `add` plan more steps on the core, and gives the outcome of the last.

    `nosy` would never pass the lint step. It skips that, to show that the sandbox alone stops it.
    """
    for name, manifest in {"accumulate": ACCUMULATE, "exchange": EXCHANGE, "scratchpad": SCRATCHPAD}.items():
        upload(home, fixture_files(name, manifest), name)
    upload(home, template("silent", ("Cycles == 1 || waited_q == 2'(Cycles - 1)", "1'b0")))
    nosy = with_lines(
        'import "DPI-C" function int creat(string path, int mode);',
        "logic [31:0] found[1]; int file, seen, made, status;",
        "always @(posedge req_i.valid) if (req_i.rs1 == 1) begin",
        f'  seen = $fopen("{outside}/marker", "r"); file = $fopen("{outside}/opened", "w");',
        f'  status = $system("cat {outside}/marker || touch {outside}/touched");',
        f'  made = creat("{outside}/by-dpi", 420);',
        f'end else $readmemh("{outside}/marker", found);',
        name="nosy",
    )
    result = b"{found[0][27:0], seen != 0, file != 0, made >= 0, status == 0}"
    nosy = {
        path: text.replace(b"0000005b", b"0000007b").replace(b"req_i.rs1 & ~req_i.rs2", result)
        for path, text in nosy.items()
    }
    upload(home, nosy)

    def run(add):
        catalog, builder = load_catalog(home), PlanBuilder(detect())
        plan_lint(builder, catalog, make_core(catalog, "small", LINTED))
        core = make_core(catalog, "small", [*LINTED, "nosy"])
        builder.add("verilate", simulation.verilate_spec(catalog, core), core.label, ["lint"])
        add(builder, catalog)
        outcomes = run_steps(builder.steps.values(), home, jobs=1)
        *earlier, last = (outcomes.get(step.key) for step in builder.steps.values())
        assert [each.error for each in earlier if each and each.error] == []
        return last

    return run


@pytest.fixture
def against(run, home):
    def compare(name, model):
        source = upload(home, template("holder") | {"model.c": model}).files["model.c"]

        def add(builder, catalog):
            spec = OperandsSpec(
                extension=catalog.extensions[name].use({}), model=source, headers=(), registers=32
            )
            builder.add("operands", spec, name, ["lint", "verilate"])

        return run(add)

    return compare


@pytest.fixture
def program(run, home):
    def simulate(extension, body):
        text = f"#include <stdio.h>\n#include <ext/{extension}.h>\nint main(void) {{ {body} }}\n"
        upload(home, {"main.c": text}, "program")
        point = one_point(home, algorithm="program", extensions=[[extension]])

        def add(builder, catalog):
            builder.add("compile", builds.compile_spec(catalog, point), "program")
            builder.add("simulate", simulation.simulate_spec(catalog, point), "", ["verilate", "compile"])

        return run(add)

    return simulate


@pytest.mark.parametrize(("name", "model"), [("accumulate", SUM_MODEL), ("exchange", SWAP_MODEL)])
def test_state_and_the_wide_port_agree_with_their_models(against, name, model):
    outcome = against(name, model)
    assert outcome.error is None
    assert outcome.result["cases"] > 700


def test_one_wrong_corner_is_found_with_its_operands(against):
    wrong = SUM_MODEL.replace("sum += rs1", "(sum += rs1) + (rs1 == 0x80000000 && rs2 == 0xffffffff)")
    first, second = against("accumulate", wrong).error.splitlines()
    assert first.startswith("sum.add with rs1 = 0x80000000, rs2 = 0xffffffff: the RTL gives rd = 0x")
    rtl, model = (int(part[:8], 16) for part in first.split("0x")[-2:])
    assert model == rtl + 1
    assert second.startswith("1 of 745 cases differ")


@pytest.mark.parametrize(
    ("name", "model", "cause"),
    [
        ("exchange", "void exchange(uint32_t *state) {}", "the RTL gives x9 = "),
        ("exchange", "\nint exchange(int a) { return b; }", "model.c:2:"),
        ("exchange", "void exchange(uint32_t *state) { __builtin_abort(); }", "model.c crashed (Aborted) on"),
        ("silent", "uint32_t silent_clear(uint32_t a, uint32_t b) { return 0; }", "never answered"),
    ],
)
def test_other_failures_have_their_cause(against, name, model, cause):
    assert cause in against(name, model).error


def test_a_unit_that_never_answers_fails_the_call(program):
    assert (
        "an extension accepted an instruction and never answered"
        in program("silent", "silent_clear(1, 2);").error
    )


def test_firmware_reaches_an_uploaded_device(program):
    body = "volatile uint32_t *words = (void *)SCRATCHPAD_BASE; words[2] = 0x5a; putchar(words[2]);"
    assert program("scratchpad", body).result["output_hex"] == "5a"


def test_the_simulator_neither_reads_the_marker_nor_writes_beside_it(program, outside):
    tried = program("nosy", "nosy_clear(1, 0); putchar(nosy_clear(1, 0));")
    assert tried.error is None
    assert tried.result["output_hex"] == "00"
    read = program("nosy", 'nosy_clear(2, 0); printf("%x", (unsigned)nosy_clear(2, 0));')
    assert read.error is None
    # The word that `$readmemh` would fill stays 0. The low bits are those of the calls that were not made.
    assert bytes.fromhex(read.result["output_hex"]) == b"3"
    assert [file.name for file in outside.iterdir()] == ["marker"]


def test_the_model_cannot_read_the_marker(against, outside):
    model = f"#include <stdio.h>\n{SUM_MODEL}".replace(
        "sum += rs1", f'fopen("{outside}/marker", "r") ? 0 : (sum += rs1)'
    )
    assert against("accumulate", model).error is None
