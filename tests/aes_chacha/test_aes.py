"""AES, its key schedules, CBC and CTR on the RTL, against `cryptography`."""

from dataclasses import replace
from itertools import product

import pytest

from tests.support.aes_chacha import EXTENSIONS, implementations, seeded
from tests.support.rtl import check_calls

pytestmark = pytest.mark.slow

# Between them these have all the code that depends on the key's size; the rest wait for --exhaustive.
EVERY_KEY_SIZE = {"zkne-zknd", "ttable", "rv32i-size", "ooijen-opt0"}


@pytest.fixture
def check(settings, catalog, exhaustive):
    """Runs `cases(key_bytes)` through the `usual` operations, or through all with --exhaustive."""

    def run(mode, implementation, cases, usual, sizes=(128,), **sweep):
        for bits in (128, 192, 256) if exhaustive else sizes:
            algorithm = f"aes-{bits}{mode}"
            offered = catalog.algorithms[algorithm].implementations[implementation].operations
            operations = [each for each in offered if exhaustive or each in usual]
            assert operations
            for operation, alignment in product(operations, (0, 3)):
                point = {"algorithm": algorithm, "implementation": implementation, "operation": operation}
                check_calls(
                    settings, cases(bits // 8), **point, extensions=EXTENSIONS, alignment=alignment, **sweep
                )

    return run


def blocks(key_bytes):
    """Enough to read each entry of a T-table nine times on average."""
    return [replace(seeded(key_bytes), message=bytes([value]) * 16) for value in range(64)]


def chains(key_bytes):
    return [seeded(key_bytes, 16, size) for size in (0, 16, 32, 48)]


def streams(key_bytes):
    """Every length across two blocks, and a carry into each byte of the counter and out of the last."""
    cases = [seeded(key_bytes, 16, size) for size in range(35)]
    for ones in range(1, 17):
        inputs = seeded(key_bytes, 16, 49 + ones)
        counter = inputs.nonce[: 16 - ones] + b"\xff" * (ones - 1) + bytes([0xFE + ones % 2])
        cases.append(replace(inputs, nonce=counter))
    return cases


@pytest.mark.parametrize("implementation", implementations("aes"))
def test_block(check, implementation):
    check("", implementation, blocks, ("encrypt-keyed", "decrypt-keyed"))


@pytest.mark.parametrize("implementation", implementations("aes"))
def test_cbc(check, implementation):
    check("-cbc", implementation, chains, ("encrypt", "decrypt"))


@pytest.mark.parametrize("implementation", sorted(EVERY_KEY_SIZE))
def test_longer_keys(check, exhaustive, implementation):
    if exhaustive:
        pytest.skip("the other tests take every key size")
    check("-cbc", implementation, chains, ("encrypt",), sizes=(192,))
    check("-cbc", implementation, chains, ("decrypt",), sizes=(256,))


@pytest.mark.parametrize("implementation", implementations("aes-ctr"))
def test_ctr(check, implementation):
    check("-ctr", implementation, streams, ("encrypt",))


@pytest.mark.parametrize("implementation", ["zkne", "ttable", "ooijen-opt2"])
def test_ctr_caches_are_switched_one_by_one(settings, exhaustive, implementation):
    """Every choice is right across two refills, and each cache saves cycles by itself."""
    if implementation == "ttable" and not exhaustive:
        pytest.skip("with --exhaustive; it shares this code with zkne")
    long = replace(seeded(16, 16, 16 * 260), nonce=bytes(15) + b"\xfe")
    choices = [each for each in product((False, True), repeat=3) if exhaustive or sum(each) <= 1]
    cycles = {}
    for choice in choices:
        calls = check_calls(
            settings,
            [*streams(16), long],
            algorithm="aes-128-ctr",
            implementation=implementation,
            extensions=EXTENSIONS,
            operation="encrypt-keyed",
            options={f"cache_round_{round_}": on for round_, on in enumerate(choice)},
        )
        cycles[choice] = calls[-1].run.cycles
    none = cycles.pop((False, False, False))
    assert max(cycles.values()) < none


@pytest.mark.parametrize(("mode", "family"), [("-cbc", "aes"), ("-ctr", "aes-ctr")])
def test_other_cores_and_compiler_settings(evaluate, exhaustive, mode, family):
    sweep = {"algorithm": f"aes-128{mode}", "extensions": EXTENSIONS, "measure": "cycles"}
    if not exhaustive:
        assert evaluate(**sweep, core="micro", implementation="rv32i-size", operation="decrypt")
        return
    sweep |= {"implementation": "all", "operation": ["encrypt", "decrypt"] if family == "aes" else "encrypt"}
    points = evaluate(**sweep, core=["micro", "maxperf", "opentitan"], alignment=3)
    points += evaluate(**sweep, optimisation=["O0", "O1", "Os"], compressed=False)
    assert {each.report.implementation for each in points} == set(implementations(family))
