"""Presets and extension manifests, against outside sources and against each other."""

import itertools
import json

import pytest
import yaml
from pydantic import ValidationError

from hw.tests.cores import core
from ibex_dse.domain.errors import StepError
from ibex_dse.domain.extension import Extension
from ibex_dse.flow.rtl import stage
from ibex_dse.flow.rtl.upstream import ROOT, apply_patches
from ibex_dse.planning.cores import make_core, why_unbuildable


@pytest.mark.parametrize("preset", ["small", "maxperf", "maxperf-pmp-bmfull", "opentitan"])
def test_presets_are_ibexs_own(preset):
    published = yaml.safe_load((ROOT / "ibex_configs.yaml").read_text())[preset]
    ours = {"OperandIsolation": "0"}
    assert core(preset).parameters == ours | {name: str(value) for name, value in published.items()}


def test_micro_is_small_with_16_registers_and_no_multiplier():
    assert core("micro").parameters == core("small").parameters | {
        "RV32E": "1",
        "RV32M": "ibex_pkg::RV32MNone",
    }


def test_standard_encodings_are_the_ratified_ones(catalog, shared):
    listed = json.loads((shared / "vectors/riscv/rv32-scalar-crypto.json").read_text())["instructions"]
    for name in ("zbkb", "zbkc", "zbkx", "zkne", "zknd", "zknh"):
        ours = {
            i.mnemonic: (i.match, i.mask, list(i.operands)) for i in catalog.extensions[name].instructions
        }
        assert ours == {
            i["name"]: (int(i["match"], 16), int(i["mask"], 16), i["operands"])
            for i in listed
            if i["extension"].lower() == name
        }


def test_no_two_instructions_clash(catalog):
    instructions = [each for extension in catalog.extensions.values() for each in extension.instructions]
    assert len(instructions) >= 19
    pairs = itertools.combinations(instructions, 2)
    assert [(a.mnemonic, b.mnemonic) for a, b in pairs if not (a.match ^ b.match) & a.mask & b.mask] == []


def test_our_own_instructions_keep_to_the_custom_opcodes(catalog):
    custom = [extension for extension in catalog.extensions.values() if not extension.march]
    assert {each.match & 0x7F for extension in custom for each in extension.instructions} == {0x0B, 0x2B}


@pytest.mark.parametrize(
    ("preset", "changes", "reason"),
    [
        ("micro", {}, "RV32E"),
        ("small", {"RegFile": "latch"}, "RegFile = ff"),
        ("small", {"RegFile": "fpga"}, "RegFile = ff"),
    ],
)
def test_ascon_p_is_refused_where_it_cannot_work(catalog, tmp_path, preset, changes, reason):
    assert reason in why_unbuildable(catalog, make_core(catalog, preset, ["xasconp"], changes))
    with pytest.raises(StepError, match=reason):
        stage(core(preset, ["xasconp"], changes), tmp_path)


def instruction(**changes):
    fields = {"mnemonic": "mix", "format": "rd, rs1, rs2", "match": 0x0B, "mask": 0xFE00707F}
    return {"instructions": [fields | changes]}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        (instruction(format="rd, rs1, lane"), "lane is not rd"),
        (instruction(match=0x8B), "bits outside mask"),
        (instruction(mask=0xFFF0707F), "rs2 overlaps"),
        (instruction(format="rd, rs1"), "0x1f00000"),
        ({"seam": "wide"}, "needs `registers`"),
        ({"seam": "wide", "registers": [5, 5]}, "twice"),
        ({"seam": "bus"}, "needs `base` and `size`"),
        ({"seam": "bus", "base": 0x40010, "size": 0x100}, "a multiple"),
        ({"module": "a; b"}, "write letters, digits"),
    ],
)
def test_a_wrong_manifest_is_refused_with_the_cause(fields, cause):
    with pytest.raises(ValidationError, match=cause):
        Extension.model_validate(
            {"name": "x", "title": "X", "help": "", "module": "x", "sources": []} | fields
        )


def test_a_patch_that_does_not_fit_is_an_error(tmp_path):
    (tmp_path / "a.sv").write_text("other\n")
    (tmp_path / "my.patch").write_text("--- a/a.sv\n+++ b/a.sv\n@@ -1 +1 @@\n-old\n+new\n")
    with pytest.raises(StepError, match=r"my\.patch does not fit"):
        apply_patches(tmp_path, [tmp_path / "my.patch"])
