"""Every setting of three units' parameters, on the modules alone: a core for each would cost a build."""

import random
import subprocess
from collections import defaultdict

import pytest

from hw.tests import isa
from ibex_dse import assets
from ibex_dse.domain.inputs import Inputs
from ibex_dse.flow.models import sha3

pytestmark = pytest.mark.slow

UNITS = ("zbkc", "xkeccak", "xlattice")
MODULI = {0: (3329, 2**16), 1: (8380417, 2**24)}


def zbkc_cases(rng, instructions):
    """Each is an instruction word, its operands, its result, and its cycles for a setting."""
    for _ in range(600):
        name, a, b = rng.choice(list(instructions)), isa.operand(rng), isa.operand(rng)
        yield instructions[name], a, b, isa.EXTENSIONS["zbkc"][name].compute(a, b, 0), lambda cycles: cycles


def xkeccak_cases(rng, instructions):
    state, cursor = bytearray(200), 0
    whole = ["clear", *["absorb"] * 26, "permute", *["squeeze"] * 51]
    mixed = rng.choices(["absorb", "squeeze", "seek", "permute", "clear"], [30, 50, 15, 2, 1], k=400)
    for name in (*whole, *mixed, "permute", *["squeeze"] * 50):
        a, b, result, turns = rng.getrandbits(32), rng.getrandbits(32), 0, 0
        if name == "clear":
            state, cursor = bytearray(200), 0
        elif name == "seek":
            cursor = a % 64
        elif name == "permute":
            state, cursor, turns = bytearray(sha3.permutation("", Inputs(message=bytes(state)))), 0, 25
        elif name == "squeeze":
            result, cursor = int.from_bytes(state[4 * cursor :][:4], "little"), (cursor + 1) % 64
        else:
            for place, byte in zip(
                range(cursor // 2 * 8, 200), (a | b << 32).to_bytes(8, "little"), strict=False
            ):
                state[place] ^= byte
            cursor, turns = (cursor + 2) % 64, 1
        yield (
            instructions[f"xkeccak.{name}"],
            a,
            b,
            result,
            lambda slices, turns=turns: turns * 64 // slices or 1,
        )


def xlattice_cases(rng, instructions):
    for _ in range(600):
        large = rng.getrandbits(1)
        q, radix = MODULI[large]

        def below(limit, q=q):
            return rng.choice([0, 1, q // 2, q - 1, limit - 1, *(rng.randrange(limit) for _ in range(4))])

        a, b, factor = below(q), below(q), below(radix)
        words = {name.partition(".")[2]: word | large << 25 for name, word in instructions.items()}
        product = b * factor * pow(radix, -1, q)
        yield words["mul"], b, factor, 0, lambda digits, large=large: 1 if digits == 3 else 2 + large
        for name, result in {"add": a + b, "plus": a + product, "sub": a - b, "minus": a - product}.items():
            yield words[name], a, b, result % q, lambda _: 1


@pytest.fixture(scope="module")
def ran(catalog, tmp_path_factory):
    """The cases by unit, and the cycles and results by unit and setting."""
    folder, rng, cases = tmp_path_factory.mktemp("bench"), random.Random(5), {}
    for name, make in zip(UNITS, (zbkc_cases, xkeccak_cases, xlattice_cases), strict=True):
        cases[name] = list(
            make(rng, {each.mnemonic: each.match for each in catalog.extensions[name].instructions})
        )
    lines = [f"{word:08x}{a:08x}{b:08x}\n" for each in cases.values() for word, a, b, *_ in each]
    (folder / "operands.hex").write_text("".join(lines))

    sources = ["hw/rtl/dse_ext_pkg.sv", "hw/rtl/prim/prim_clock_gating.sv"]
    sources += [source.path for name in UNITS for source in catalog.extensions[name].sources]
    sources += ["hw/tests/fixtures/settings_bench.sv", "hw/tests/fixtures/settings_bench.cpp"]
    options = ["--cc", "--exe", "--build", "-Wno-lint", "-Wno-UNOPTFLAT", f"-GCount={len(lines)}"]
    options += ["--top-module", "settings_bench", "--output-split", "0"]
    options += ["-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0"]
    subprocess.run(["verilator", *options, *map(assets.asset, sources)], cwd=folder, check=True)
    printed = subprocess.run(
        ["obj_dir/Vsettings_bench"], cwd=folder, check=True, capture_output=True, text=True
    )
    results = defaultdict(list)
    for _, name, setting, cycles, result in (
        line.split() for line in printed.stdout.splitlines() if line.startswith("result")
    ):
        results[name, int(setting)].append((int(cycles), int(result)))
    return cases, results


@pytest.mark.parametrize("name", UNITS)
def test_each_setting_gives_the_right_results_in_its_cycles(catalog, ran, name):
    cases, results = ran
    (parameter,) = catalog.extensions[name].parameters.values()
    for setting in parameter.choices:
        assert results[name, setting] == [(cycles(setting), result) for *_, result, cycles in cases[name]]
