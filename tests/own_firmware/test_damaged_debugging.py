"""A prebuilt program's debugging information is optional, and so may be damaged."""

import random

import pytest
from elftools.elf.elffile import ELFFile

from ibex_dse.flow.building.void_main import has_void_main
from ibex_dse.flow.simulation.misnamed_files import true_files
from tests.support.uploads import prebuilt

pytestmark = pytest.mark.slow


def test_it_is_read_as_far_as_it_can_be(tmp_path):
    (tmp_path / "first.h").write_text("int first(void) { return 1; }")
    elf = prebuilt(tmp_path, '#include "first.h"\nvoid main(void) {}', "-g")
    addresses = range(0x100000, 0x101000, 2)
    whole, rng = elf.read_bytes(), random.Random(1)
    with elf.open("rb") as stream:
        sections = [
            ELFFile(stream).get_section_by_name(f".debug_{name}") for name in ("info", "abbrev", "line")
        ]
    answers = set()
    for _ in range(200):
        damaged, section = bytearray(whole), rng.choice(sections)
        damaged[section["sh_offset"] + rng.randrange(64)] = rng.randrange(256)
        elf.write_bytes(damaged)
        answers.add((has_void_main(elf), bool(true_files(elf, addresses))))
    assert {(True, True), (False, False)} <= answers
