"""A lab's own Liberty files."""

import gzip
import json

import pytest
from typer.testing import CliRunner

from ibex_dse.catalog.catalog import load_catalog
from ibex_dse.catalog.technologies import load_technologies
from ibex_dse.catalog.technologies.add import Addition, add
from ibex_dse.cli.tech import app
from ibex_dse.domain.errors import InputError
from ibex_dse.domain.study_file import validate_study
from ibex_dse.planning.expand import expand
from tests.support.libraries import OSU_LEF, OSU_LIBERTY, split_in_two, without_cells, without_groups

OSU = OSU_LIBERTY.read_text()


def test_roles_come_from_functions_and_not_from_names(home, saved):
    disguised = OSU.replace("NAND2X1", "T").replace("NOR2X1", "NAND2X1").replace("(T)", "(ZORRO)")
    technology = add(home, "lab", Addition(liberty=(saved(disguised),), lef=(OSU_LEF,))).technology
    cells = technology.library.cells
    assert (cells["nand2"], cells["latch"], cells["buffer"]) == ("ZORRO", "LATCH", "BUFX4")
    assert (technology.voltage_v, technology.clock_mhz, technology.no_energy) == (1.8, 50, None)


@pytest.mark.parametrize(
    ("file", "roles"),
    [
        ("nangate45/nangate45_typ.lib.gz", ("NAND2_X1", "CLKGATE_X1", "LOGIC0_X1", "LOGIC1_X1")),
        ("sky130hd/sky130_fd_sc_hd__tt_025C_1v80.lib.gz", ("nand2_1", "dlclkp_1", "conb_1", "conb_1")),
        ("ihp-sg13g2/sg13g2_stdcell_typ_1p20V_25C.lib", ("nand2_1", "lgcp_1", "tielo", "tiehi")),
    ],
)
def test_roles_in_the_open_libraries(home, shared, file, roles):
    cells = add(home, "lab", Addition(liberty=(shared / "pdk" / file,))).technology.library.cells
    for role, ending in zip(("nand2", "clock_gate", "tie_low", "tie_high"), roles, strict=True):
        assert cells[role].endswith(ending)


def test_several_files_gzip_and_a_power_corner_of_the_same_name(home, saved, tmp_path):
    first, second = split_in_two(tmp_path)
    packed = saved(gzip.compress(second.read_bytes().replace(b"\n", b"\r\n")), "slow/cells.lib")
    power = saved(OSU.replace("voltage : 1.8", "voltage : 1.98"), "fast/cells.lib")
    technology = add(home, "lab", Addition(liberty=(first, packed), power_liberty=(power,))).technology
    kept = [
        (home.store / each.path).read_bytes()
        for each in technology.library.liberty + technology.power_liberty
    ]
    assert kept == [path.read_bytes() for path in (first, packed, power)]
    assert technology.voltage_v == 1.98


def test_a_library_without_power_tables_gives_area_and_says_why_no_energy(home, saved):
    added = add(home, "lab", Addition(liberty=(saved(without_groups(OSU, r"\binternal_power")),)))
    assert any("no energy" in note for note in added.notes)
    study = validate_study({"sweep": [{"algorithm": "ascon-128", "technology": "lab"}]})
    (point,) = expand(load_catalog(home), study).points
    assert point.measure == ("cycles", "area")
    assert point.unmeasured["energy"] == "cells.lib has no internal_power tables"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (OSU[: len(OSU) // 2], r"cells.lib, line \d+: "),
        (gzip.compress(OSU.encode())[:9000], r"cells.lib, line \d+: the gzip data is truncated"),
        (gzip.compress(b" \n" * 2**20), r"cells.lib, line \d+: .*larger than the limit of 1 MiB"),
        (OSU * 5, "larger than the limit of 1 MiB"),
        (OSU_LEF.read_text(), r"cells.lib, line \d+: "),
        (b"\x89PNG\r\n\x1a\n\0\0", r"cells.lib, line \d+: not a Liberty file"),
        ("", "cells.lib"),
        (without_cells(OSU, "NAND2X1"), "no usable two-input NAND"),
        (without_cells(OSU, "DFFSR"), "no usable flip-flop with an asynchronous reset"),
        (without_cells(OSU, "LATCH"), "no usable clock-gate cell, nor a latch"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 80 else "",
)
def test_a_bad_file_is_refused_and_nothing_is_left(home, saved, stored, content, cause):
    with pytest.raises(InputError, match=cause):
        add(home.model_copy(update={"library_max_mb": 1}), "lab", Addition(liberty=(saved(content),)))
    assert stored() == []


def test_other_refusals(home, saved, stored, tmp_path):
    def refused(cause, name="lab", **changes):
        with pytest.raises(InputError, match=cause):
            add(home, name, Addition(**{"liberty": (OSU_LIBERTY,)} | changes))

    refused("cannot be read", liberty=(tmp_path / "absent.lib",))
    refused("one corner at a time", liberty=(OSU_LIBERTY, OSU_LIBERTY))
    refused("lacks 1 of the cells .*: XOR2X1", power_liberty=(saved(without_cells(OSU, "XOR2X1")),))
    refused("not a LEF file", lef=(OSU_LIBERTY,))
    refused("NOR2X1 cannot be the nand2", cells={"nand2": "NOR2X1"})
    refused("Did you mean buffer", cells={"bufer": "BUFX2"})
    refused("cannot name a technology", name="../lab")
    refused("ibex-dse's own", name="Nangate45")
    assert stored() == []


def test_replacing_needs_to_be_asked_for_and_a_failed_one_keeps_the_old(home, saved):
    first = add(home, "lab", Addition(liberty=(OSU_LIBERTY,))).technology
    with pytest.raises(InputError, match="exists already"):
        add(home, "lab", Addition(liberty=(OSU_LIBERTY,)))
    with pytest.raises(InputError, match="line"):
        add(home, "lab", Addition(liberty=(saved(OSU[:5000]),)), replace=True)
    assert load_technologies(home)["lab"] == first
    assert (
        add(home, "lab", Addition(liberty=(OSU_LIBERTY,), clock_mhz=7), replace=True).technology.clock_mhz
        == 7
    )


def test_a_damaged_manifest_takes_no_other_technology_with_it(home):
    add(home, "lab", Addition(liberty=(OSU_LIBERTY,)))
    (home.store / "technologies" / "lab" / "technology.toml").write_text("title = ")
    assert {"lab", "osu018"} & set(load_technologies(home)) == {"osu018"}


def test_the_command_line(home, tmp_path):
    def tech(*words):
        done = CliRunner().invoke(app, words, env={"IBEX_DSE_HOME": str(home.home), "COLUMNS": "200"})
        assert done.exit_code == 0, done.exception
        return done.stdout

    files = map(str, split_in_two(tmp_path))
    said = tech("add", "lab", "--liberty", *files, "--node-nm", "180", "--cell", "buffer=BUFX2")
    assert "One gate equivalent is NAND2X1, 24 µm²" in said
    assert "No area is given for LATCH" in said
    assert "BUFX2" in tech("show", "lab")
    assert "ibex-dse tech install sky130hd" in tech("list")
    assert json.loads(tech("list", "--json"))[-1]["memory_energy"]["extrapolated"]
    tech("remove", "lab")
    assert "lab" not in tech("list")
