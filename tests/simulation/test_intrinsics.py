import struct

import pytest

from ibex_dse.domain.errors import StepError
from ibex_dse.flow.simulation.program import read_program
from tests.support import rtl

pytestmark = pytest.mark.slow


def words(settings, catalog, tmp_path, name, text):
    source = f"#include <ext/{name}.h>\n.globl _start\n_start:\n{text}\n"
    elf = rtl.assemble(settings, source, tmp_path / "a.elf", "rv32i", [catalog.extensions[name].use({})])
    ((_, code),) = read_program(elf).image
    return [word for (word,) in struct.iter_unpack("<I", code)]


def test_macros_encode_as_the_assembler_does(settings, catalog, tmp_path):
    text = """ascon.sigma.lo a0, s11, x7, 4;  .insn r 0x2B, 7, 4, a0, s11, x7
              ascon.sigma.hi t6, fp, zero, 1 + 1; .insn r 0x2B, 7, 0x22, t6, fp, zero"""
    first, first_expected, second, second_expected = words(settings, catalog, tmp_path, "xascon", text)
    assert (first, second) == (first_expected, second_expected)
    assert words(settings, catalog, tmp_path, "xasconp", "ascon.p 0xDF0") == [0xDF00300B]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ascon.sigma.lo a0, a1, a2, 5", "lane must be 0 to 4"),
        ("ascon.sigma.lo a0, 7, a2, 0", "rs1 must be a register"),
    ],
)
def test_a_bad_operand_is_named(settings, catalog, tmp_path, line, message):
    with pytest.raises(StepError, match=message):
        words(settings, catalog, tmp_path, "xascon", line)


def test_c_intrinsics_run_at_every_level(measure):
    source = """
        #include <ext/xascon.h>
        #include <ext/zbkb.h>
        volatile uint64_t lane = 0x0123456789abcdef;
        int subject(void) {
          const uint64_t x = lane, sigma = x ^ (x >> 19 | x << 45) ^ (x >> 28 | x << 36);
          if (ascon_sigma_lo(x, x >> 32, 0) != (uint32_t)sigma) return 1;
          if (ascon_sigma_hi(x, x >> 32, 0) != sigma >> 32) return 2;
          return pack(rori(rev8(x), 8), andn(x, rori(x, 4))) != 0x4121cdab;
        }"""
    points = measure(
        source,
        name="subject.c",
        needs=("zbkb", "xascon"),
        extensions="zbkb,xascon",
        optimisation=["O0", "O2"],
    )
    for point in points:
        assert point.report.status == "done", point.report.error
        assert point.report.breakdowns["instructions_by_class"]["xascon"] == 2


def test_a_wide_intrinsic_binds_its_registers(measure):
    """One round on a zero state with constant 0: the S-box maps 0 to 4, and lane 2 of all ones stays so."""
    source = """
        #include <ext/xasconp.h>
        int subject(void) {
          uint32_t state[10] = {0};
          ascon_p(state, 0);
          for (int i = 0; i < 10; i++) if (state[i] != (i / 2 == 2 ? ~0u : 0)) return 1 + i;
          return XASCONP_ROUNDS_PER_CYCLE != 1;
        }"""
    report = measure(source, name="subject.c", needs=("xasconp",), extensions="xasconp").report
    assert report.status == "done", report.error
