"""What is judged at upload and at planning, with no tool."""

import re
import tomllib

import pytest
from typer.testing import CliRunner

from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.catalog.uploads import local
from ibex_dse.catalog.uploads.templates import from_built_in
from ibex_dse.cli import new
from ibex_dse.domain.errors import InputError
from ibex_dse.flow.toolchain import kinds
from ibex_dse.planning.cores import make_core, why_unbuildable
from ibex_dse.planning.plan.point import plan
from tests.support.own_extension import template, upload
from tests.support.rtl import one_point

MODULE = 'module = "ext_mine"'
BUS = 'module = "{0}"\nsources = ["a.sv"]\nseam = "bus"\nbase = {1}\nsize = 0x100\n'


def device(module, base):
    return {"extension.toml": BUS.format(module, base).encode(), "a.sv": b""}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (MODULE, "module = ext_mine", "line 4"),
        (MODULE, "", "module: a value is required"),
        (MODULE, 'modul = "ext_mine"', "module"),
        (MODULE, 'module = "a; b"', "module: 'a; b' cannot be used"),
        (MODULE, f'{MODULE}\nmarch = "zbb"', "march: only a built-in extension"),
        (MODULE, f'{MODULE}\nblocks = {{ u = "a\\nb" }}', "must be one word"),
        (MODULE, f'{MODULE}\nseam = "wide"', "needs `registers`"),
        (MODULE, MODULE + '\nrequires = [{parameter="Rv32", values=[1], reason=""}]', "Rv32"),
        ('["ext_mine.sv"]', '["/etc/passwd"]', "/etc/passwd is not among the uploaded files"),
        ('["ext_mine.sv"]', '["../ext_mine.sv"]', "is not among the uploaded files"),
        ('["ext_mine.sv"]', '["model.c"]', "model.c is not a .sv"),
        ("default = 1", "default = 9", "the default of cycles is a whole number from 1 to 4"),
        ("default = 1", 'default = "a)"\nchoices = ["a)"]', "'a)' must be one word"),
        ("match = 0x0000005b", "match = 0x00000033", "Ibex's own OP"),
        ("match = 0x0000005b", "match = 0x00000059", "compressed"),
        ("match = 0x0000005b", "match = 0x0200702b", "clashes with ascon.sigma.lo of xascon"),
        ('"mine.clear"', '"ascon_p"', "the mnemonic ascon_p is taken by ascon.p"),
        ("mask = 0xfe00707f", "mask = 0x0000707f", "must fill 32 bits"),
    ],
)
def test_a_bad_manifest_is_refused_with_its_cause(old, new, cause):
    with pytest.raises(InputError, match=rf"extension\.toml: .*{re.escape(cause)}"):
        local.describe_files(template("mine", (old, new)), "mine")


@pytest.mark.parametrize(
    ("base", "owner"), [(0x40000, "ascon-coproc"), (0x180000, "RAM"), (0x30000, "timer")]
)
def test_a_bus_window_overlaps_nothing(base, owner):
    with pytest.raises(InputError, match=f"overlaps.* {owner}"):
        local.describe_files(device("one", base), "one")


def test_uploads_that_clash_are_only_kept_off_one_core(home):
    for name in ("first", "second"):
        upload(home, template(name))
        upload(home, device(f"{name}_device", 0x50000), f"{name}-device")
    upload(home, device("first_device", 0x60000), "twin-device")
    catalog = load_catalog(home)

    def why(*names):
        return why_unbuildable(catalog, make_core(catalog, "small", names))

    assert why("first", "first-device", "xascon") is None
    assert "first.clear clashes with second.clear of second" in why("first", "second")
    assert "overlaps second-device" in why("first-device", "second-device")
    assert why("first-device", "twin-device") is None


def test_the_wide_seam_brings_its_own_requirements(home):
    upload(home, template("wide", ("sources =", 'seam = "wide"\nregisters = [20]\nsources =')))
    catalog = load_catalog(home)
    for setting, cause in [({"RegFile": "fpga"}, "RegFile = ff"), ({"RV32E": True}, "x20")]:
        assert cause in why_unbuildable(catalog, make_core(catalog, "small", ["wide"], setting))


def test_only_a_core_with_an_upload_waits_for_the_checks(home):
    upload(home, template())

    def steps(**sweep):
        point = one_point(home, algorithm="ascon-128", measure=["cycles", "area"], **sweep)
        return plan(load_catalog(home), point, {kind: {} for kind in kinds()})

    own = steps(extensions=[["mine"]])
    assert "lint" in own["verilate"].needs
    assert "lint" in own["synthesise"].needs
    assert "operands" in own["simulate"].needs
    assert "lint" in steps(extensions=[["mine"]], technology="xc7")["fpga"].needs
    assert not {"lint", "operands"} & steps(extensions=[["zbkb"]]).keys()


@pytest.mark.parametrize("kind", ["extension", "firmware"])
def test_new_writes_an_upload_and_overwrites_nothing(home, tmp_path, kind):
    folder = tmp_path / f"New {kind}"
    assert CliRunner().invoke(new.app, [kind, str(folder)]).exit_code == 0
    added = local.add_paths(home, [folder])
    assert (added.kind, added.name) == (kind, f"new-{kind}")
    assert "is there already" in str(CliRunner().invoke(new.app, [kind, str(folder)]).exception)


def test_a_copy_of_built_in_firmware_claims_its_algorithm(catalog):
    files = from_built_in("ascon-128/zbkb", "copy")
    copy = local.describe_files(files, "copy").implementation
    original = catalog.algorithms["ascon-128"].implementations["zbkb"]
    assert tomllib.loads(files["implementation.toml"].decode())["algorithm"] == "ascon-128"
    assert len(copy.sources) == len(original.sources)
    assert copy.extensions == original.extensions
    assert (copy.defines, copy.flags) == (original.defines, original.flags)
