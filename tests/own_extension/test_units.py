"""Resets, power-up values and transfers. The uploads of units/ share one core, so that it is built once."""

from pathlib import Path

import pytest

from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.catalog.uploads.files import from_paths
from ibex_dse.domain.steps.operands import OperandsSpec
from ibex_dse.flow.local import run_steps
from ibex_dse.planning.cores import make_core
from ibex_dse.planning.plan import simulation
from ibex_dse.planning.plan.vetting import plan_lint
from tests.support.own_extension import template, upload

pytestmark = pytest.mark.slow

UNITS = Path(__file__).parent / "units"
PREAMBLE = """\
#include <stdint.h>
#include <stdio.h>
#include "dse.h"
#define ADDER (*(volatile uint32_t *)0x50000)
#define MAILBOX (*(volatile uint32_t *)0x50100)
"""


@pytest.fixture(scope="module")
def names(home):
    folders = sorted(UNITS.iterdir())
    return [upload(home, from_paths([folder]), folder.name).name for folder in folders]


@pytest.fixture
def measure(home, names, evaluate):
    """The report of a program whose `main` has this body."""

    def run(body, *headers, **sweep):
        includes = "".join(f"#include <ext/{name}.h>\n" for name in headers)
        upload(home, {"main.c": f"{PREAMBLE}{includes}int main(void) {{ {body} return 0; }}\n"}, "program")
        sweep = {"algorithm": "program", "extensions": [names], "measure": "cycles"} | sweep
        (evaluated,) = evaluate(check=False, settings=home, **sweep)
        return evaluated.report

    return run


@pytest.fixture
def against(home, names, builder):
    """The error of the `operands` step, for these instructions of a unit."""

    def compare(name, model, *mnemonics):
        source = upload(home, template("holder") | {"model.c": model}).files["model.c"]
        catalog = load_catalog(home)
        core, use = make_core(catalog, "small", names), catalog.extensions[name].use({})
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
    report = measure(body, "resets", measure="energy", clock_gating=True)
    assert (report.error, report.output_hex) == (None, "a0a1a2a3a4a5a6a7b0")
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
