"""RISC-V's own tests of every part of Zkn: our signatures equal those of QEMU."""

import subprocess

import pytest

from hw.tests.cores import SCALAR, core, three_stage_seams
from hw.tests.program import FRAME
from ibex_dse.flow.rtl.upstream import ROOT

pytestmark = pytest.mark.slow

SUITE = ROOT / "vendor/riscv-arch-tests/riscv-test-suite"
FROM_ZBB = ("andn", "orn", "xnor", "rol", "ror", "rori", "rev8_32")
ZBKB_ALONE = ("pack", "packh", "brev8_32", "zip", "unzip")
AES = ("aes32esi", "aes32esmi", "aes32dsi", "aes32dsmi")
SHA2 = (
    *(f"sha256{name}" for name in ("sig0", "sig1", "sum0", "sum1")),
    *(f"sha512{name}" for name in ("sig0h", "sig0l", "sig1h", "sig1l", "sum0r", "sum1r")),
)
ZKN = ("zbkb", "zbkc", "zbkx", "zkne", "zknd", "zknh")
TESTS = [
    *(f"B/src/{name}-01.S" for name in (*FROM_ZBB, "clmul", "clmulh")),
    *(f"K/src/{name}-01.S" for name in (*ZBKB_ALONE, *AES, *SHA2, "xperm4", "xperm8")),
    *(f"K/src/{name}-rwp1.S" for name in (*AES, *SHA2)),
    *(f"K/src/{name}-rwp2.S" for name in SHA2),
]


@pytest.mark.parametrize("name", TESTS)
def test_signature_equals_qemus(assemble, signature_of, name):
    flags = ["-DTEST_CASE_1=True", f"-I{FRAME.parent}", f"-I{SUITE / 'env'}", "-Wl,-e,rvtest_entry_point"]
    source = SUITE / "rv32i_m" / name
    march = "_".join(["rv32i_zicsr", *ZKN])
    qemu = ["qemu-riscv32", "-cpu", ",".join(["rv32", *(f"{name}=true" for name in ZKN)])]
    expected = subprocess.run(
        [*qemu, assemble(source, march, *flags, "-DQEMU")], capture_output=True, check=True, timeout=300
    ).stdout
    assert len({expected[i : i + 4] for i in range(0, len(expected), 4)}) > 16

    elf = assemble(source, march, *flags)
    for preset in ("small", "maxperf"):
        assert signature_of(core(preset, SCALAR), elf) == expected
    if "clmul" in name:
        assert signature_of(three_stage_seams(), elf) == expected
