"""The host models against the standards' own examples, and the sizes that a study may ask for."""

import pytest

from ibex_dse.domain.errors import InputError
from ibex_dse.domain.inputs import Inputs
from ibex_dse.domain.study_file import validate_study
from ibex_dse.flow.models import aes, aes_ccm, chacha20_poly1305
from ibex_dse.planning.expand import expand


@pytest.mark.parametrize(
    ("key_bytes", "ciphertext"),
    [
        (16, "69c4e0d86a7b0430d8cdb78070b4c55a"),
        (24, "dda97ca4864cdfe06eaf70a0ec0d7191"),
        (32, "8ea2b7ca516745bfeafc49904b496089"),
    ],
)
def test_block_of_fips_197_appendix_c(key_bytes, ciphertext):
    key, plaintext = bytes(range(key_bytes)), bytes(range(0, 256, 0x11))
    assert aes.encrypt("", Inputs(key=key, message=plaintext)).hex() == ciphertext
    assert aes.decrypt("", Inputs(key=key, message=bytes.fromhex(ciphertext))) == plaintext


@pytest.mark.parametrize(
    ("key", "words", "last"),
    [
        ("2b7e151628aed2a6abf7158809cf4f3c", 44, "b6630ca6"),
        ("8e73b0f7da0e6452c810f32b809079e562f8ead2522c6b7b", 52, "01002202"),
        ("603deb1015ca71be2b73aef0857d77811f352c073b6108d72d9810a30914dff4", 60, "706c631e"),
    ],
)
def test_key_schedule_of_fips_197_appendix_a(key, words, last):
    schedule = aes.key_schedule("", Inputs(key=bytes.fromhex(key)))
    assert (len(schedule), schedule[-4:].hex()) == (4 * words, last)


def test_equivalent_inverse_key_schedule_of_fips_197_appendix_c():
    inputs = Inputs(key=bytes(range(16)))
    forward, inverse = aes.key_schedule("", inputs), aes.decrypt_key_schedule("", inputs)
    assert inverse[144:160].hex() == "13aa29be9c8faff6f770f58000f7bf03"
    assert (inverse[:16], inverse[160:]) == (forward[:16], forward[160:])


def test_ccm_example_1_of_sp_800_38c():
    given = {"key": bytes(range(0x40, 0x50)), "nonce": bytes(range(0x10, 0x17)), "ad": bytes(range(8))}
    sealed = aes_ccm.encrypt("", Inputs(**given, message=bytes(range(0x20, 0x24)), tag_bytes=4))
    assert sealed.hex() == "7162015b4dac255d"
    assert aes_ccm.decrypt("", Inputs(**given, message=sealed, tag_bytes=4)) == bytes(range(0x20, 0x24))
    assert aes_ccm.decrypt("", Inputs(**given, message=sealed[::-1], tag_bytes=4)) is None


def test_chacha20_poly1305_example_of_rfc_8439():
    given = {
        "key": bytes(range(0x80, 0xA0)),
        "nonce": bytes.fromhex("070000004041424344454647"),
        "ad": bytes.fromhex("50515253c0c1c2c3c4c5c6c7"),
    }
    message = (
        b"Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future, "
        b"sunscreen would be it."
    )
    sealed = chacha20_poly1305.encrypt("", Inputs(**given, message=message))
    assert sealed[-16:].hex() == "1ae10b594f09e26a7e902ecbd0600691"
    assert chacha20_poly1305.decrypt("", Inputs(**given, message=sealed)) == message
    assert chacha20_poly1305.decrypt("", Inputs(**given, message=sealed[::-1])) is None


@pytest.mark.parametrize(
    ("algorithm", "workload", "valid"),
    [
        ("aes-128", {"key": "00" * 24}, "must be 16 bytes, not 24"),
        ("aes-192-ctr", {"key": "00" * 16}, "must be 24 bytes, not 16"),
        ("aes-256", {"message_bytes": 17}, "must be 16 bytes, not 17"),
        ("aes-128-cbc", {"message_bytes": 17}, "a multiple of 16"),
        ("aes-128-cbc", {"nonce": "00" * 12}, "must be 16 bytes, not 12"),
        ("aes-128-ccm", {"nonce": "00" * 14}, "7 to 13"),
        ("aes-128-ccm", {"tag_bytes": 5}, "4, 6, 8, 10, 12, 14 or 16"),
        ("aes-128-ccm", {"message_bytes": 65536}, "0 to 65,?535"),
        ("chacha20-poly1305", {"key": "00" * 16}, "must be 32 bytes, not 16"),
        ("chacha20-poly1305", {"nonce": "00" * 8}, "must be 12 bytes, not 8"),
    ],
)
def test_wrong_size_is_refused_with_the_valid_ones(catalog, algorithm, workload, valid):
    with pytest.raises(InputError, match=valid):
        expand(catalog, validate_study({"sweep": [{"algorithm": algorithm, "workload": workload}]}))
