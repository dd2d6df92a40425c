"""Manifests that name another project's interface. test_units.py runs such units."""

import re

import pytest
from typer.testing import CliRunner

from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.catalog.uploads import local
from ibex_dse.cli import new
from ibex_dse.domain.errors import InputError
from ibex_dse.planning.cores import make_core, why_unbuildable
from ibex_dse.planning.plan.builds import compile_spec
from tests.support.own_extension import upload
from tests.support.rtl import one_point

MULTIPLIES, DIVIDES = range(0x02000033, 0x02004033, 0x1000), range(0x02004033, 0x02008033, 0x1000)
ANDN = 0x40007033


def unit(name, interface, matches=(), more=""):
    manifest = f'interface = "{interface}"\nmodule = "{name}"\nsources = ["a.v"]\n{more}\n' + "".join(
        f'[[instructions]]\nmnemonic = "{name}.i{index}"\nformat = "rd, rs1, rs2"\n'
        f"match = {match}\nmask = 0xfe00707f\n"
        for index, match in enumerate(matches)
    )
    return {"extension.toml": manifest.encode(), "a.v": b""}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (unit("u", "rocc"), "'native', 'cfu' or 'pcpi'"),
        (unit("u", "pcpi"), "need `[[instructions]]`"),
        (unit("u", "pcpi", [0x40000033]), "u.i0 has an encoding of RV32I's sub"),
        (unit("u", "pcpi", [0x0A004013]), "u.i0 has an encoding of RV32I's xori"),
        (unit("u", "pcpi", [0x00007003]), "Ibex's own LOAD"),
        (unit("u", "native", MULTIPLIES), "Ibex's own OP"),
        (unit("u", "native", [0x5B], 'ports = { clk = "c" }'), "`ports` is only for"),
        (unit("u", "cfu", more='seam = "wide"\nregisters = [5]'), "goes on the instruction seam"),
        (unit("u", "cfu", more='ports = { pcpi_rd = "c" }'), "pcpi_rd is none of the signals clk, reset"),
        (unit("u", "cfu", more='ports = { clk = "a); b(" }'), "cannot be used"),
        (unit("u", "cfu", more='ports = { clk = "reset" }'), "two signals go to the same port"),
        (unit("u", "cfu", more='ports = { rsp_valid = "" }'), "cannot do without rsp_valid"),
    ],
)
def test_a_bad_manifest_is_refused_with_its_cause(files, cause):
    with pytest.raises(InputError, match=rf"extension\.toml: .*{re.escape(cause)}"):
        local.describe_files(files, "u")


@pytest.fixture(scope="module")
def uploaded(home):
    upload(home, unit("plain", "cfu"), "plain")
    for name, matches in {
        "times": MULTIPLIES,
        "over": DIVIDES,
        "low": MULTIPLIES[:1],
        "bits": [ANDN],
    }.items():
        upload(home, unit(name, "pcpi", matches), name)
    return load_catalog(home)


@pytest.mark.parametrize(
    ("names", "changes", "cause"),
    [
        (["plain", "xascon"], {}, None),
        (["plain", "xasconp"], {}, "plain.op clashes with ascon.p of xasconp"),
        (["times", "over"], {"RV32M": "none"}, None),
        (["times"], {}, "times needs RV32M = none: times.i0 has an encoding of Ibex's own multiplier"),
        (["times", "low"], {"RV32M": "none"}, "both match 0x02000033"),
        (["times"], {"RV32M": "none", "RV32B": "full"}, None),
        (["bits"], {}, None),
        (["bits"], {"RV32B": "balanced"}, "bits needs RV32B = none"),
        (["bits", "zbkb"], {}, "bits.i0 clashes with andn of zbkb"),
    ],
)
def test_an_encoding_that_is_taken_keeps_a_unit_off_that_core_alone(uploaded, names, changes, cause):
    why = why_unbuildable(uploaded, make_core(uploaded, "small", names, changes))
    assert why is None if cause is None else cause in why


@pytest.mark.parametrize(
    ("names", "march"),
    [
        (["times", "over"], "rv32imc_zicsr_zifencei"),
        (["times"], "rv32ic_zicsr_zifencei_zmmul"),
        (["over"], "rv32ic_zicsr_zifencei"),
        (["low", "over"], "rv32ic_zicsr_zifencei"),
    ],
)
def test_the_compiler_gets_as_much_of_m_as_the_units_have(home, uploaded, names, march):
    sweep = {"algorithm": "coremark", "compressed": True, "set": {"RV32M": "none"}}
    assert compile_spec(uploaded, one_point(home, extensions=[names], **sweep)).march == march


@pytest.mark.parametrize("interface", ["cfu", "pcpi"])
def test_new_starts_from_an_interface(home, tmp_path, interface):
    folder = tmp_path / f"new-{interface}"
    assert CliRunner().invoke(new.app, ["extension", str(folder), "--interface", interface]).exit_code == 0
    assert local.add_paths(home, [folder]).extension.interface == interface
