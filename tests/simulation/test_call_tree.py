"""The call tree and the inclusive cycles, on firmware whose calls are known by construction."""

import pytest

from ibex_dse.domain.call_tree import with_paths
from ibex_dse.flow.simulation.call_tree import MAX_NODES
from tests.support.assembly import function

pytestmark = pytest.mark.slow

SAVE, RESTORE = "addi sp, sp, -16; sw ra, 0(sp)", "lw ra, 0(sp); addi sp, sp, 16"


def calling(body, name="subject"):
    return function(f"{SAVE}\n{body}\n{RESTORE}", name=name)


def calls(report):
    """The calls along each path, once the tree is known to add up."""
    assert report.error is None
    nodes = dict(with_paths(report.call_tree))
    assert sum(node.own_cycles for node in nodes.values()) == report.metrics["cycles"]
    for path, node in nodes.items():
        assert node.cycles == sum(n.own_cycles for each, n in nodes.items() if each[: len(path)] == path)
    return {"/".join(path): node.calls for path, node in nodes.items()}


def test_calls_and_tail_calls(measure):
    source = (
        calling("jal outer; jal leaf; jal outer")
        + function("nop", name="outer", ending="j middle")
        + function("nop", name="middle", ending="j leaf")
        + function("nop", name="leaf", ending="ret")
    )
    report = measure(source).report
    assert calls(report) == {
        "subject": 1, "subject/outer": 2, "subject/outer/middle": 2, "subject/outer/middle/leaf": 2,
        "subject/leaf": 1,
    }  # fmt: skip
    # Each is a nop and a jump, which takes two cycles.
    inclusive = {"subject": report.metrics["cycles"], "outer": 2 * 9, "middle": 2 * 6, "leaf": 3 * 3}
    assert report.breakdowns["inclusive_cycles_by_function"] == inclusive


def test_recursion_counts_each_cycle_once(measure):
    source = (
        calling("li a1, 500; jal down; li a1, 500; jal ping")
        + calling("addi a1, a1, -1; beqz a1, 1f; jal down; 1:", name="down")
        + calling("addi a1, a1, -1; beqz a1, 1f; jal pong; 1:", name="ping")
        + calling("jal ping", name="pong")
    )
    report = measure(source).report
    paths = calls(report)
    assert (paths["subject/down"], paths["subject/ping/pong/ping"]) == (500, 1)
    assert len(paths) < 60 and list(paths)[-2].endswith("/(deeper calls)")
    own, inclusive = (report.breakdowns[f"{kind}cycles_by_function"] for kind in ("", "inclusive_"))
    assert (inclusive["down"], inclusive["ping"]) == (own["down"], own["ping"] + own["pong"])
    assert report.breakdowns["calls_by_function"] == {"subject": 1, "down": 500, "ping": 500, "pong": 499}


def test_a_large_tree_keeps_its_costliest_paths(measure):
    leaves = [function("nop;" * (1 + index // 299), name=f"leaf{index}") for index in range(300)]
    paths = calls(
        measure(calling(";".join(f"jal leaf{index}" for index in range(300))) + "".join(leaves)).report
    )
    assert len(paths) == MAX_NODES + 1
    assert (paths["subject/leaf299"], paths["subject/(other calls)"]) == (1, 300 - (MAX_NODES - 1))


def test_a_label_is_a_function_only_if_it_acts_as_one(measure):
    source = f"""
        .globl subject
    subject:
        {SAVE}; li a1, 3; j test
    again:
        jal helper; addi a1, a1, -1
    test:
        bnez a1, again
        la t1, by_pointer; jalr t1
        beqz a1, done; ret
    done:
        {RESTORE}; li a0, 0; ret
    helper:
        li a2, 2
    spin:
        addi a2, a2, -1; bnez a2, spin; ret
        .balign 16
    by_pointer:
        ret"""
    report = measure(source).report
    assert calls(report) == {"subject": 1, "subject/helper": 3, "subject/by_pointer": 1}
    for name in ("cycles_by_function", "memory_bytes_by_symbol"):
        functions = {part for part in report.breakdowns[name] if not part.startswith("(")}
        assert functions == {"subject", "helper", "by_pointer"}


def test_a_region_may_open_in_mid_function_and_in_a_phase(measure):
    source = (
        calling("jal leaf; jal opens; nop; jal leaf; dse_region_end(); DSE_PHASE(late); jal leaf")
        + function("DSE_PHASE(early); nop; dse_region_begin(); nop", name="opens", ending="ret")
        + function("nop", name="leaf", ending="ret")
    )
    report = measure(source, operation={"region": "subject"}).report
    assert calls(report) == {"subject": 0, "subject/opens": 0, "subject/leaf": 1}
    assert report.breakdowns["cycles_by_phase"] == {"early": 3, "(no phase)": 6}
    assert report.breakdowns["calls_by_phase"]["early"] == 1


def test_millicode_and_a_longjmp(measure):
    source = """
        #include <setjmp.h>
        static jmp_buf back;
        __attribute__((noipa)) void leave(void) { longjmp(back, 1); }
        __attribute__((noipa)) int deep(void) { leave(); return 1; }
        __attribute__((noipa)) void leaf(void) {}
        __attribute__((naked)) void saves(void) {
          __asm__("jal t0, __riscv_save_4; jal leaf; j __riscv_restore_4");
        }
        int subject(void) { if (!setjmp(back)) deep(); saves(); leaf(); return 0; }"""
    paths = calls(measure(source, name="subject.c").report)
    assert paths["subject/deep/leave/longjmp"] == paths["subject/saves/leaf"] == paths["subject/leaf"] == 1
    millicode = {path.split("/")[2][:12] for path in paths if "__riscv" in path}
    assert millicode == {"__riscv_save", "__riscv_rest"}


def test_an_interrupt_is_no_part_of_the_function_that_it_stops(measure):
    source = (
        calling("""
            la t0, vectors; csrw mtvec, t0
            li t0, DSE_TIMER; lw t1, 0(t0); addi t1, t1, 60; sw zero, 12(t0); sw t1, 8(t0)
            li t0, 0x80; csrw mie, t0; csrsi mstatus, 8
            jal busy""")
        + function("li a1, 50; 1: addi a1, a1, -1; bnez a1, 1b", name="busy")
        + function("csrw mie, zero", name="handler", ending="mret")
        + ".balign 256\nvectors: .rept 8; j handler; .endr"
    )
    report = measure(source).report
    paths = calls(report)
    assert paths["subject/busy"] == paths["(interrupts)"] == paths["(interrupts)/vectors/handler"] == 1
    inclusive = report.breakdowns["inclusive_cycles_by_function"]
    assert inclusive["subject"] + inclusive["(interrupts)"] == report.metrics["cycles"]
