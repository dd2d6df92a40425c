"""Resets, power-up values, transfers and adapters. All these uploads share one core, which is built once."""

import zlib
from pathlib import Path

import pytest

from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.catalog.uploads.files import from_paths
from ibex_dse.catalog.uploads.templates import from_template
from ibex_dse.domain.steps.operands import OperandsSpec
from ibex_dse.flow.local import run_steps
from ibex_dse.planning.cores import make_core
from ibex_dse.planning.plan import simulation
from ibex_dse.planning.plan.vetting import plan_lint
from tests.support.own_extension import template, upload

pytestmark = pytest.mark.slow

UNITS = Path(__file__).parent / "units"
SETTINGS = {"RV32M": "none", "clmul.BITS_PER_CYCLE": 8}
PREAMBLE = """\
#include <stdint.h>
#include <stdio.h>
#include "dse.h"
#define ADDER (*(volatile uint32_t *)0x50000)
#define MAILBOX (*(volatile uint32_t *)0x50100)
"""


@pytest.fixture(scope="module")
def names(home):
    """Every point on the core also tests the two templates against their models."""
    units = {folder.name: from_paths([folder]) for folder in sorted(UNITS.iterdir())}
    units["crc"] = from_template("extension", "crc", "cfu")
    units["clmul"] = from_template("extension", "clmul", "pcpi")
    return [upload(home, files, name).name for name, files in units.items()]


@pytest.fixture
def measure(home, names, evaluate):
    """The report of a program whose `main` has this body."""

    def run(body, *headers, **sweep):
        includes = "".join(f"#include <ext/{name}.h>\n" for name in headers)
        upload(home, {"main.c": f"{PREAMBLE}{includes}int main(void) {{ {body} return 0; }}\n"}, "program")
        sweep = {"algorithm": "program", "extensions": [names], "set": SETTINGS, "measure": "cycles"} | sweep
        (evaluated,) = evaluate(check=False, settings=home, **sweep)
        return evaluated.report

    return run


@pytest.fixture
def against(home, names, builder):
    """The error of the `operands` step, for these instructions of a unit."""

    def compare(name, model, *mnemonics):
        source = upload(home, template("holder") | {"model.c": model}).files["model.c"]
        catalog = load_catalog(home)
        core, use = make_core(catalog, "small", names, SETTINGS), catalog.extensions[name].use({})
        chosen = tuple(each for each in use.instructions if each.mnemonic in mnemonics)
        use = use.model_copy(update={"instructions": chosen})
        lint = plan_lint(builder, catalog, core)
        builder.add("verilate", simulation.verilate_spec(catalog, core), core.label, lint)
        spec = OperandsSpec(extension=use, model=source, headers=(), registers=32)
        builder.add("operands", spec, name, ["lint", "verilate"])
        return run_steps(builder.steps.values(), home, jobs=1)[builder.steps["operands"].key].error

    return compare


def test_every_kind_of_reset_is_applied_in_the_rtl_and_in_the_netlist(measure):
    """The replay fails if the netlist prints anything else. Clock gating must not shut a reset out."""
    body = "".join(f"putchar(resets_swap(0, 2, {which}));" for which in range(8)) + "putchar(ADDER);"
    body += "putchar(crc_op(0xc0, 0, 0, 0)); putchar(clmul_clmul(0x33, 3));"
    report = measure(body, "resets", "crc", "clmul", measure="energy", clock_gating=True)
    assert (report.error, report.output_hex) == (None, "a0a1a2a3a4a5a6a7b0c055")
    assert report.metrics["energy_nj"] > 0


@pytest.mark.parametrize(
    ("body", "line", "what", "registers"),
    [
        ("return ticket_draw(0, 0);", "ext_ticket.sv:12", "the result", "next_q"),
        ("putchar(unset_swap(0, 0, 0));", "ext_unset.sv:25", "the result", "key_q"),
        ("static volatile int kept; kept = unset_swap(0, 0, 0);", "ext_unset.sv:25", "the result", "key_q"),
        ("putchar(unset_swap(0, 0, 1));", "ext_unset.sv:26", "the result", "declared_q"),
        ("unset_swap(0, 0, 2);", "ext_unset.sv:27", "the handshake", "busy_q"),
        ("unset_swap(0, 0, 3);", "ext_unset.sv:28", "the number of cycles", "wait_q"),
        ("putchar(unset_swap(0, 0, 4));", "ext_unset.sv:27", "the result", "left_q and right_q"),
        ("putchar(unset_swap(0, 0, 5));", "ext_unset.sv:28", "the result", "state_q"),
        (
            "unset_swap(1, 2, 6); putchar(unset_swap(0, 3, 6) >> 31);",
            "ext_unset.sv:29",
            "the result",
            "words_q",
        ),
        ("putchar(unset_swap(0, 0, 7));", "ext_unset.sv:5", "the result", "g_lane[1].u_cell.q_o"),
        ("putchar(unset_swap(0, 0, 8));", "ext_unset.sv:27", "the result", "go_q"),
        ("putchar(MAILBOX);", "ext_mailbox.sv:9", "the result", "letter_q"),
    ],
)
def test_a_power_up_value_that_matters_fails_the_point(measure, body, line, what, registers):
    report = measure(body, "ticket", "unset")
    assert report.status == "failed"
    cause, _advice = report.error.splitlines()
    assert cause.startswith(f"{line}: {what} depends on the power-up value of {registers}, in ")


