import json
import random
from dataclasses import replace

import pytest

from ibex_dse.domain.inputs import Inputs
from ibex_dse.flow.models import qarma
from tests.support import rtl

# The vector for S-box 1 and r = 6 in Avanzi, The QARMA Block Cipher Family, ToSC 2017.
PUBLISHED = Inputs(
    key=bytes.fromhex("84be85ce9804e94bec2802d4e0a488e9"),
    tweak=bytes.fromhex("477d469dec0b8762"),
    message=bytes.fromhex("fb623599da6e8127"),
    rounds=6,
)
CIPHERTEXT = bytes.fromhex("a512dd1e4e3ec582")
IMPLEMENTATIONS = ["xqarma-full", "xqarma-blocks", "xqarma-blocks-kremer", "zbkx", "tuned", "reference"]
SOME_BLOCKS = {"xqarma-blocks.sbox": False, "xqarma-blocks.shuffle": False}


def seeded(count):
    rng = random.Random(64)
    corners = [Inputs(key=b * 16, tweak=b * 8, message=b * 8, rounds=7) for b in (b"\0", b"\xff")]
    return corners + [
        Inputs(key=rng.randbytes(16), tweak=rng.randbytes(8), message=rng.randbytes(8), rounds=5 + n % 3)
        for n in range(count)
    ]


def test_the_model_gives_the_published_vectors(shared):
    known = [
        v
        for v in json.loads((shared / "vectors/qarma64/qarma64.json").read_text())["vectors"]
        if v["sbox"] == 1
    ]
    assert [each["r"] for each in known] == [5, 6, 7]
    for each in known:
        inputs = replace(PUBLISHED, rounds=each["r"])
        assert qarma.encrypt("qarma-64", inputs).hex() == each["ciphertext"]
        sealed = replace(inputs, message=bytes.fromhex(each["ciphertext"]))
        assert qarma.decrypt("qarma-64", sealed) == PUBLISHED.message


@pytest.mark.slow
@pytest.mark.parametrize("name", IMPLEMENTATIONS)
def test_each_implementation_gives_the_vector_and_agrees_with_the_model(settings, catalog, name):
    point = {"algorithm": "qarma-64", "implementation": name, "extensions": list(catalog.extensions)}
    rtl.check_calls(settings, [(PUBLISHED, CIPHERTEXT), *seeded(12)], **point)
    opened = (replace(PUBLISHED, message=CIPHERTEXT), PUBLISHED.message)
    rtl.check_calls(settings, [opened, *seeded(12)], operation="decrypt", alignment=3, **point)


@pytest.mark.slow
@pytest.mark.parametrize("name", IMPLEMENTATIONS[:3])
@pytest.mark.parametrize("waits", [0, 2])
def test_three_stages_with_only_some_of_the_blocks(settings, name, waits):
    core = {
        "core": "maxperf",
        "extensions": ["xqarma-full", "xqarma-blocks"],
        "set": SOME_BLOCKS | {"WaitStates": waits},
    }
    rtl.check_calls(
        settings, seeded(6), algorithm="qarma-64", implementation=name, operation="encrypt-decrypt", **core
    )


@pytest.mark.slow
def test_a_block_that_is_switched_off_is_illegal(settings, catalog, tmp_path):
    core = rtl.simulator(settings, "maxperf", ["xqarma-full", "xqarma-blocks"], **SOME_BLOCKS)
    source = (
        "#include <ext/xqarma-blocks.h>\n.globl _start\n_start: qarma.mix a0, a1, a2\nqarma.sbox a0, a1\n"
    )
    elf = rtl.assemble(
        settings, source, tmp_path / "a.elf", extensions=[catalog.extensions["xqarma-blocks"].use({})]
    )
    problem = rtl.run_elf(settings, core, elf, check=False).problem
    assert "illegal instruction" in problem.lower()
    assert "100084" in problem


@pytest.mark.slow
def test_the_whole_cipher_takes_ten_single_cycle_instructions(evaluate, catalog):
    (point,) = evaluate(algorithm="qarma-64", extensions=list(catalog.extensions), measure="cycles")
    assert point.report.breakdowns["instructions_by_class"]["xqarma-full"] == 10
    assert "extension" not in point.report.breakdowns["cycles_by_cause"]
