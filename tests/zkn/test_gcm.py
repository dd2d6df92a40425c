"""AES-128-GCM on the RTL, against `cryptography`."""

from dataclasses import replace

import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from ibex_dse.flow.models import aes_gcm
from tests.support.aes_chacha import EXTENSIONS, flipped, implementations, seeded
from tests.support.gcm import nonce_for_counter
from tests.support.rtl import check_calls, one_point

pytestmark = pytest.mark.slow

GCM = "aes-128-gcm"
EVERY_IMPLEMENTATION = pytest.mark.parametrize("implementation", implementations("aes-gcm"))


def sealed(inputs):
    """The library takes nonces of 8 to 128 bytes. A short tag is the start of the whole one."""
    if not 8 <= len(inputs.nonce) <= 128:
        return aes_gcm.encrypt(GCM, inputs)
    whole = AESGCM(inputs.key).encrypt(inputs.nonce, inputs.message, inputs.ad)
    return whole[: len(inputs.message) + inputs.tag_bytes]


def check(settings, implementation, cases, **sweep):
    sweep = {"algorithm": GCM, "implementation": implementation, "extensions": EXTENSIONS} | sweep
    check_calls(settings, [(each, sealed(each)) for each in cases], operation="encrypt", **sweep)
    opened = [(replace(each, message=sealed(each)), each.message) for each in cases]
    check_calls(settings, opened, operation="decrypt", **sweep)


@EVERY_IMPLEMENTATION
def test_every_length_of_message_data_nonce_and_tag(settings, implementation):
    cases = [seeded(16, 12, 0, 0, 16), *(seeded(16, 12, n, 34 - n, 16) for n in range(35))]
    tags = (16, 15, 14, 13, 12, 8, 4)
    cases += [seeded(16, n, n % 19, 0, tags[n % 7]) for n in (*range(1, 34), 129)]
    wrapping = seeded(16, 16, 49, 0, 16)
    nonce = nonce_for_counter(wrapping.key, b"\x17" * 12 + b"\xff\xff\xff\xfe")
    check(settings, implementation, [*cases, replace(wrapping, nonce=nonce)])
    check(settings, implementation, [seeded(16, 12, 35, 17, 16), seeded(16, 19, 18, 3, 13)], alignment=1)


@EVERY_IMPLEMENTATION
def test_a_forgery_is_refused_before_anything_is_written(settings, implementation):
    inputs = seeded(16, 12, 18, 3, 16)
    genuine = replace(inputs, message=sealed(inputs))
    forged = [flipped(genuine, "message", index) for index in (0, *range(17, 34))]
    forged += [flipped(genuine, "ad", 2), flipped(genuine, "nonce", 11), flipped(genuine, "key", 15)]
    forged += [replace(genuine, message=genuine.message[:15])]
    sweep = {"algorithm": GCM, "implementation": implementation, "extensions": EXTENSIONS}
    calls = check_calls(settings, [(each, None) for each in forged], operation="decrypt", **sweep)
    assert {byte for call in calls for byte in call.output} == {0xA5}


@pytest.mark.parametrize("implementation", ["zbkb-zbkc-zkne", "zbkc-zkne-size"])
def test_the_counter_carries_past_a_byte(settings, implementation):
    """One implementation of each counter mode."""
    check(settings, implementation, [seeded(16, 12, n, 0, 16) for n in (4064, 4065, 4100)])


@pytest.mark.parametrize("implementation", ["zbkc-zkne", "zbkc-zkne-size", "zkne", "zkne-size"])
def test_no_ghash_depends_on_a_secret(evaluate, implementation):
    """One for each multiplication. With a nonce of 13 bytes the counter is a secret too."""
    sweep = {"algorithm": GCM, "implementation": implementation, "extensions": EXTENSIONS, "timing_check": 1}
    workload = {"message_bytes": 40, "ad_bytes": 5, "nonce_bytes": [12, 13]}
    for point in evaluate(**sweep, operation=["encrypt", "decrypt"], workload=workload, measure="cycles"):
        assert point.report.timing_evidence.verdict == "no-dependence-found"


@pytest.mark.parametrize("multiplier", ["slow", "none"])
def test_a_core_whose_multiplication_takes_varying_time_does_not_multiply(settings, multiplier):
    assert one_point(settings, algorithm=GCM, set={"RV32M": multiplier}).implementation == "portable"
    point = one_point(settings, algorithm=GCM, extensions="zkne", set={"RV32M": multiplier})
    assert point.implementation == "zkne-size"


def test_the_smallest_core_has_firmware(settings):
    check(settings, None, [seeded(16, 12, 35, 17, 16)], core="micro")