def test_each_register_that_matters_is_named(measure):
    error = measure("putchar(MAILBOX); putchar(ticket_draw(0, 0));", "ticket").error
    assert ("of letter_q, in mailbox" in error, "of next_q, in ticket" in error) == (True, True)


def test_a_register_that_is_written_before_it_is_read_needs_no_reset(measure):
    """Each write also gives the register's old value, which the firmware drops."""
    body = """unset_swap(0x12, 0, 0); unset_swap(0x34, 2, 6); MAILBOX = 0x56;
        printf("%x%x%x", (unsigned)unset_swap(0, 0, 0), (unsigned)unset_swap(0, 2, 6), (unsigned)MAILBOX);"""
    report = measure(body, "unset")
    assert (report.error, report.output_hex) == (None, b"123456".hex())


KEEP = (
    "uint32_t ticket_keep(uint32_t a, uint32_t b) { static uint8_t k%s; uint8_t old = k; k = a; return old; }"
)
DRAW = "uint32_t ticket_draw(uint32_t a, uint32_t b) { static uint8_t next; return next++; }"


def test_a_model_does_not_vouch_for_a_register_that_nothing_clears(against):
    error = against("ticket", KEEP % "" + DRAW, "ticket.keep", "ticket.draw")
    assert error.startswith("ext_ticket.sv:12: the result depends on the power-up value of next_q, in ticket")
    assert "kept_q" not in error


def test_the_cases_may_read_a_register_before_they_write_it(against):
    assert against("ticket", KEEP % "", "ticket.keep") is None


def test_a_model_with_an_initial_value_is_told_which_register_lacks_it(against):
    error = against("ticket", KEEP % " = 5", "ticket.keep")
    assert "but model.c gives 0x00000005" in error
    assert "depends on the power-up value of kept_q" in error


@pytest.mark.parametrize(
    ("body", "headers", "unused"),
    [
        ("ADDER = 40;", [], ["mailbox"]),
        ("(void)ADDER; MAILBOX = 1;", [], []),
        ("", ["adder", "mailbox"], ["adder", "mailbox"]),
        ("ADDER = 1; dse_region_begin(); MAILBOX = 1; dse_region_end(); ADDER = 2;", ["adder"], ["adder"]),
    ],
)
def test_a_device_is_used_if_the_window_has_a_transfer_to_it(measure, body, headers, unused):
    report = measure(body, *headers)
    assert report.error is None
    flagged = " ".join(flag.message for flag in report.flags if flag.code == "extension-unused")
    assert [name for name in ("adder", "mailbox") if f"no use of {name}," in flagged] == unused


def test_a_cfu_runs_the_words_that_cfu_playground_writes(measure):
    """The check value of CRC-32 for `12345678`, and then the same through the intrinsic."""
    body = """uint32_t crc;
        __asm__ volatile(".insn r 0x0b, 1, 0, x0, %1, x0; .insn r 0x0b, 7, 0x7f, %0, %2, x0"
                         : "=r"(crc) : "r"(0x34333231), "r"(0x38373635));
        crc_op(~0u, 0, 0, 0); crc_op(0x34333231, 0, 1, 0);
        printf("%08x %08x", (unsigned)~crc, (unsigned)~crc_op(0x38373635, 0, 1, 0));"""
    report = measure(body, "crc")
    assert (report.error, report.output_hex) == (
        None,
        (b"%08x %08x" % ((zlib.crc32(b"12345678"),) * 2)).hex(),
    )


@pytest.mark.parametrize(
    ("word", "cycles"),
    [
        # The command, then the response; and 32 bits at 8 a cycle between them.
        ("0x0b, 0, 0", [2, 2]),
        ("0x0b, 1, 0", [6, 6]),
        # The start, 32 bits at the manifest's 8 a cycle, and the result. The second waits out PCPI's rest.
        ("0x7b, 0, 0", [6, 9]),
    ],
)
def test_an_adapter_adds_no_cycle_to_an_instruction(measure, word, cycles):
    def stalled(count):
        report = measure('__asm__ volatile("' + f".insn r {word}, x0, x0, x0;" * count + '");')
        return report.breakdowns["cycles_by_cause"]["extension"] + count

    assert [stalled(1), stalled(2) - stalled(1)] == cycles


def test_compiled_multiplications_reach_a_pcpi_unit(measure):
    """The unit has no divider, so the library divides."""
    body = """volatile int32_t a = -123456789, b = 987654321; int64_t product = (int64_t)a * b;
        printf("%08x%08x %d", (unsigned)(product >> 32), (unsigned)product, (int)(b / a));"""
    report = measure(body)
    assert (report.error, report.output_hex) == (None, (b"%016x -8" % (-123456789 * 987654321 % 2**64)).hex())
    assert report.breakdowns["instructions_by_class"]["multiplier"] >= 2


def test_a_pcpi_unit_that_gives_no_result_leaves_rd_as_it_was(measure):
    body = """for (int write = 0; write < 2; write++) {
        uint32_t kept = 'k';
        __asm__ volatile(".insn r 0x7b, 1, 0, %0, %1, %2" : "+r"(kept) : "r"('w'), "r"(write));
        putchar(kept); }"""
    assert measure(body).output_hex == b"kw".hex()
